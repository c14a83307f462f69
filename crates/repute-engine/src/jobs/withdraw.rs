//! One step of a withdrawal.

use std::collections::BTreeMap;

use itertools::Itertools;
use repute_core::report::Report;
use repute_core::score::{Burst, Dossier, HalfLife, Summary, Witness};
use repute_core::{AccountId, ReportId, Withdrawal};
use repute_store::Transaction;

use super::{STEP, Task, affordable};
use crate::Result;
use crate::filing::recount;

/// An address with more reports than this is not replayed: that would hold the writer, to correct
/// statistics on which one reporter among so many has had next to no effect.
const MOST_TO_REPLAY: u32 = 2_000;

/// Withdraws some of the reports with ids below `before`, and returns what is left to do.
pub(crate) async fn step(
    transaction: &mut Transaction,
    account: AccountId,
    what: Withdrawal,
    before: ReportId,
) -> Result<Option<Task>> {
    let (found, further) = transaction.withdrawable(account, what, before, STEP).await?;
    let count = found.len();
    let reports = affordable(transaction, found, |report| report.address).await?;
    let further = if reports.len() < count { reports.last().map(|last| last.id) } else { further };

    transaction.delete_reports(&reports).await?;
    recount(transaction, &reports.iter().map(|it| (it.address, account)).collect_vec()).await?;
    revise_successors(transaction, &reports).await?;
    Ok(further.map(|before| Task::Withdraw { account, what, before }))
}

/// A report notes whether it was the first on its address and what score it led to, and totals are
/// summed from those notes. Both depend on the reports before it.
async fn revise_successors(transaction: &mut Transaction, withdrawn: &[Report]) -> Result<()> {
    let half_life = transaction.half_life().await?;
    let by_address =
        withdrawn.iter().filter(|it| it.has_weight()).into_group_map_by(|it| it.address);
    let summaries = transaction.summaries_of(&by_address.keys().copied().collect_vec()).await?;

    let (mut outdated, mut revised) = (Vec::new(), Vec::new());
    for (address, _) in summaries.iter().filter(|(_, it)| it.reports() <= MOST_TO_REPLAY) {
        let gone = by_address.get(address).map_or(&[][..], Vec::as_slice);
        let mut kept = transaction.reports_on(*address, 0, MOST_TO_REPLAY as usize).await?;
        kept.sort_by_key(|report| report.id);
        let mut is_first = gone.iter().any(|report| report.first);
        for (report, score) in kept.iter().zip(scores_on_arrival(&kept, half_life)) {
            let first = std::mem::take(&mut is_first) || report.first;
            let follows = gone.iter().any(|gone| gone.id < report.id);
            if follows && (first, score) != (report.first, report.score) {
                revised.push(Report { first, score, ..report.clone() });
                outdated.push(report.clone());
            }
        }
    }
    transaction.delete_reports(&outdated).await?;
    Ok(transaction.insert_reports(&revised).await?)
}

/// The score after each of one address's reports, which are in the order of their arrival.
fn scores_on_arrival(reports: &[Report], half_life: HalfLife) -> impl Iterator<Item = u8> {
    let (mut dossiers, mut summary) = (BTreeMap::<Witness, Dossier>::new(), Summary::default());
    reports.iter().map(move |report| {
        let witness = report.witness();
        let dossier = dossiers.entry(witness).or_default();
        let before = dossier.testimony(half_life);
        dossier.add(Burst { id: report.id, at: report.reported_at, categories: report.categories });
        if let Some(after) = dossier.testimony(half_life) {
            summary.amend(&witness, before.as_ref(), &after, half_life);
        }
        summary.assess(report.received_at, half_life).score
    })
}
