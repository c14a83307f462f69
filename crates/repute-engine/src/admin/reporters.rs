//! Reporters' records, and the proposals to make them established.

use repute_core::account::{Account, Email};
use repute_core::audit::Action;
use repute_core::earning::{Earning, Proposal};
use repute_store::Transaction;

use super::accounts::find;
use super::{Admin, AdminError, Result, TermsChange};
use crate::Reporter;
use crate::standing::promote;

impl Admin {
    pub async fn reporter(&self, email: &Email, rules: &Earning) -> Result<Reporter> {
        let mut reader = self.store.read().await?;
        let account = find(&mut reader, email).await?;
        Ok(Reporter::read(&mut reader, account, rules, self.clock.now()).await?)
    }

    pub async fn reporters(
        &self,
        accounts: Vec<Account>,
        rules: &Earning,
    ) -> Result<Vec<Reporter>> {
        let mut reporters = Vec::new();
        for account in accounts {
            let mut reader = self.store.read().await?;
            reporters.push(Reporter::read(&mut reader, account, rules, self.clock.now()).await?);
        }
        Ok(reporters)
    }

    /// Up to `most` of those who wait for a decision, the longest waiting first.
    pub async fn proposed(&self, rules: &Earning, most: usize) -> Result<Vec<Reporter>> {
        let accounts = self.store.read().await?.proposed_accounts(most).await?;
        self.reporters(accounts, rules).await
    }

    pub async fn approve(&self, email: &Email) -> Result<()> {
        let (mut transaction, account) = self.decide_on(email).await?;
        promote(&mut transaction, &account, Proposal::Approved, self.clock.now()).await?;
        self.conclude(transaction, Some(&account), Action::StandingEarned, "").await
    }

    pub async fn decline(&self, email: &Email) -> Result<()> {
        let (mut transaction, account) = self.decide_on(email).await?;
        transaction.put_proposal(account.id, Proposal::Declined, self.clock.now()).await?;
        self.conclude(transaction, Some(&account), Action::StandingDeclined, "").await
    }

    /// Takes the weight from all the account's reports, or gives it back.
    pub async fn set_suspended(&self, email: &Email, suspended: bool) -> Result<Account> {
        let change = TermsChange { suspended: Some(suspended), ..TermsChange::default() };
        self.change_account(email, change).await
    }

    async fn decide_on(&self, email: &Email) -> Result<(Transaction, Account)> {
        let mut transaction = self.store.write().await?;
        let account = find(&mut transaction, email).await?;
        match transaction.proposal(account.id).await? {
            Some(Proposal::Open) => Ok((transaction, account)),
            _ => Err(AdminError::NotProposed(account.email)),
        }
    }
}
