//! The change log, by which every process follows every other.
//!
//! Positions come from a row that stays locked until commit, so they have no gaps and appear in
//! order. A PostgreSQL sequence would commit out of order, and a follower would miss entries.

use repute_core::{AccountId, Address, ReportId, Timestamp};
use serde::{Deserialize, Serialize};

use crate::sql::Record;
use crate::{Reader, Result, StoreError, Unordered};

/// What a follower has to read again. New variants go at the end: their order is stored.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub enum Change {
    Summaries(Vec<Address>),
    /// The account, or any of its keys, its sites or its allowlist.
    Account(AccountId),
    Protection,
    Sources,
    HalfLife,
    /// Reports of these accounts came, went or changed.
    Reporters(Vec<AccountId>),
    /// Totals were corrected, with no report coming or going.
    Totals,
    Clearances,
}

/// What one transaction changed.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct LogEntry {
    pub position: u64,
    pub changes: Vec<Change>,
}

impl Reader {
    /// The position of the latest commit.
    pub async fn log_position(&mut self) -> Result<u64> {
        self.sql("SELECT position FROM installation").one(|row| row.get("position")).await
    }

    /// Up to `most` entries that follow `position`. `None` if the log cannot lead on from there,
    /// because it was trimmed or is from a newer version: the follower has to reload.
    pub async fn log_after(&mut self, position: u64, most: usize) -> Result<Option<Vec<LogEntry>>> {
        let latest = self.log_position().await?;
        let entries = self
            .sql("SELECT position, changes FROM changes WHERE position > ? ORDER BY position LIMIT ?")
            .bind(&position)
            .bind(&most)
            .all(|row| Ok(LogEntry { position: row.get("position")?, changes: row.get::<Record<_>>("changes")?.0 }))
            .await;
        match entries {
            Ok(entries) => {
                let leads_on = entries
                    .first()
                    .map_or(latest == position, |next| next.position == position + 1);
                Ok(leads_on.then_some(entries))
            }
            Err(StoreError::Unreadable { .. }) => Ok(None),
            Err(error) => Err(error),
        }
    }
}

impl Unordered {
    /// Also returns the first day that is not sealed and the last report's id, from the same row.
    pub(crate) async fn take_log_position(&mut self) -> Result<(u64, Timestamp, ReportId)> {
        self.sql(
            "UPDATE installation SET position = position + 1
             RETURNING position, sealed_before, last_report_id",
        )
        .one(|row| {
            Ok((row.get("position")?, row.get("sealed_before")?, row.get("last_report_id")?))
        })
        .await
    }

    pub(crate) async fn append_to_log(&mut self, entry: &LogEntry) -> Result<()> {
        self.sql("INSERT INTO changes (position, changes) VALUES (?, ?)")
            .bind(&entry.position)
            .bind(&Record(entry.changes.clone()))
            .execute()
            .await
            .map(drop)
    }

    /// Deletes up to `most` of the entries before `position`, oldest first, and says how many.
    pub async fn trim_log(&mut self, position: u64, most: usize) -> Result<u64> {
        self.sql(
            "DELETE FROM changes WHERE position < ? AND position
                 BETWEEN (SELECT MIN(position) FROM changes)
                     AND (SELECT MIN(position) FROM changes) + ? - 1",
        )
        .bind(&position)
        .bind(&most)
        .execute()
        .await
    }
}
