use repute_core::VouchId;
use repute_core::report::Vouch;

use super::{Admin, Result};

impl Admin {
    /// Newest first.
    pub async fn vouches(&self, before: Option<VouchId>, most: usize) -> Result<Vec<Vouch>> {
        Ok(self.store.read().await?.vouches(None, before, most).await?)
    }

    pub async fn dismiss_vouch(&self, id: VouchId) -> Result<()> {
        let mut transaction = self.store.write_unordered().await?;
        transaction.delete_vouch(id).await?;
        Ok(transaction.commit().await?)
    }
}
