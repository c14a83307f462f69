//! A few connections to one file, lent out in the order in which they are asked for.

use std::ops::Deref;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use parking_lot::Mutex;
use tokio::sync::{OwnedSemaphorePermit, Semaphore};
use tokio::time::timeout;
use tokio_util::sync::CancellationToken;

use super::Handle;
use crate::pools::PATIENCE;
use crate::{Result, StoreError};

pub(crate) struct Pool {
    path: PathBuf,
    pragmas: &'static str,
    size: u32,
    places: Arc<Semaphore>,
    /// None of them is in a transaction.
    idle: Mutex<Vec<Handle>>,
    closing: CancellationToken,
}

/// Dropping it rolls back whatever it has begun, and gives the connection back.
pub(crate) struct Lease {
    handle: Handle,
    pool: Arc<Pool>,
    /// Last, so that whoever gets the place finds the connection free.
    place: Option<OwnedSemaphorePermit>,
}

impl Pool {
    /// Opens nothing yet.
    pub(crate) fn new(path: &Path, size: u32, pragmas: &'static str) -> Arc<Self> {
        Arc::new(Self {
            path: path.into(),
            pragmas,
            size,
            places: Arc::new(Semaphore::new(size as usize)),
            idle: Mutex::default(),
            closing: CancellationToken::new(),
        })
    }

    pub(crate) async fn lend(self: &Arc<Self>) -> Result<Lease> {
        let waiting = timeout(PATIENCE, Arc::clone(&self.places).acquire_owned());
        let place = match self.closing.run_until_cancelled(waiting).await {
            Some(Ok(Ok(place))) => place,
            Some(Err(_)) => return Err(StoreError::unavailable("every connection stays in use")),
            _ => return Err(StoreError::unavailable("it is closed")),
        };
        let idle = self.idle.lock().pop();
        let handle = match idle {
            Some(handle) => handle,
            None => Handle::open(&self.path, self.pragmas).await?,
        };
        Ok(Lease { handle, pool: Arc::clone(self), place: Some(place) })
    }

    pub(crate) async fn begin(self: &Arc<Self>, statement: &'static str) -> Result<Lease> {
        let lease = self.lend().await?;
        lease.run_script(statement).await?;
        Ok(lease)
    }

    /// Waits for the connections in use.
    pub(crate) async fn close(&self) {
        self.closing.cancel();
        let _all = self.places.acquire_many(self.size).await;
        let idle = std::mem::take(&mut *self.idle.lock());
        for handle in idle {
            let _ = handle.close().await;
        }
    }
}

impl Deref for Lease {
    type Target = Handle;

    fn deref(&self) -> &Handle {
        &self.handle
    }
}

impl Drop for Lease {
    fn drop(&mut self) {
        let (pool, handle) = (Arc::clone(&self.pool), self.handle.clone());
        if handle.0.try_lock().is_ok_and(|connection| connection.is_autocommit()) {
            pool.idle.lock().push(handle);
        } else if let Ok(runtime) = tokio::runtime::Handle::try_current() {
            let place = self.place.take();
            runtime.spawn(async move {
                let ended = handle.call(|connection| match connection.is_autocommit() {
                    true => Ok(()),
                    false => connection.execute_batch("ROLLBACK"),
                });
                // Otherwise the connection is closed, which rolls back too.
                if ended.await.is_ok() {
                    pool.idle.lock().push(handle);
                }
                drop(place);
            });
        }
    }
}
