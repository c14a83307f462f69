//! Limits on attempts. They are counted in the database before the attempt is judged, so neither
//! a restart, a second node nor parallel requests give anyone more.

use repute_core::account::{Email, TokenHash};
use repute_core::{AccountId, Address};
use sha2::{Digest, Sha256};

use super::{AccountError, Result};
use crate::Engine;
use crate::settings::{Accounts, Rate};

#[derive(Clone, Copy)]
pub(crate) enum Attempt<'a> {
    SignInFrom(Address),
    /// This and the next are counted whether or not there is such an account.
    PasswordOf(&'a Email),
    PasswordFrom(Address, &'a Email),
    CodeOf(AccountId),
    /// The password again, from a session that wants to change something grave.
    ConfirmationOf(AccountId),
    MailFrom(Address),
    /// An account that wants to move there counts too.
    RegistrationOf(&'a Email),
    /// By the exact address, so that whatever uses up the limit has sent its owner a link.
    ResetOf(&'a Email),
    NewKeyOf(AccountId),
}

impl Attempt<'_> {
    pub(crate) fn subject(self) -> TokenHash {
        let subject = match self {
            Self::SignInFrom(address) => format!("sign-in from {}", address.subscriber()),
            Self::PasswordOf(email) => format!("password of {email}"),
            Self::PasswordFrom(address, email) => {
                format!("password of {email} from {}", address.subscriber())
            }
            Self::CodeOf(account) => format!("code of {account}"),
            Self::ConfirmationOf(account) => format!("confirmation of {account}"),
            Self::MailFrom(address) => format!("mail from {}", address.subscriber()),
            Self::RegistrationOf(email) => format!("registration of {}", email.mailbox()),
            Self::ResetOf(email) => format!("reset of {email}"),
            Self::NewKeyOf(account) => format!("new key of {account}"),
        };
        TokenHash(Sha256::digest(subject).into())
    }

    fn rate(self, settings: &Accounts) -> Rate {
        match self {
            Self::SignInFrom(_) => settings.sign_ins_per_address,
            Self::PasswordOf(_) => settings.wrong_passwords_in_all,
            Self::PasswordFrom(..) | Self::ConfirmationOf(_) => settings.wrong_passwords,
            Self::CodeOf(_) => settings.wrong_codes,
            Self::MailFrom(_) => settings.mails_per_address,
            Self::RegistrationOf(_) | Self::ResetOf(_) => settings.mails_per_recipient,
            Self::NewKeyOf(_) => settings.new_keys,
        }
    }
}

impl Engine {
    pub(crate) async fn attempt(&self, attempt: Attempt<'_>) -> Result<()> {
        let (subject, rate, now) =
            (attempt.subject(), attempt.rate(&self.settings.accounts), self.now());
        // Whoever is over the limit must not keep the writer busy.
        let known = self.store.read().await?.attempts(&subject, now).await?;
        if let Some((_, until)) = known.filter(|(used, _)| !rate.most.admits(*used, 1)) {
            return Err(AccountError::Throttled { wait: until.since(now) });
        }
        let mut transaction = self.store.write_unordered().await?;
        let (used, until) = transaction.count_attempt(&subject, rate.per, now).await?;
        transaction.commit().await?;
        if rate.most.admits(used, 0) {
            Ok(())
        } else {
            Err(AccountError::Throttled { wait: until.since(now) })
        }
    }
}
