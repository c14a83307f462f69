//! Getting into the website: registering, choosing a password and signing in.
//!
//! Nothing that a stranger can see, in an answer or in its timing, depends on whether a mail
//! address has an account. What differs is said in the mail to that address.

pub(crate) mod letters;
mod links;
pub(crate) mod passwords;
mod sign_in;
pub(crate) mod throttle;

use repute_core::Period;
use repute_store::StoreError;

pub use self::sign_in::Entrance;
use crate::Error;

pub(crate) type Result<T> = std::result::Result<T, AccountError>;

/// Why a person is refused.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum AccountError {
    #[error("the mail address or the password is wrong")]
    WrongCredentials,
    #[error("that is not your current password")]
    WrongPassword,
    #[error("that code is wrong, or has been used")]
    WrongCode,
    #[error("this account is disabled; ask the operator of this service")]
    Disabled,
    #[error("the sign-in took too long; start again")]
    Lapsed,
    #[error("this link has been used, or has expired")]
    DeadLink,
    #[error("your account has that mail address already")]
    SameEmail,
    #[error("that mail address belongs to another account")]
    EmailTaken,
    #[error("this service takes no new accounts")]
    RegistrationClosed,
    #[error("there were too many attempts; try again in {} min", wait.as_seconds().div_ceil(60))]
    Throttled { wait: Period },
    #[error("an account may have {0} keys; revoke one first")]
    TooManyKeys(usize),
    #[error("you are the only administrator; make someone else one first")]
    LastAdministrator,
    #[error("the webhook does not work: {0}")]
    Webhook(String),
    #[error("the account has no such thing")]
    NotFound,
    #[error(transparent)]
    Service(#[from] Error),
}

impl From<StoreError> for AccountError {
    fn from(error: StoreError) -> Self {
        Self::Service(error.into())
    }
}

impl From<getrandom::Error> for AccountError {
    fn from(error: getrandom::Error) -> Self {
        Self::Service(error.into())
    }
}
