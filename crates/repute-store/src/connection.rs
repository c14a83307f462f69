//! The three ways to hold a connection. Each can do all that the one before it can.

use std::ops::{Deref, DerefMut};

use repute_core::{ReportId, Timestamp};
use sqlx::pool::PoolConnection;
use sqlx::{Postgres, Sqlite};

use crate::sql::{Connection, Statement};
use crate::{Change, LogEntry, Result};

pub(crate) enum Link {
    Sqlite(PoolConnection<Sqlite>),
    SqliteTransaction(sqlx::Transaction<'static, Sqlite>),
    Postgres(PoolConnection<Postgres>),
    PostgresTransaction(sqlx::Transaction<'static, Postgres>),
}

/// A connection for reading.
pub struct Reader(Link);

impl Reader {
    pub(crate) fn new(link: Link) -> Self {
        Self(link)
    }

    pub(crate) fn sql(&mut self, text: &'static str) -> Statement<'_> {
        Statement::new(self.connection(), text)
    }

    pub(crate) fn connection(&mut self) -> Connection<'_> {
        match &mut self.0 {
            Link::Sqlite(link) => Connection::Sqlite(link),
            Link::SqliteTransaction(link) => Connection::Sqlite(link),
            Link::Postgres(link) => Connection::Postgres(link),
            Link::PostgresTransaction(link) => Connection::Postgres(link),
        }
    }
}

/// A transaction outside the change log. Dropping it rolls it back.
pub struct Unordered(Reader);

impl Unordered {
    pub(crate) fn new(link: Link) -> Self {
        Self(Reader(link))
    }

    /// Returns once the transaction is durable.
    pub async fn commit(self) -> Result<()> {
        match self.0.0 {
            Link::SqliteTransaction(transaction) => transaction.commit().await?,
            Link::PostgresTransaction(transaction) => transaction.commit().await?,
            Link::Sqlite(_) | Link::Postgres(_) => {}
        }
        Ok(())
    }
}

/// A transaction that becomes one entry of the change log. Dropping it rolls it back.
///
/// Its writing methods note what they change, so nothing can be written and not announced.
pub struct Transaction {
    inner: Unordered,
    entry: LogEntry,
    /// The totals of earlier days are final.
    pub(crate) sealed_before: Timestamp,
    pub(crate) last_report_id: ReportId,
}

impl Transaction {
    pub(crate) async fn begin(mut inner: Unordered) -> Result<Self> {
        let (position, sealed_before, last_report_id) = inner.take_log_position().await?;
        Ok(Self {
            inner,
            entry: LogEntry { position, changes: Vec::new() },
            sealed_before,
            last_report_id,
        })
    }

    pub(crate) fn announce(&mut self, change: Change) {
        if self.entry.changes.last() != Some(&change) {
            self.entry.changes.push(change);
        }
    }

    /// Returns the log entry once it is durable.
    pub async fn commit(mut self) -> Result<LogEntry> {
        self.inner.append_to_log(&self.entry).await?;
        self.inner.commit().await?;
        Ok(self.entry)
    }
}

impl Deref for Unordered {
    type Target = Reader;

    fn deref(&self) -> &Reader {
        &self.0
    }
}

impl DerefMut for Unordered {
    fn deref_mut(&mut self) -> &mut Reader {
        &mut self.0
    }
}

impl Deref for Transaction {
    type Target = Unordered;

    fn deref(&self) -> &Unordered {
        &self.inner
    }
}

impl DerefMut for Transaction {
    fn deref_mut(&mut self) -> &mut Unordered {
        &mut self.inner
    }
}
