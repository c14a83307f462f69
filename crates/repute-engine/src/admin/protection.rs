use repute_core::Network;
use repute_core::audit::Action;
use repute_core::protected::ProtectedRange;

use super::{Admin, AdminError, Result};

impl Admin {
    pub async fn protected_ranges(&self) -> Result<Vec<ProtectedRange>> {
        Ok(self.store.read().await?.protected_ranges().await?)
    }

    /// Reports on the range are kept, and count again if it loses its protection.
    pub async fn protect(&self, range: &ProtectedRange) -> Result<()> {
        // On a form it is more likely a slip, which would quietly empty every list.
        if self.acting.is_some()
            && range.range.prefix_len() < if range.range.is_ipv4() { 8 } else { 16 }
        {
            return Err(AdminError::TooWide(range.range));
        }
        let mut transaction = self.store.write().await?;
        transaction.protect(range).await?;
        let detail = format!("{} ({})", range.range, range.reason);
        self.conclude(transaction, None, Action::RangeProtected, detail).await
    }

    /// Returns a wider range that still protects these addresses, if there is one.
    pub async fn unprotect(&self, range: Network) -> Result<Option<Network>> {
        let mut transaction = self.store.write().await?;
        let removed = transaction.unprotect(range).await?;
        let remaining = transaction.protected_ranges().await?;
        let outer =
            remaining.iter().map(|protected| protected.range).find(|outer| outer.contains(range));
        if !removed {
            return Err(outer.map_or(AdminError::NotProtected(range), |outer| {
                AdminError::PartOfRange { inner: range, outer }
            }));
        }
        self.conclude(transaction, None, Action::RangeUnprotected, range).await?;
        Ok(outer)
    }
}
