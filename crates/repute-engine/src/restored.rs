//! What a node does when its database is restored under it.
//!
//! It answers checks from the old memory and writes nothing until it has read everything anew. So
//! an id from before the restore is never stored after it.

use std::sync::atomic::Ordering;

use repute_store::{Epoch, Reader};

use crate::{Engine, Result};

impl Engine {
    /// Ends a reload that began in this epoch.
    pub(crate) async fn enter_epoch(&self, epoch: Epoch, reader: &mut Reader) -> Result<()> {
        if !self.store.has_accepted(epoch) {
            *self.sealed_at_start.lock() = reader.sealed_before().await?;
            self.load_usage(reader).await?;
            // A backup may lack the recurring jobs, or have been scored with another half-life.
            self.jobs_planned.store(false, Ordering::Release);
            self.store.accept(epoch);
            tracing::info!("serving the restored database");
        }
        Ok(())
    }
}
