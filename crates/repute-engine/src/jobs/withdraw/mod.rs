//! One step of a withdrawal.

mod refile;

use std::collections::BTreeMap;

use itertools::Itertools;
use repute_core::report::{Repeat, Report};
use repute_core::score::{Dossier, HalfLife, Summary, Witness};
use repute_core::{AccountId, CategorySet, Period, ReportId, Withdrawal};
use repute_store::Transaction;

use super::{STEP, Task, affordable};
use crate::Result;
use crate::filing::recount;
use crate::standing::note_withdrawn;

/// An address with more reports than this is not replayed: that would hold the writer, to correct
/// statistics on which one reporter among so many has had next to no effect.
const MOST_TO_REPLAY: u32 = 2_000;

/// Withdraws some of the reports with ids below `before`, and returns what is left to do.
pub(crate) async fn step(
    transaction: &mut Transaction,
    account: AccountId,
    what: Withdrawal,
    before: ReportId,
    burst_length: Period,
) -> Result<Option<Task>> {
    let (found, further) = transaction.withdrawable(account, what, before, STEP).await?;
    let count = found.len();
    let reports = affordable(transaction, found, |report| report.address).await?;
    let further = if reports.len() < count { reports.last().map(|last| last.id) } else { further };

    match what {
        Withdrawal::Sent { .. } => refile::remove(transaction, &reports, burst_length).await?,
        Withdrawal::Report(_) | Withdrawal::Address(_) => {
            transaction.delete_reports(&reports).await?
        }
    }
    note_withdrawn(transaction, account, &reports).await?;
    recount(transaction, &reports.iter().map(|it| (it.address, account)).collect_vec()).await?;
    revise_successors(transaction, &reports, burst_length).await?;
    Ok(further.map(|before| Task::Withdraw { account, what, before }))
}

/// A report notes whether it was the first on its address and what score it led to, and totals are
/// summed from those notes. Both depend on the reports before it.
async fn revise_successors(
    transaction: &mut Transaction,
    withdrawn: &[Report],
    burst_length: Period,
) -> Result<()> {
    let half_life = transaction.half_life().await?;
    let counted = withdrawn.iter().filter(|it| it.has_weight() && it.set_aside_at.is_none());
    let by_address = counted.into_group_map_by(|it| it.address);
    let summaries = transaction.summaries_of(&by_address.keys().copied().collect_vec()).await?;

    let mut revisions = Vec::new();
    for (address, _) in summaries.iter().filter(|(_, it)| it.reports() <= MOST_TO_REPLAY) {
        let gone = by_address.get(address).map_or(&[][..], Vec::as_slice);
        let mut kept = transaction.reports_on(*address, 0, MOST_TO_REPLAY as usize).await?;
        kept.sort_by_key(|report| report.id);
        let mut is_first = gone.iter().any(|report| report.first);
        let repeats = transaction.repeats_that_added(*address).await?;
        let scores = scores_on_arrival(&kept, &repeats, half_life, burst_length);
        for (report, score) in kept.iter().zip(scores) {
            let first = std::mem::take(&mut is_first) || report.first;
            let follows = gone.iter().any(|gone| gone.id < report.id);
            if follows && (first, score) != (report.first, report.score) {
                revisions.push((report.clone(), Report { first, score, ..report.clone() }));
            }
        }
    }
    Ok(transaction.revise_reports(&revisions).await?)
}

/// The score after each of one address's reports, in the order of their arrival.
fn scores_on_arrival(
    reports: &[Report],
    repeats: &[Repeat],
    half_life: HalfLife,
    burst_length: Period,
) -> impl Iterator<Item = u8> {
    let arrivals = as_they_began(reports, repeats)
        .map(|report| (report, false))
        .chain(repeats.iter().map(|repeat| (repeat.report.clone(), true)));
    let (mut dossiers, mut summary) = (BTreeMap::<Witness, Dossier>::new(), Summary::default());
    arrivals.sorted_by_key(|(report, _)| report.id).filter_map(move |(report, is_repeat)| {
        let dossier = dossiers.entry(report.witness()).or_default();
        let before = dossier.testimony(half_life);
        if is_repeat {
            dossier.file(report.burst(), burst_length);
        } else {
            dossier.add(report.burst());
        }
        if let Some(after) = dossier.testimony(half_life) {
            summary.amend(&report.witness(), before.as_ref(), &after, half_life);
        }
        (!is_repeat).then(|| summary.assess(report.received_at, half_life).score)
    })
}

/// The reports without the categories that these repeats gave them.
fn as_they_began(reports: &[Report], repeats: &[Repeat]) -> impl Iterator<Item = Report> {
    let mut gained = BTreeMap::<ReportId, CategorySet>::new();
    for repeat in repeats {
        *gained.entry(repeat.joined).or_default() |= repeat.added;
    }
    reports.iter().map(move |report| Report {
        categories: report.categories.without(gained.remove(&report.id).unwrap_or_default()),
        ..report.clone()
    })
}
