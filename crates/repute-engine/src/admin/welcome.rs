//! The first start ever.

use repute_core::account::{Email, PlainKey, Purpose, Role, Standing, Terms, Token};
use repute_store::Transaction;

use super::{Admin, AdminError, Result};
use crate::secrets::new_key;

/// The operator's two ways in.
pub struct Welcome {
    pub key: PlainKey,
    /// Of the link that sets the password.
    pub token: Token,
}

impl Admin {
    /// Makes the operator's account and hands its secrets to `show`. If that fails nothing is
    /// made, so they are never lost. At any later start it does nothing.
    pub async fn welcome_operator<E: From<AdminError>>(
        &self,
        show: impl FnOnce(&Welcome) -> std::result::Result<(), E>,
    ) -> std::result::Result<(), E> {
        if let Some((transaction, welcome)) = self.prepare_welcome().await? {
            show(&welcome)?;
            transaction.commit().await.map_err(AdminError::from)?;
        }
        Ok(())
    }

    async fn prepare_welcome(&self) -> Result<Option<(Transaction, Welcome)>> {
        let (email, now) = (Email::operator(), self.clock.now());
        let mut transaction = self.store.write().await?;
        if !transaction.note_serving(now).await? {
            return Ok(None);
        }
        let account = match transaction.account_by_email(&email).await? {
            Some(account) => account,
            None => {
                let terms = Terms {
                    granted_standing: Some(Standing::Sensor),
                    ..Terms::new(Role::Enterprise)
                };
                transaction.insert_account(&email, &terms, now).await?
            }
        };
        transaction.set_terms(account.id, &Terms { administrator: true, ..account.terms }).await?;
        let key = new_key()?;
        transaction.insert_key(account.id, &Default::default(), &key, now).await?;
        let token =
            self.replace_links(&mut transaction, Purpose::Reset, &email, Role::Free).await?;
        Ok(Some((transaction, Welcome { key, token })))
    }
}
