//! Registration, invitation and reset. Each ends at a link by which a password is chosen.

use repute_core::account::{Email, Link, NewPassword, Purpose, Registration, Role, Terms, Token};
use repute_core::audit::{Action, Event};
use repute_core::relay::Channel;
use repute_core::{Address, Period};
use repute_store::Reader;

use super::letters::Letter;
use super::throttle::Attempt;
use super::{AccountError, Result};
use crate::{Engine, new_token};

impl Engine {
    /// Mails a link to the address. If it has an account, the link resets that one's password.
    pub async fn register(&self, from: Address, email: &Email) -> Result<()> {
        if self.settings.accounts.registration != Registration::Open {
            return Err(AccountError::RegistrationClosed);
        }
        self.mail_link(from, email, Purpose::Registration).await
    }

    /// Mails a link to the address, if it has an account.
    pub async fn ask_for_reset(&self, from: Address, email: &Email) -> Result<()> {
        self.mail_link(from, email, Purpose::Reset).await
    }

    async fn mail_link(&self, from: Address, email: &Email, asked: Purpose) -> Result<()> {
        self.attempt(Attempt::MailFrom(from)).await?;
        let attempt =
            if asked == Purpose::Reset { Attempt::ResetOf } else { Attempt::RegistrationOf };
        self.attempt(attempt(email)).await?;

        let (token, now) = (new_token()?, self.now());
        let mut transaction = self.store.write().await?;
        let answer = match (transaction.account_by_email(email).await?, asked) {
            (None, Purpose::Reset) => None,
            (None, _) => Some((Purpose::Registration, Period::DAY, Letter::Welcome(token))),
            (Some(account), _) if account.terms.disabled => None,
            (Some(_), Purpose::Reset) => Some((Purpose::Reset, Period::HOUR, Letter::Reset(token))),
            (Some(_), _) => Some((Purpose::Reset, Period::HOUR, Letter::AlreadyRegistered(token))),
        };
        if let Some((purpose, lifetime, letter)) = answer {
            transaction
                .insert_link(&token.hash(), purpose, email, Role::Free, now.plus(lifetime))
                .await?;
            letter.post(&mut transaction, email, &self.settings.public_url, now).await?;
        }
        transaction.commit().await?;
        self.transports.announce(Channel::Mail);
        Ok(())
    }

    /// Looking at a link does not use it up, since mail scanners look too.
    pub async fn link(&self, token: Token) -> Result<Link> {
        self.live_link(&mut self.store.read().await?, token).await
    }

    /// Makes the link's account, or resets its password and ends its sessions. An authenticator
    /// stays, so a mailbox alone opens no account that has one.
    pub async fn choose_password(
        &self,
        from: Address,
        token: Token,
        password: NewPassword,
    ) -> Result<()> {
        self.link(token).await?;
        let (hash, now) = (self.passwords.hash(password).await?, self.now());

        let mut transaction = self.store.write().await?;
        let Link { email, purpose, role, .. } = self.live_link(&mut transaction, token).await?;
        let (account, action) = match (transaction.account_by_email(&email).await?, purpose) {
            (Some(account), Purpose::Reset) => (account, Action::PasswordSet),
            (None, Purpose::Registration | Purpose::Invitation) => {
                let terms =
                    Terms { self_registered: purpose == Purpose::Registration, ..Terms::new(role) };
                (transaction.insert_account(&email, &terms, now).await?, Action::AccountCreated)
            }
            _ => return Err(AccountError::DeadLink),
        };
        transaction.set_password(account.id, &hash).await?;
        transaction.end_sessions(account.id, None).await?;
        transaction.delete_links(&email).await?;
        for attempt in [Attempt::PasswordOf(&email), Attempt::PasswordFrom(from, &email)] {
            transaction.clear_attempts(&attempt.subject()).await?;
        }
        let event = Event::by_owner(from, now, action, format_args!("by {purpose} link"));
        transaction.audit(account.id, &event).await?;
        transaction.commit().await?;
        Ok(())
    }

    async fn live_link(&self, reader: &mut Reader, token: Token) -> Result<Link> {
        let link = reader.link(&token.hash(), self.now()).await?;
        link.filter(|link| self.settings.accounts.registration.honours(link.purpose))
            .ok_or(AccountError::DeadLink)
    }
}
