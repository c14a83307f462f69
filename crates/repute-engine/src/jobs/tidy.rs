//! Deletes what has served its purpose.

use repute_core::relay::Backoff;
use repute_core::{Period, Timestamp};
use repute_store::Transaction;

use super::{Next, ROWS, Task};
use crate::Result;
use crate::bans::KEEP_HANDOUTS;

/// A log entry stays for one to two rounds. A node that is further behind reloads.
const EVERY: Period = Period::minutes(30);

/// How long a back-test can restore a copy of a source after it was replaced.
const KEEP_FORMER_IMPORTS: Period = Period::days(90);

pub(super) async fn step(
    transaction: &mut Transaction,
    log_mark: u64,
    keep_notices: Period,
    now: Timestamp,
) -> Result<Next> {
    let mut unfinished = transaction.trim_log(log_mark, ROWS).await? > 0;
    unfinished |= transaction.forget_callers(now.day(), ROWS).await? > 0;
    unfinished |= transaction.forget_routes(now.minus(Period::days(2)), ROWS).await? > 0;
    unfinished |= transaction.forget_messages(now.minus(Backoff::MEMORY), ROWS).await? > 0;
    unfinished |= transaction.forget_expired(now, ROWS).await? > 0;
    unfinished |= transaction.forget_handouts(now.minus(KEEP_HANDOUTS), ROWS).await? > 0;
    unfinished |= transaction.forget_notices(now.minus(keep_notices), ROWS).await? > 0;
    transaction.forget_imports_ended_before(now.minus(KEEP_FORMER_IMPORTS)).await?;
    // No import runs for a day, so an older one without a source was replaced or abandoned.
    if let Some(import) = transaction.unused_import(now.minus(Period::DAY)).await? {
        transaction.shrink_import(import).await?;
        unfinished = true;
    }

    Ok(if unfinished {
        Next::Now(Task::Tidy { log_mark })
    } else {
        Next::After(EVERY, Task::Tidy { log_mark: transaction.log_position().await? })
    })
}
