//! The three ways to hold a connection. Each can do all that the one before it can.

use std::ops::{Deref, DerefMut};

use repute_core::{ReportId, Timestamp};
use sqlx::Postgres;
use sqlx::pool::PoolConnection;

use crate::postgres::{Line, Turn, guarded};
use crate::sql::{Connection, Statement};
use crate::sqlite::Lease;
use crate::{Change, LogEntry, Result};

pub(crate) enum Link {
    Sqlite(Lease),
    Postgres(PoolConnection<Postgres>),
    PostgresTransaction(sqlx::Transaction<'static, Postgres>),
}

impl Link {
    fn connection(&mut self) -> Connection<'_> {
        match self {
            Self::Sqlite(link) => Connection::Sqlite(link),
            Self::Postgres(link) => Connection::Postgres(link),
            Self::PostgresTransaction(link) => Connection::Postgres(link),
        }
    }
}

/// A connection for reading.
pub struct Reader {
    link: Link,
    line: Option<Line>,
}

impl Reader {
    pub(crate) fn new(link: Link) -> Self {
        Self { link, line: None }
    }

    /// Has its statements fail when `line` is cut.
    pub(crate) fn on(self, line: Line) -> Self {
        Self { line: Some(line), ..self }
    }

    /// Lets this snapshot or transaction work through whole tables, however long that takes.
    pub async fn lift_time_limits(&mut self) -> Result<()> {
        const LIFT: &str =
            "SET LOCAL statement_timeout = 0; SET LOCAL idle_in_transaction_session_timeout = 0";
        match self.connection() {
            Connection::Sqlite(_) => Ok(()),
            postgres => postgres.run_script(LIFT).await,
        }
    }

    pub(crate) fn sql(&mut self, text: &'static str) -> Statement<'_> {
        Statement::new(self.link.connection(), text).on(self.line.as_ref())
    }

    pub(crate) fn connection(&mut self) -> Connection<'_> {
        self.link.connection()
    }
}

/// A transaction outside the change log. Dropping it rolls it back.
pub struct Unordered(Reader);

impl Unordered {
    pub(crate) fn new(transaction: Reader) -> Self {
        Self(transaction)
    }

    /// Returns once the transaction is durable. One that fails as unavailable may be, too.
    pub async fn commit(self) -> Result<()> {
        let Reader { link, line } = self.0;
        match link {
            Link::Sqlite(lease) => lease.run_script("COMMIT").await,
            Link::PostgresTransaction(transaction) => {
                guarded(line.as_ref(), transaction.commit()).await
            }
            Link::Postgres(_) => Ok(()),
        }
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
    _turn: Option<Turn>,
}

impl Transaction {
    pub(crate) async fn begin(mut inner: Unordered, turn: Option<Turn>) -> Result<Self> {
        let (position, sealed_before, last_report_id) = inner.take_log_position().await?;
        Ok(Self {
            inner,
            entry: LogEntry { position, changes: Vec::new() },
            sealed_before,
            last_report_id,
            _turn: turn,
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
