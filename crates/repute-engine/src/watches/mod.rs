//! Watched ranges: an account names them, a survey notices their changes, and a digest and a
//! webhook tell of those.

mod digest;
pub(crate) mod posting;
mod survey;

use repute_core::audit::Action;
use repute_core::watch::Watch;
use repute_core::{Network, Timestamp};
use repute_store::StoreError;
pub use repute_store::{StoredNotice, Watched};

use crate::accounts::throttle::Attempt;
use crate::{Caller, Engine, Error, Result};

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum WatchError {
    #[error("an account may watch {0} ranges; remove one first")]
    Full(usize),
    #[error("the account has added too many ranges; it may add more from {0}")]
    Rationed(Timestamp),
    #[error("{0} is too wide; a watched range may be a /{1} at most")]
    TooWide(Network, u8),
    #[error("{0} has no public address, so it is never listed")]
    NotPublic(Network),
    #[error(transparent)]
    Service(#[from] Error),
}

impl From<StoreError> for WatchError {
    fn from(error: StoreError) -> Self {
        Self::Service(error.into())
    }
}

impl Engine {
    /// In address order, each with its listing as of the last survey.
    pub async fn watches(&self, caller: &Caller) -> Result<Vec<Watched>> {
        Ok(self.store.read().await?.watches_of(caller.member()?.account.id).await?)
    }

    /// The newest first.
    pub async fn notices(&self, caller: &Caller, most: usize) -> Result<Vec<StoredNotice>> {
        Ok(self.store.read().await?.notices_of(caller.member()?.account.id, most).await?)
    }

    /// Adds a watch, or changes the one for its range. New ranges are rationed, or changing them
    /// would be a free way through the whole list.
    pub async fn watch(
        &self,
        caller: &Caller,
        watch: &Watch,
    ) -> std::result::Result<(), WatchError> {
        let (account, range, limits) =
            (caller.member()?.account.id, watch.range, &self.settings.watches);
        if let Some(widest) = limits.widest.exceeded_by(range) {
            return Err(WatchError::TooWide(range, widest));
        }
        if range.routable_parts().is_empty() {
            return Err(WatchError::NotPublic(range));
        }

        let mut transaction = self.store.write().await?;
        let watches = transaction.watches_of(account).await?;
        if watches.iter().filter(|other| other.watch.range != range).count() >= limits.most_ranges {
            return Err(WatchError::Full(limits.most_ranges));
        }
        if watches.iter().all(|other| other.watch.range != range) {
            let attempt = Attempt::NewWatchOf(account);
            if let Some(until) = self.count_attempt(&mut transaction, attempt, self.now()).await? {
                return Err(WatchError::Rationed(until));
            }
        }
        if watches.iter().all(|other| other.watch != *watch) {
            transaction.watch(account, watch).await?;
            self.enact(transaction, caller, Action::RangeWatched, range.to_string()).await?;
        }
        Ok(())
    }

    /// Says whether exactly this range was watched.
    pub async fn unwatch(&self, caller: &Caller, range: Network) -> Result<bool> {
        let account = caller.member()?.account.id;
        let mut transaction = self.store.write().await?;
        let was_watched = transaction.unwatch(account, range).await?;
        if was_watched {
            self.enact(transaction, caller, Action::RangeUnwatched, range.to_string()).await?;
        }
        Ok(was_watched)
    }
}
