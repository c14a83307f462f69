//! An account's password, authenticator and sessions. A change needs the password again, so that
//! an open browser is not enough to take an account over.

use repute_core::account::{Authenticator, NewPassword, RecoveryCode, SignIn};
use repute_core::audit::Action;
use repute_store::Transaction;

use super::Session;
use crate::accounts::letters::Letter;
use crate::accounts::throttle::Attempt;
use crate::accounts::{AccountError, Result};
use crate::secrets::entropy;

const RECOVERY_CODES: usize = 10;

pub struct Security {
    pub has_authenticator: bool,
    pub recovery_codes_left: usize,
    /// Newest first.
    pub sessions: Vec<SignIn>,
}

impl Session {
    pub async fn security(&self) -> Result<Security> {
        let (account, mut reader) = (self.account().id, self.engine.store.read().await?);
        let credentials = reader.credentials_of(account).await?;
        Ok(Security {
            has_authenticator: credentials.is_some_and(|it| it.authenticator.is_some()),
            recovery_codes_left: reader.recovery_codes_left(account).await?,
            sessions: reader.sessions_of(account, self.engine.now()).await?,
        })
    }

    pub async fn change_password(&self, current: &str, new: NewPassword) -> Result<()> {
        self.check_password(current).await?;
        let hash = self.engine.passwords.hash(new).await?;
        let mut transaction = self.write_confirmed().await?;
        transaction.set_password(self.account().id, &hash).await?;
        transaction.delete_links(&self.account().email).await?;
        self.conclude_gravely(
            transaction,
            Action::PasswordSet,
            "",
            Letter::Warning("Your password was changed"),
        )
        .await
    }

    /// It is stored only once [`Session::add_authenticator`] has seen a code of it.
    pub fn propose_authenticator(&self) -> Result<Authenticator> {
        Ok(Authenticator::from_entropy(entropy()?))
    }

    /// The recovery codes are returned here and never again.
    pub async fn add_authenticator(
        &self,
        password: &str,
        authenticator: Authenticator,
        code: &str,
    ) -> Result<Vec<RecoveryCode>> {
        self.check_password(password).await?;
        let step = authenticator.step_of(code, self.engine.now()).ok_or(AccountError::WrongCode)?;
        let codes = (0..RECOVERY_CODES).map(|_| Ok(RecoveryCode::from_entropy(entropy()?)));
        let codes = codes.collect::<Result<Vec<_>>>()?;
        let hashes = Vec::from_iter(codes.iter().map(|code| RecoveryCode::hash_of(code.expose())));

        let mut transaction = self.write_confirmed().await?;
        transaction.set_authenticator(self.account().id, Some(authenticator), &hashes).await?;
        transaction.spend_step(self.account().id, step).await?;
        let warning = "An authenticator was added to your account";
        self.conclude_gravely(
            transaction,
            Action::AuthenticatorAdded,
            "",
            Letter::Warning(warning),
        )
        .await?;
        Ok(codes)
    }

    pub async fn remove_authenticator(&self, password: &str) -> Result<()> {
        self.check_password(password).await?;
        let mut transaction = self.write_confirmed().await?;
        transaction.set_authenticator(self.account().id, None, &[]).await?;
        let warning = "The authenticator was removed from your account";
        self.conclude_gravely(
            transaction,
            Action::AuthenticatorRemoved,
            "",
            Letter::Warning(warning),
        )
        .await
    }

    pub async fn sign_out_others(&self) -> Result<()> {
        let mut transaction = self.engine.store.write().await?;
        transaction.end_sessions(self.account().id, Some(self.sign_in.id)).await?;
        Ok(self.conclude(transaction, Action::SignedOut, "all other browsers").await?)
    }

    pub(super) async fn check_password(&self, typed: &str) -> Result<()> {
        let (engine, account) = (&self.engine, self.account().id);
        engine.attempt(Attempt::ConfirmationOf(account)).await?;
        let credentials = engine.store.read().await?.credentials_of(account).await?;
        let is_right = engine.passwords.verify(typed, credentials.as_ref().map(|it| &it.password));
        if is_right.await? { Ok(()) } else { Err(AccountError::WrongPassword) }
    }

    /// Begins the change that the password was checked for, unless a reset has ended the session
    /// in the meantime.
    pub(super) async fn write_confirmed(&self) -> Result<Transaction> {
        let (account, mut transaction) = (self.account().id, self.engine.store.write().await?);
        if !transaction.sessions_of(account, self.engine.now()).await?.contains(&self.sign_in) {
            return Err(crate::Error::Unauthorized.into());
        }
        transaction.clear_attempts(&Attempt::ConfirmationOf(account).subject()).await?;
        Ok(transaction)
    }
}
