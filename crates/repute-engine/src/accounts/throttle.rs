//! Limits on attempts. They are counted in the database before the attempt is judged, so neither
//! a restart, a second node nor parallel requests give anyone more.

use repute_core::account::{Email, TokenHash};
use repute_core::{AccountId, Address, Network, Timestamp};
use repute_store::Unordered;
use sha2::{Digest, Sha256};

use super::{AccountError, Result};
use crate::settings::Rate;
use crate::{Engine, Settings};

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
    /// Counted with its neighbours, since one holder of a listed range has many addresses.
    DisputeAround(Address),
    DisputeMailFrom(Address),
    DisputeMailTo(&'a Email),
    DisputeMail,
    AutomaticGrant,
    NewWatchOf(AccountId),
    /// Saving its URL counts too, since that has it tried at once.
    WebhookTestOf(AccountId),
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
            Self::DisputeAround(address) => format!("dispute from {}", Network::around(address)),
            Self::DisputeMailFrom(address) => format!("dispute mail from {}", address.subscriber()),
            Self::DisputeMailTo(email) => format!("dispute mail to {}", email.mailbox()),
            Self::DisputeMail => "dispute mail".into(),
            Self::AutomaticGrant => "automatic grant".into(),
            Self::NewWatchOf(account) => format!("new watch of {account}"),
            Self::WebhookTestOf(account) => format!("webhook test of {account}"),
        };
        TokenHash(Sha256::digest(subject).into())
    }

    fn rate(self, settings: &Settings) -> Rate {
        let Settings { accounts, disputes, watches, .. } = settings;
        match self {
            Self::SignInFrom(_) => accounts.sign_ins_per_address,
            Self::PasswordOf(_) => accounts.wrong_passwords_in_all,
            Self::PasswordFrom(..) | Self::ConfirmationOf(_) => accounts.wrong_passwords,
            Self::CodeOf(_) => accounts.wrong_codes,
            Self::MailFrom(_) => accounts.mails_per_address,
            Self::RegistrationOf(_) | Self::ResetOf(_) => accounts.mails_per_recipient,
            Self::NewKeyOf(_) => accounts.new_keys,
            Self::DisputeAround(_) => disputes.per_network,
            Self::DisputeMailFrom(_) => disputes.mails_per_address,
            Self::DisputeMailTo(_) => disputes.mails_per_recipient,
            Self::DisputeMail => disputes.mails_in_all,
            Self::AutomaticGrant => disputes.automatic_grants,
            Self::NewWatchOf(_) => watches.new_ranges,
            Self::WebhookTestOf(_) => watches.tests,
        }
    }
}

impl Engine {
    pub(crate) async fn attempt(&self, attempt: Attempt<'_>) -> Result<()> {
        let (subject, rate, now) = (attempt.subject(), attempt.rate(&self.settings), self.now());
        // Whoever is over the limit must not keep the writer busy.
        let known = self.store.read().await?.attempts(&subject, now).await?;
        if let Some((_, until)) = known.filter(|(used, _)| !rate.most.admits(*used, 1)) {
            return Err(AccountError::Throttled { wait: until.since(now) });
        }
        let mut transaction = self.store.write_unordered().await?;
        let barred_until = self.count_attempt(&mut transaction, attempt, now).await?;
        transaction.commit().await?;
        barred_until.map_or(Ok(()), |until| Err(AccountError::Throttled { wait: until.since(now) }))
    }

    /// Counts an attempt in this transaction. If it is one too many, says until when.
    pub(crate) async fn count_attempt(
        &self,
        transaction: &mut Unordered,
        attempt: Attempt<'_>,
        now: Timestamp,
    ) -> repute_store::Result<Option<Timestamp>> {
        let rate = attempt.rate(&self.settings);
        let (used, until) = transaction.count_attempt(&attempt.subject(), rate.per, now).await?;
        Ok((!rate.most.admits(used, 0)).then_some(until))
    }
}
