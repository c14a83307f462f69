use repute_core::Name;
use repute_core::account::{Email, Key, KeyHash, PlainKey};
use repute_core::audit::Action;

use super::accounts::find;
use super::{Admin, AdminError, Result};
use crate::secrets::new_key;

impl Admin {
    /// The keys of one account, or of all.
    pub async fn keys(&self, email: Option<&Email>) -> Result<Vec<Key>> {
        let mut reader = self.store.read().await?;
        Ok(match email {
            Some(email) => {
                let account = find(&mut reader, email).await?;
                reader.keys_of(account.id).await?
            }
            None => reader.keys().await?,
        })
    }

    /// The plain key is returned here and never again.
    pub async fn create_key(&self, email: &Email, name: &Name) -> Result<(Key, PlainKey)> {
        let plain = new_key()?;
        let mut transaction = self.store.write().await?;
        let account = find(&mut transaction, email).await?;
        let key = transaction.insert_key(account.id, name, &plain, self.clock.now()).await?;
        self.conclude(transaction, Some(&account), Action::KeyCreated, &key).await?;
        Ok((key, plain))
    }

    /// Revokes a key by its id, or by its text, which is all that is known of a leaked one.
    pub async fn revoke_key(&self, id_or_key: &str) -> Result<Key> {
        let (id, hash) = (id_or_key.trim().parse().ok(), KeyHash::of(id_or_key));
        let key =
            self.keys(None).await?.into_iter().find(|key| Some(key.id.0) == id || key.hash == hash);
        let key = key.ok_or(AdminError::NoSuchKey)?;

        let mut transaction = self.store.write().await?;
        transaction.revoke_key(&key, self.clock.now()).await?;
        let owner = transaction.account(key.account).await?;
        self.conclude(transaction, owner.as_ref(), Action::KeyRevoked, &key).await?;
        Ok(key)
    }
}
