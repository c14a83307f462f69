//! A pool that can be given up whole. None outlives an outage, so no dead connection is used again.

use std::time::Duration;

use sqlx::postgres::{PgConnectOptions, PgPoolOptions};
use sqlx::{AssertSqlSafe, PgPool};
use tokio::time::timeout;
use tokio_util::sync::CancellationToken;

use super::{PostgresSettings, options};
use crate::pools::PATIENCE;
use crate::{Result, StoreError};

/// Only a connection that was lost alone, while the pulse goes on, is ever waited for this long.
const LONGEST_STATEMENT: Duration = Duration::from_secs(300);

#[derive(Clone)]
pub(crate) struct Line {
    pub(super) pool: PgPool,
    pub(super) cut: CancellationToken,
}

impl Line {
    pub(super) fn new(options: &PgConnectOptions, settings: &PostgresSettings) -> Self {
        let session = options::session(settings);
        let pool = PgPoolOptions::new()
            .max_connections(settings.connections.saturating_sub(1).max(1))
            .acquire_timeout(PATIENCE)
            // The driver would log each slow wait.
            .acquire_slow_threshold(PATIENCE)
            .after_connect(move |connection, _| {
                let script = sqlx::raw_sql(AssertSqlSafe(session.clone()));
                Box::pin(async move { sqlx::Executor::execute(connection, script).await.map(drop) })
            });
        Self { pool: pool.connect_lazy_with(options.clone()), cut: CancellationToken::new() }
    }

    /// Waits for `work`, unless the line is cut first. A commit may then have happened or not.
    pub(super) async fn guard<T>(&self, work: impl Future<Output = sqlx::Result<T>>) -> Result<T> {
        match self.cut.run_until_cancelled(timeout(LONGEST_STATEMENT, Box::pin(work))).await {
            Some(Ok(outcome)) => Ok(outcome?),
            Some(Err(_)) | None => {
                self.sever();
                Err(StoreError::unavailable("the server has stopped answering"))
            }
        }
    }

    pub(super) fn sever(&self) {
        if !self.cut.is_cancelled() {
            // A pool that is closed drops what comes back to it, without asking the server.
            drop(self.pool.close());
            self.cut.cancel();
            let pool = self.pool.clone();
            tokio::spawn(async move { timeout(PATIENCE, pool.close()).await });
        }
    }

    /// Waits for the connections in use.
    pub(super) async fn close(&self) {
        self.cut.run_until_cancelled(self.pool.close()).await;
    }
}

/// Waits for `work` on a connection that may belong to no line.
pub(crate) async fn guarded<T>(
    line: Option<&Line>,
    work: impl Future<Output = sqlx::Result<T>>,
) -> Result<T> {
    match line {
        Some(line) => line.guard(work).await,
        None => Ok(work.await?),
    }
}
