//! An account's own keys and sites.

use repute_core::account::{Key, PlainKey, Site};
use repute_core::audit::Action;
use repute_core::quota::Limit;
use repute_core::{KeyId, Name};

use super::Session;
use crate::accounts::throttle::Attempt;
use crate::accounts::{AccountError, Result};
use crate::secrets::new_key;

impl Session {
    /// Oldest first, revoked ones too.
    pub async fn keys(&self) -> Result<Vec<Key>> {
        Ok(self.engine.store.read().await?.keys_of(self.account().id).await?)
    }

    /// The plain key is returned here and never again.
    pub async fn create_key(&self, name: &Name) -> Result<PlainKey> {
        let (engine, account) = (&self.engine, self.account().id);
        engine.attempt(Attempt::NewKeyOf(account)).await?;
        let (plain, most) = (new_key()?, engine.settings.accounts.most_keys);

        let mut transaction = engine.store.write().await?;
        let keys = transaction.keys_of(account).await?;
        if keys.iter().filter(|key| key.is_valid()).count() >= most {
            return Err(AccountError::TooManyKeys(most));
        }
        let key = transaction.insert_key(account, name, &plain, engine.now()).await?;
        self.conclude(transaction, Action::KeyCreated, key).await?;
        Ok(plain)
    }

    pub async fn revoke_key(&self, id: KeyId) -> Result<()> {
        let key = self.keys().await?.into_iter().find(|key| key.id == id);
        let key = key.ok_or(AccountError::NotFound)?;
        if key.revoked_at.is_some() {
            return Ok(());
        }
        let mut transaction = self.engine.store.write().await?;
        transaction.revoke_key(&key, self.engine.now()).await?;
        Ok(self.conclude(transaction, Action::KeyRevoked, key).await?)
    }

    /// Oldest first, which is the order in which they count against the limit.
    pub fn sites(&self) -> &[Site] {
        &self.member.sites
    }

    pub fn site_limit(&self) -> Limit {
        self.engine.settings.sites.of(&self.account().terms)
    }

    /// A site that calls again comes back, as the newest.
    pub async fn remove_site(&self, site: &Site) -> Result<()> {
        let mut transaction = self.engine.store.write().await?;
        if !transaction.delete_site(self.account().id, site).await? {
            return Err(AccountError::NotFound);
        }
        Ok(self.conclude(transaction, Action::SiteRemoved, site).await?)
    }
}
