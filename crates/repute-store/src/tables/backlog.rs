//! How much work is waiting.

use repute_core::relay::Channel;
use repute_core::{Period, Timestamp};

use crate::{Reader, Result};

/// Things that wait their turn.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Line {
    pub count: usize,
    pub longest_wait: Period,
}

impl Line {
    fn new(count: usize, oldest: Option<Timestamp>, now: Timestamp) -> Self {
        Self { count, longest_wait: now.since(oldest.unwrap_or(now)) }
    }
}

impl Reader {
    pub async fn due_jobs(&mut self, now: Timestamp) -> Result<Line> {
        self.sql("SELECT COUNT(*) AS count, MIN(due_at) AS oldest FROM jobs WHERE due_at <= ?")
            .bind(&now)
            .one(|row| Ok(Line::new(row.get("count")?, row.get("oldest")?, now)))
            .await
    }

    /// The messages that are neither delivered nor given up.
    pub async fn waiting_messages(&mut self, channel: Channel, now: Timestamp) -> Result<Line> {
        self.sql(
            "SELECT COUNT(*) AS count, MIN(queued_at) AS oldest FROM outbox
             WHERE due_at IS NOT NULL AND channel = ?",
        )
        .bind(&channel)
        .one(|row| Ok(Line::new(row.get("count")?, row.get("oldest")?, now)))
        .await
    }
}
