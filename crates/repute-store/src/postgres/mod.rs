//! The connections to a PostgreSQL server, which may stop, freeze or be cut off at any moment.
//!
//! A slow statement and a dead server look the same from one connection. So a connection of its own
//! takes the server's pulse, and when that fails, all work on the pool is given up at once.

mod line;
pub(crate) mod options;
mod pulse;

use std::sync::Arc;

use repute_core::Period;
use serde::{Deserialize, Serialize};
use sqlx::ConnectOptions;
use tokio::sync::{Mutex, OwnedMutexGuard, watch};
use tokio::time::timeout;
use tokio_util::sync::CancellationToken;

pub(crate) use self::line::{Line, guarded};
use self::pulse::Pulse;
use crate::connection::Link;
use crate::pools::PATIENCE;
use crate::{Reader, Result, StoreError};

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct PostgresSettings {
    /// Of one process, with the one that takes the pulse.
    pub connections: u32,
    /// How long the server may be silent before it counts as away.
    pub timeout: Period,
    /// How long the server lets a silent process keep its locks.
    pub idle_transaction: Period,
}

impl PostgresSettings {
    /// Some work holds one connection while it asks for another.
    pub const FEWEST_CONNECTIONS: u32 = 5;
}

impl Default for PostgresSettings {
    fn default() -> Self {
        Self { connections: 9, timeout: Period::seconds(3), idle_transaction: Period::seconds(10) }
    }
}

/// The line in use, or why there is none.
type Reach = std::result::Result<Line, String>;

/// This process's place in the queue for the change log.
pub(crate) type Turn = OwnedMutexGuard<()>;

pub(crate) struct Server {
    reach: watch::Receiver<Reach>,
    turn: Arc<Mutex<()>>,
    closing: CancellationToken,
}

impl Server {
    pub(crate) async fn open(url: &str, settings: &PostgresSettings) -> Result<Self> {
        let options = options::of(url)?;
        let first = timeout(PATIENCE, options.connect())
            .await
            .map_err(|_| StoreError::unavailable("the server does not answer"))?
            .map_err(options::explain)?;

        let (publisher, reach) = watch::channel(Ok(Line::new(&options, settings)));
        let pulse = Pulse { options, settings: settings.clone(), publisher };
        let closing = CancellationToken::new();
        tokio::spawn(closing.clone().run_until_cancelled_owned(pulse.keep_taking(first)));
        Ok(Self { reach, turn: Arc::default(), closing })
    }

    pub(crate) async fn acquire(&self) -> Result<Reader> {
        let line = self.line()?;
        let connection = line.guard(line.pool.acquire()).await?;
        Ok(Reader::new(Link::Postgres(connection)).on(line))
    }

    pub(crate) async fn begin(&self, statement: &'static str) -> Result<Reader> {
        let line = self.line()?;
        let transaction = line.guard(line.pool.begin_with(statement)).await?;
        Ok(Reader::new(Link::PostgresTransaction(transaction)).on(line))
    }

    /// Writers queue here, so that they cannot fill the pool while another node has the log, and
    /// so that a frozen node is handed the log only once.
    pub(crate) async fn await_turn(&self) -> Result<Turn> {
        let turn = timeout(PATIENCE, Arc::clone(&self.turn).lock_owned()).await;
        turn.map_err(|_| StoreError::unavailable("the change log stays locked"))
    }

    pub(crate) async fn close(&self) {
        if let Ok(line) = self.line() {
            let _ = timeout(PATIENCE, line.close()).await;
        }
        self.closing.cancel();
    }

    fn line(&self) -> Result<Line> {
        self.reach.borrow().clone().map_err(StoreError::unavailable)
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.closing.cancel();
    }
}
