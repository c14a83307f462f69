//! Takes single reports out of bursts that others have joined.
//!
//! How a report is filed depends only on those that arrived before it. So all from the first one
//! that goes are undone, and those that stay are filed again in their order.

use std::collections::BTreeMap;

use itertools::Itertools;
use repute_core::report::{Repeat, Report};
use repute_core::score::{Dossier, Filed, Witness};
use repute_core::{Period, ReportId};
use repute_store::Transaction;

use super::as_they_began;
use crate::Result;

/// Removes reports and repeats of one account. The evidence is left to be recounted.
pub(super) async fn remove(
    transaction: &mut Transaction,
    withdrawn: &[Report],
    burst_length: Period,
) -> Result<()> {
    let mut unshared = Vec::new();
    for (address, gone) in withdrawn.iter().into_group_map_by(|report| report.address) {
        let Some(first) = gone.iter().min_by_key(|report| report.id) else { continue };
        let repeats = transaction.repeats_since(address, first.account, first.id).await?;
        if repeats.is_empty() {
            unshared.extend(gone.into_iter().cloned());
            continue;
        }

        let stored = transaction.reports_by_on(first.account, address).await?;
        let (earlier, later): (Vec<_>, Vec<_>) =
            as_they_began(&stored, &repeats).partition(|report| report.id < first.id);
        let staying = later
            .into_iter()
            .chain(repeats.iter().map(|repeat| repeat.report.clone()))
            .filter(|report| gone.iter().all(|gone| gone.id != report.id));
        let (mut bursts, new_repeats) = file_again(earlier, staying, burst_length);

        let (kept, undone): (Vec<_>, Vec<_>) =
            stored.into_iter().partition(|report| report.id < first.id);
        let revisions = kept.into_iter().filter_map(|before| {
            let after = bursts.remove(&before.id)?;
            (before != after).then_some((before, after))
        });
        transaction.revise_reports(&revisions.collect_vec()).await?;
        transaction.delete_repeats(&repeats).await?;
        transaction.delete_reports(&undone).await?;
        transaction.insert_reports(&bursts.into_values().collect_vec()).await?;
        transaction.insert_repeats(&new_repeats).await?;
    }
    Ok(transaction.delete_reports(&unshared).await?)
}

/// Returns all bursts, and those of the `arrivals` that joined one.
fn file_again(
    earlier: Vec<Report>,
    arrivals: impl Iterator<Item = Report>,
    burst_length: Period,
) -> (BTreeMap<ReportId, Report>, Vec<Repeat>) {
    let mut dossiers = BTreeMap::<(Witness, bool), Dossier>::new();
    // What a dispute has set aside never shares a burst with what counts.
    let pile = |report: &Report| (report.witness(), report.set_aside_at.is_some());
    for report in &earlier {
        dossiers.entry(pile(report)).or_default().add(report.burst());
    }
    let mut bursts: BTreeMap<_, _> = earlier.into_iter().map(|it| (it.id, it)).collect();
    let mut repeats = Vec::new();
    for report in arrivals.sorted_by_key(|report| report.id) {
        match dossiers.entry(pile(&report)).or_default().file(report.burst(), burst_length) {
            Filed::NewBurst => _ = bursts.insert(report.id, report),
            Filed::Joined { burst: joined, added } => {
                bursts.entry(joined).and_modify(|burst| burst.categories |= added);
                repeats.push(Repeat { report, joined, added });
            }
        }
    }
    (bursts, repeats)
}
