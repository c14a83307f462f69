//! Jobs that walk through one account's reports.

use itertools::Itertools;
use repute_core::account::Standing;
use repute_core::{AccountId, ReportId};
use repute_store::Transaction;

use super::{Next, STEP, Task, affordable};
use crate::Result;
use crate::filing::restand;

pub(super) async fn reweigh(
    transaction: &mut Transaction,
    account: AccountId,
    standing: Standing,
    after: ReportId,
) -> Result<Next> {
    let reports = transaction.reports_by(account, after, STEP).await?;
    let reports = affordable(transaction, reports, |report| report.address).await?;

    let outdated = reports.iter().filter(|report| report.standing != standing);
    let pairs = outdated.map(|report| (report.address, account)).unique().collect_vec();
    restand(transaction, &pairs, standing).await?;
    if reports.is_empty() {
        transaction.set_reweighing(account, false).await?;
    }
    Ok(reports
        .last()
        .map_or(Next::Done, |last| Next::Now(Task::Reweigh { account, standing, after: last.id })))
}

pub(super) async fn forget(
    transaction: &mut Transaction,
    account: AccountId,
    after: ReportId,
) -> Result<Next> {
    let reports = transaction.reports_by(account, after, STEP).await?;
    transaction.erase_reporter_details(&reports).await?;
    Ok(reports
        .last()
        .map_or(Next::Done, |last| Next::Now(Task::Forget { account, after: last.id })))
}
