use repute_core::Network;
use repute_core::audit::Action;
use repute_core::protected::ProtectedRange;

use super::{Admin, AdminError, Result};

impl Admin {
    pub async fn protected_ranges(&self) -> Result<Vec<ProtectedRange>> {
        Ok(self.store.read().await?.protected_ranges().await?)
    }

    /// What subscriptions protect, each range with its subscription's name as the reason.
    pub async fn subscribed_ranges(&self) -> Result<Vec<ProtectedRange>> {
        Ok(self.store.read().await?.subscribed_ranges().await?)
    }

    /// Reports on the range are kept, and count again if it loses its protection.
    pub async fn protect(&self, range: &ProtectedRange) -> Result<()> {
        let mut transaction = self.store.write().await?;
        transaction.remember_protection(range.range, self.clock.now()).await?;
        transaction.protect(range).await?;
        let detail = format!("{} ({})", range.range, range.reason);
        self.conclude(transaction, None, Action::RangeProtected, detail).await
    }

    /// Returns a wider range that still protects these addresses, if there is one.
    pub async fn unprotect(&self, range: Network) -> Result<Option<Network>> {
        let mut transaction = self.store.write().await?;
        transaction.remember_protection(range, self.clock.now()).await?;
        let removed = transaction.unprotect(range).await?;
        let around = |it: &ProtectedRange| it.range.contains(range);
        let own = transaction.protected_ranges().await?.into_iter().find(around);
        let subscribed = transaction.subscribed_ranges().await?.into_iter().find(around);
        if !removed {
            return Err(match (own, subscribed) {
                (Some(outer), _) => AdminError::PartOfRange { inner: range, outer: outer.range },
                (None, Some(outer)) => AdminError::SubscribedRange { range, name: outer.reason },
                (None, None) => AdminError::NotProtected(range),
            });
        }
        self.conclude(transaction, None, Action::RangeUnprotected, range).await?;
        Ok(own.or(subscribed).map(|outer| outer.range))
    }
}
