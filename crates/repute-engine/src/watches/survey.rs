//! Compares each watched range with what its account was last told.
//!
//! Every node surveys, and none needs a claim. It reads the stored listings first and catches up
//! afterwards, so it knows at least what their writers knew. Then it replaces only a listing that
//! is still the one it read. So each change is noticed once, and a node that lags reverses none.

use std::sync::Arc;

use tokio::task::spawn_blocking;

use crate::{Engine, Result};

/// So many changes are stored in one transaction, during which reports wait.
const CHANGES_A_STEP: usize = 50;

impl Engine {
    pub async fn survey_watches(self: &Arc<Self>) -> Result<()> {
        self.notice_changes().await?;
        self.mail_digests().await
    }

    async fn notice_changes(self: &Arc<Self>) -> Result<()> {
        let watches = self.store.read().await?.watches().await?;
        if watches.is_empty() {
            return Ok(());
        }
        self.catch_up().await?;
        let ranking = self.refresh_ranking().await?;
        let scored_at = ranking.scored_at;
        let changes = spawn_blocking(move || {
            let current = watches.into_iter().filter(|it| it.scored_at <= scored_at);
            Vec::from_iter(current.filter_map(|watched| {
                let listing = ranking.listing_of(watched.watch.range);
                let notice = watched.listing.notice_of(&listing, watched.watch.range)?;
                Some((watched, listing, notice))
            }))
        });

        for changes in changes.await?.chunks(CHANGES_A_STEP) {
            let mut transaction = self.store.write().await?;
            for (watched, listing, notice) in changes {
                if transaction.replace_listing(watched, listing, scored_at).await? {
                    transaction
                        .add_notice(watched.account, notice, watched.watch.mail, self.now())
                        .await?;
                }
            }
            transaction.commit().await?;
        }
        Ok(())
    }
}
