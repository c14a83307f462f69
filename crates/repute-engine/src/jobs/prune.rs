//! Retention: deletes reports, disputes and the details of reporters, once they are too old.
//!
//! A day's totals are sealed before its first report goes, so they stay as they were.

use itertools::Itertools;
use repute_core::Period;
use repute_core::Timestamp;
use repute_store::Transaction;

use super::{Next, ROWS, STEP, Task, affordable};
use crate::filing::recount;
use crate::{Result, Settings};

pub(super) async fn step(
    transaction: &mut Transaction,
    settings: &Settings,
    now: Timestamp,
) -> Result<Next> {
    let first_kept_day = now.minus(settings.reports.keep).day();
    transaction.seal(first_kept_day).await?;

    let reports = transaction.sealed_reports(STEP).await?;
    let reports = affordable(transaction, reports, |report| report.address).await?;
    transaction.delete_reports(&reports).await?;
    recount(
        transaction,
        &reports.iter().map(|report| (report.address, report.account)).collect_vec(),
    )
    .await?;

    let unfinished = !reports.is_empty()
        || transaction.forget_usage(first_kept_day, ROWS).await? > 0
        || transaction.forget_vouches(first_kept_day, ROWS).await? > 0
        || transaction.forget_disputes(first_kept_day, ROWS).await? > 0
        || transaction.forget_audit(now.minus(settings.accounts.keep_audit), ROWS).await? > 0;
    if unfinished {
        return Ok(Next::Now(Task::Prune));
    }
    transaction.forget_revoked_keys(first_kept_day).await?;
    transaction.forget_dispute_links(now).await?;
    transaction.forget_clearances(first_kept_day, now).await?;
    Ok(Next::After(Period::HOUR, Task::Prune))
}
