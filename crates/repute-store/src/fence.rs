//! Keeps a process from writing to a database that is no longer the one it knows.
//!
//! The one row of `repute_schema` holds the schema's version and an epoch, which each restore
//! counts up. Every writing transaction begins by comparing both. A restore or a migration first
//! waits for the writers under way, so no transaction spans one.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use crate::sql::Connection;
use crate::{Reader, Result, Store, StoreError, Unordered, migrate};

/// How often a database has been restored.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Epoch(u64);

/// The epoch that this process has accepted.
#[derive(Clone, Default)]
pub(crate) struct Fence(Arc<AtomicU64>);

impl Store {
    pub fn has_accepted(&self, epoch: Epoch) -> bool {
        self.fence.0.load(Ordering::Acquire) == epoch.0
    }

    /// Lets this process write again after a restore. First forget all that was read before it.
    pub fn accept(&self, epoch: Epoch) {
        self.fence.0.store(epoch.0, Ordering::Release);
    }

    pub(crate) async fn pass_fence(&self, transaction: &mut Unordered) -> Result<()> {
        const LOCK_NOT_AVAILABLE: &str = "55P03";
        if let Connection::Postgres(_) = transaction.connection() {
            // Writers that waited out a restore would use up the connections that readers need.
            let lock = transaction.sql("LOCK TABLE repute_schema IN ROW SHARE MODE NOWAIT");
            lock.execute().await.map_err(|error| {
                if error.has_state(LOCK_NOT_AVAILABLE) { StoreError::Closed } else { error }
            })?;
        }
        let epoch = transaction.epoch().await?;
        if self.has_accepted(epoch) { Ok(()) } else { Err(StoreError::Restored) }
    }
}

impl Reader {
    /// Fails if a newer program has migrated the database.
    pub async fn epoch(&mut self) -> Result<Epoch> {
        let (version, epoch) = self
            .sql("SELECT version, epoch FROM repute_schema")
            .one(|row| Ok((row.get("version")?, row.get("epoch")?)))
            .await?;
        migrate::ensure_known(version)?;
        Ok(Epoch(epoch))
    }
}

impl Unordered {
    /// Waits for all other writers to end, and lets none begin. On SQLite, every writer does.
    pub(crate) async fn shut_out_writers(&mut self) -> Result<()> {
        match self.connection() {
            Connection::Sqlite(_) => Ok(()),
            postgres => postgres.run_script("LOCK TABLE repute_schema IN EXCLUSIVE MODE").await,
        }
    }

    pub(crate) async fn begin_epoch(&mut self) -> Result<()> {
        self.sql("UPDATE repute_schema SET epoch = epoch + 1").execute().await.map(drop)
    }
}
