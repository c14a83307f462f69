use repute_core::ReportId;
use repute_core::account::{Account, Email, Licences, PlainKey, Role, Standing, Terms};
use repute_store::Reader;

use super::{Admin, AdminError, Result};
use crate::jobs::Task;
use crate::secrets::new_key;

/// What to change about an account. `None` leaves a term as it is.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct TermsChange {
    pub role: Option<Role>,
    pub standing: Option<Standing>,
    pub licences: Option<Licences>,
    pub disabled: Option<bool>,
}

impl TermsChange {
    pub fn applied_to(self, terms: Terms) -> Terms {
        Terms {
            role: self.role.unwrap_or(terms.role),
            granted_standing: self.standing.or(terms.granted_standing),
            licences: self.licences.unwrap_or(terms.licences),
            disabled: self.disabled.unwrap_or(terms.disabled),
            ..terms
        }
    }
}

impl Admin {
    pub async fn accounts(&self) -> Result<Vec<Account>> {
        Ok(self.store.read().await?.accounts().await?)
    }

    pub async fn add_account(&self, email: &Email, terms: Terms) -> Result<Account> {
        let mut transaction = self.store.write().await?;
        if transaction.account_by_email(email).await?.is_some() {
            return Err(AdminError::AccountExists(email.clone()));
        }
        let account = transaction.insert_account(email, &terms, self.clock.now()).await?;
        transaction.commit().await?;
        Ok(account)
    }

    /// A new standing applies to the account's earlier reports too, once a node has reweighed them.
    pub async fn change_account(&self, email: &Email, change: TermsChange) -> Result<Account> {
        let mut transaction = self.store.write().await?;
        let before = find(&mut transaction, email).await?;
        let terms = change.applied_to(before.terms);
        transaction.set_terms(before.id, &terms).await?;
        if terms.standing() != before.terms.standing() {
            let reweigh = Task::Reweigh {
                account: before.id,
                standing: terms.standing(),
                after: ReportId(0),
            };
            transaction.set_reweighing(before.id, true).await?;
            reweigh.schedule(&mut transaction, self.clock.now()).await?;
        }
        transaction.commit().await?;
        Ok(Account { terms, ..before })
    }

    /// The account's reports stay as evidence, without their comments and origin.
    pub async fn remove_account(&self, email: &Email) -> Result<()> {
        let mut transaction = self.store.write().await?;
        let account = find(&mut transaction, email).await?.id;
        transaction.delete_account(account).await?;
        Task::Forget { account, after: ReportId(0) }
            .schedule(&mut transaction, self.clock.now())
            .await?;
        transaction.commit().await?;
        Ok(())
    }

    /// At the first start ever, makes the operator's account and a key, and hands the key to
    /// `show`. If that fails nothing is made, so the only key is never lost.
    pub async fn welcome_operator<T, E>(
        &self,
        show: impl FnOnce(&PlainKey) -> std::result::Result<T, E>,
    ) -> std::result::Result<Option<T>, E>
    where
        E: From<AdminError>,
    {
        let (email, now) = (Email::operator(), self.clock.now());
        let prepared = async {
            let mut transaction = self.store.write().await?;
            if !transaction.note_serving(now).await? {
                return Ok(None);
            }
            let account = match transaction.account_by_email(&email).await? {
                Some(account) => account,
                None => {
                    let terms = Terms {
                        granted_standing: Some(Standing::Sensor),
                        administrator: true,
                        ..Terms::new(Role::Enterprise)
                    };
                    transaction.insert_account(&email, &terms, now).await?
                }
            };
            let key = new_key()?;
            transaction.insert_key(account.id, &Default::default(), &key, now).await?;
            Result::Ok(Some((transaction, key)))
        };
        let Some((transaction, key)) = prepared.await? else { return Ok(None) };
        let shown = show(&key)?;
        transaction.commit().await.map_err(AdminError::from)?;
        Ok(Some(shown))
    }
}

pub(super) async fn find(reader: &mut Reader, email: &Email) -> Result<Account> {
    reader.account_by_email(email).await?.ok_or_else(|| AdminError::NoSuchAccount(email.clone()))
}
