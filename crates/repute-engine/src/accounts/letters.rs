//! The mail that the service sends in its own name. It repeats nothing that a stranger has typed.

use repute_core::account::{Email, Link, Token};
use repute_core::dispute::{Dispute, scope};
use repute_core::relay::{Mail, Message};
use repute_core::{Address, PublicUrl, Timestamp};
use repute_store::Unordered;

pub(crate) enum Letter {
    Welcome(Token),
    /// To someone who registers and has an account.
    AlreadyRegistered(Token),
    Reset(Token),
    Invitation(Token),
    /// To the address that an account wants to move to.
    ConfirmEmail(Token),
    /// To the address that an account has left for this one.
    EmailChanged(Email),
    /// Says what has changed, such as "Your password was changed".
    Warning(&'static str),
    /// The changes in watched ranges, one on each line.
    Digest(String),
    /// To the abuse contact of a listed address.
    Dispute {
        token: Token,
        address: Address,
        expires_at: Timestamp,
    },
}

impl Letter {
    /// It is sent once the transaction commits.
    pub(crate) async fn post(
        self,
        transaction: &mut Unordered,
        to: &Email,
        service: &PublicUrl,
        now: Timestamp,
    ) -> repute_store::Result<()> {
        // A mail server would hand this to a user of its own machine.
        if *to == Email::operator() {
            return Ok(());
        }
        let (subject, text) = self.words(service);
        let mail = Mail::plain(to.clone(), subject, text);
        transaction.queue_message(None, &Message::Mail(mail), now).await.map(drop)
    }

    fn words(self, service: &PublicUrl) -> (&'static str, String) {
        let host = service.host();
        let with_link = |opening: &str, token, lifetime: &str| {
            let link = Link::url(service, token);
            format!(
                "{opening}\n\n{link}\n\nThe link works once, for {lifetime}.\n\
                 If you did not expect this mail, you can ignore it.\n"
            )
        };
        match self {
            Self::Welcome(token) => (
                "Confirm your Repute account",
                with_link(
                    &format!(
                        "Welcome to Repute at {host}.\nOpen this link to confirm your address and choose a password:"
                    ),
                    token,
                    "a day",
                ),
            ),
            Self::AlreadyRegistered(token) => (
                "You already have a Repute account",
                with_link(
                    &format!(
                        "This address already has an account at {host}.\nIf you have forgotten its password, choose a new one here:"
                    ),
                    token,
                    "an hour",
                ),
            ),
            Self::Reset(token) => (
                "Reset your Repute password",
                with_link(&format!("Choose a new password for {host} here:"), token, "an hour"),
            ),
            Self::Invitation(token) => (
                "You are invited to Repute",
                with_link(
                    &format!(
                        "The operator of {host} invites you to an account.\nOpen this link to choose its password:"
                    ),
                    token,
                    "a week",
                ),
            ),
            Self::ConfirmEmail(token) => (
                "Confirm your new address for Repute",
                format!(
                    "Open this link and sign in as before, to move your account at {host} to this address:\n\n\
                     {service}{}?token={}\n\nThe link works once, for a day.\n\
                     If you did not expect this mail, you can ignore it.\n",
                    Email::CONFIRMATION_PATH,
                    token.expose(),
                ),
            ),
            Self::EmailChanged(new) => (
                "Your mail address was changed",
                format!(
                    "Your account at {host} now has the address {new}.\n\n\
                     If that was not you, tell the operator of that service at once.\n"
                ),
            ),
            Self::Dispute { token, address, expires_at } => (
                "Dispute the listing of an address in your network",
                format!(
                    "Repute at {host} lists {address} as a source of abuse:\n\n\
                     {service}/ip/{address}\n\n\
                     A visitor asked us to write to you, as its registered abuse contact.\n\
                     If the listing is wrong, or its cause is mended, dispute it for {} here:\n\n\
                     {}\n\n\
                     The link files one dispute, until {} UTC, and then shows the outcome.\n\
                     If you do not want to dispute the listing, you can ignore this mail.\n",
                    scope(address),
                    Dispute::url(service, token),
                    expires_at.format("%-d %b %Y, %H:%M"),
                ),
            ),
            Self::Digest(changes) => (
                "Listings have changed in your watched ranges",
                format!(
                    "Repute at {host} noticed these changes (times in UTC):\n\n{changes}\n\n\
                     See why an address is listed, or stop these mails, here:\n\n\
                     {service}/dashboard/watches\n"
                ),
            ),
            Self::Warning(change) => (
                change,
                format!(
                    "{change} at {host}.\n\nIf that was not you, reset your password at once:\n\n{service}/reset\n"
                ),
            ),
        }
    }
}
