//! What lets a person into the website: credentials, sessions and mailed links.

use super::{Authenticator, Email, PasswordHash, Role, Token};
use crate::{AccountId, Address, LinkId, Period, PublicUrl, SessionId, Timestamp};

#[derive(Clone, PartialEq, Eq)]
pub struct Credentials {
    pub password: PasswordHash,
    pub authenticator: Option<Authenticator>,
}

/// One browser that is signed in.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct SignIn {
    pub id: SessionId,
    pub account: AccountId,
    pub address: Address,
    pub created_at: Timestamp,
}

crate::words! {
    /// Who may make an account on the website.
    pub enum Registration {
        Open = "open",
        Invitation = "invitation",
        Closed = "closed",
    }
}

crate::words! {
    pub enum Purpose {
        Registration = "registration",
        Invitation = "invitation",
        /// Sets the password of an account that exists.
        Reset = "reset",
    }
}

impl Registration {
    pub fn honours(self, purpose: Purpose) -> bool {
        match purpose {
            Purpose::Registration => self == Self::Open,
            Purpose::Invitation => self != Self::Closed,
            Purpose::Reset => true,
        }
    }
}

/// Lets whoever reads a mailbox choose a password, once. An account begins only then, so nobody
/// can prepare one in another's name.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Link {
    pub id: LinkId,
    pub purpose: Purpose,
    pub email: Email,
    /// Of the account that it makes.
    pub role: Role,
    pub expires_at: Timestamp,
}

impl Link {
    pub const PATH: &str = "/password";
    /// For a link that the operator hands over, and which may wait for a weekend.
    pub const OPERATORS_LIFETIME: Period = Period::days(7);

    /// The token is in the query, which is never logged.
    pub fn url(service: &PublicUrl, token: Token) -> String {
        format!("{service}{}?token={}", Self::PATH, token.expose())
    }
}
