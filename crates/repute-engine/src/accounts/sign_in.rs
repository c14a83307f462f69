//! Signing in: a password, and then a code if the account has an authenticator.

use repute_core::account::{Account, Email, RecoveryCode, Token};
use repute_core::audit::{Action, Event};
use repute_core::{AccountId, Address, Period};
use repute_store::{NewSession, Transaction};

use super::throttle::Attempt;
use super::{AccountError, Result};
use crate::{Engine, new_token};

const TIME_FOR_A_CODE: Period = Period::minutes(10);

/// A further sign-in ends the account's oldest session.
const MOST_SESSIONS: usize = 20;

/// A new token for the browser, so that none that it held before can become a session.
#[derive(Debug, Clone, Copy)]
pub struct Entrance {
    pub token: Token,
    /// If so, the token opens nothing but [`Engine::enter_code`].
    pub awaits_code: bool,
}

impl Engine {
    pub async fn sign_in(&self, from: Address, email: &Email, password: &str) -> Result<Entrance> {
        self.attempt(Attempt::SignInFrom(from)).await?;
        self.attempt(Attempt::PasswordFrom(from, email)).await?;
        let mut reader = self.store.read().await?;
        let account = reader.account_by_email(email).await?;
        let id = account.as_ref().map_or(AccountId(0), |account| account.id);
        let credentials = reader.credentials_of(id).await?;
        // Strangers who guess at an account must not lock its owner out of a place of their own.
        let is_familiar = reader.has_signed_in_from(id, from).await?;
        drop(reader);
        if !is_familiar {
            self.attempt(Attempt::PasswordOf(email)).await?;
        }

        let is_right =
            self.passwords.verify(password, credentials.as_ref().map(|it| &it.password)).await?;
        let mut transaction = self.store.write().await?;
        // A reset may have come between.
        let is_right = is_right && transaction.credentials_of(id).await? == credentials;
        match account {
            Some(Account { terms, .. }) if is_right && terms.disabled => {
                Err(AccountError::Disabled)
            }
            Some(_) if is_right => {
                transaction.clear_attempts(&Attempt::PasswordFrom(from, email).subject()).await?;
                if !is_familiar {
                    transaction.clear_attempts(&Attempt::PasswordOf(email).subject()).await?;
                }
                let awaits_code = credentials.is_some_and(|it| it.authenticator.is_some());
                self.open_session(transaction, id, from, awaits_code, "with a password").await
            }
            known => {
                let account = known.map(|account| account.id);
                self.note_failure(transaction, account, from, "wrong password").await?;
                Err(AccountError::WrongCredentials)
            }
        }
    }

    /// Takes a code from the app, or a recovery code. Neither works twice.
    pub async fn enter_code(&self, from: Address, token: Token, code: &str) -> Result<Entrance> {
        let begun = self.store.read().await?.session(&token.hash(), true, self.now()).await?;
        let begun = begun.ok_or(AccountError::Lapsed)?;
        let (account, attempt) = (begun.account, Attempt::CodeOf(begun.account));
        self.attempt(attempt).await?;

        let mut transaction = self.store.write().await?;
        let authenticator =
            transaction.credentials_of(account).await?.and_then(|it| it.authenticator);
        let (is_right, means) = match authenticator.and_then(|it| it.step_of(code, self.now())) {
            Some(step) => (transaction.spend_step(account, step).await?, "with a code"),
            None => {
                let hash = RecoveryCode::hash_of(code);
                (transaction.spend_recovery_code(account, &hash).await?, "with a recovery code")
            }
        };
        if !is_right {
            self.note_failure(transaction, Some(account), from, "wrong code").await?;
            return Err(AccountError::WrongCode);
        }
        if !transaction.end_session(begun.id).await? {
            return Err(AccountError::Lapsed);
        }
        transaction.clear_attempts(&attempt.subject()).await?;
        self.open_session(transaction, account, from, false, means).await
    }

    async fn open_session(
        &self,
        mut transaction: Transaction,
        account: AccountId,
        address: Address,
        awaits_code: bool,
        means: &str,
    ) -> Result<Entrance> {
        let (token, now) = (new_token()?, self.now());
        let lifetime = if awaits_code { TIME_FOR_A_CODE } else { self.settings.accounts.session };
        let session = NewSession {
            hash: token.hash(),
            account,
            awaits_code,
            address,
            created_at: now,
            expires_at: now.plus(lifetime),
        };
        transaction.insert_session(&session, MOST_SESSIONS).await?;
        if !awaits_code {
            transaction
                .audit(account, &Event::by_owner(address, now, Action::SignedIn, means))
                .await?;
        }
        transaction.commit().await?;
        Ok(Entrance { token, awaits_code })
    }

    /// Commits without an account too, so that both take a write's time.
    async fn note_failure(
        &self,
        mut transaction: Transaction,
        account: Option<AccountId>,
        from: Address,
        cause: &str,
    ) -> Result<()> {
        if let Some(account) = account {
            let event = Event::by_owner(from, self.now(), Action::SignInFailed, cause);
            transaction.audit(account, &event).await?;
        }
        transaction.commit().await?;
        Ok(())
    }
}
