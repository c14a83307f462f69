//! Changing an account's mail address.
//!
//! The link works only in a session of that account, so a mistyped address gives its reader nothing.

use repute_core::Period;
use repute_core::account::{Email, Token};
use repute_core::audit::Action;
use repute_core::relay::Channel;
use repute_store::Reader;

use super::Session;
use crate::accounts::letters::Letter;
use crate::accounts::throttle::Attempt;
use crate::accounts::{AccountError, Result};
use crate::new_token;

impl Session {
    /// Mails a link to the new address and a warning to the old. Whether the new one has an account
    /// shows only to whoever can open that link.
    pub async fn ask_to_change_email(&self, password: &str, new: &Email) -> Result<()> {
        let (engine, account) = (&self.engine, self.account());
        if *new == account.email {
            return Err(AccountError::SameEmail);
        }
        self.check_password(password).await?;
        engine.attempt(Attempt::MailFrom(self.address)).await?;
        engine.attempt(Attempt::RegistrationOf(new)).await?;

        let (token, service, now) = (new_token()?, &engine.settings.public_url, engine.now());
        let mut transaction = self.write_confirmed().await?;
        transaction
            .replace_email_change(account.id, &token.hash(), new, now.plus(Period::DAY))
            .await?;
        Letter::ConfirmEmail(token).post(&mut transaction, new, service, now).await?;
        Letter::Warning("A change of your mail address was asked for")
            .post(&mut transaction, &account.email, service, now)
            .await?;
        self.conclude(transaction, Action::EmailChangeAsked, "").await?;
        engine.transports.announce(Channel::Mail);
        Ok(())
    }

    /// The address that a link would give the account. Looking does not use the link up.
    pub async fn new_email(&self, token: Token) -> Result<Email> {
        self.live_change(&mut self.engine.store.read().await?, token).await
    }

    /// Also ends the other sessions, and the links that the old mailbox holds.
    pub async fn change_email(&self, token: Token) -> Result<()> {
        let (engine, account) = (&self.engine, self.account());
        let mut transaction = engine.store.write().await?;
        let new = self.live_change(&mut transaction, token).await?;
        if transaction.account_by_email(&new).await?.is_some() {
            return Err(AccountError::EmailTaken);
        }
        transaction.set_email(account.id, &new).await?;
        transaction.delete_links(&account.email).await?;
        transaction.delete_links(&new).await?;

        let detail = format!("{} to {new}", account.email);
        self.conclude_gravely(transaction, Action::EmailChanged, detail, Letter::EmailChanged(new))
            .await
    }

    async fn live_change(&self, reader: &mut Reader, token: Token) -> Result<Email> {
        let change =
            reader.email_change(self.account().id, &token.hash(), self.engine.now()).await?;
        change.ok_or(AccountError::DeadLink)
    }
}
