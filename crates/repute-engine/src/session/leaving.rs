//! Taking one's data along, and deleting the account.

use repute_core::AuditId;
use repute_core::audit::{Action, Event, Filter};
use repute_core::brand::Brand;

use super::Session;
use crate::accounts::{AccountError, Result};
use crate::admin::erase_account;

impl Session {
    /// Notes an export, and returns the stored brand, which a lower plan would not show.
    pub async fn begin_export(&self) -> Result<Option<Brand>> {
        let mut transaction = self.engine.store.write().await?;
        let brand = transaction.brand_of(self.account().id).await?;
        self.conclude(transaction, Action::DataExported, "").await?;
        Ok(brand)
    }

    /// The trail is personal data, so an export has it whatever the plan.
    pub async fn events_to_export(
        &self,
        before: Option<AuditId>,
        most: usize,
    ) -> crate::Result<Vec<(AuditId, Event)>> {
        self.events(&Filter { before, ..Filter::default() }, most).await
    }

    /// The account's reports stay as evidence, without their comments and origin.
    pub async fn delete_account(&self, password: &str) -> Result<()> {
        self.check_password(password).await?;
        let (account, mut transaction) = (self.account(), self.write_confirmed().await?);
        if account.terms.administrator && !transaction.has_administrator_besides(account.id).await?
        {
            return Err(AccountError::LastAdministrator);
        }
        erase_account(&mut transaction, account, self.engine.now()).await?;
        transaction.commit().await?;
        Ok(())
    }
}
