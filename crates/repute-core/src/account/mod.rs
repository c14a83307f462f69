//! Accounts: who may do what, and how much their word weighs.

mod authenticator;
mod email;
mod key;
mod password;
mod pseudonym;
mod role;
mod sign_in;
mod site;
mod token;

use std::fmt;
use std::str::FromStr;

pub use self::authenticator::{Authenticator, AuthenticatorError, RecoveryCode};
pub use self::email::{Email, EmailError};
pub use self::key::{Key, KeyHash, PlainKey};
pub use self::password::{NewPassword, PasswordError, PasswordHash};
pub use self::pseudonym::Pseudonyms;
pub use self::role::{Feature, Role};
pub use self::sign_in::{Credentials, Link, Purpose, Registration, SignIn};
pub use self::site::{Site, SiteError, SiteLimits};
pub use self::token::{Token, TokenError, TokenHash};
use crate::{AccountId, Name, Timestamp};

crate::words! {
    /// How far an account's reports are trusted.
    pub enum Standing {
        /// All such accounts together carry bounded weight.
        New = "new",
        Established = "established",
        /// Each key is a witness of its own, so a fleet's servers confirm one another.
        Sensor = "sensor",
        /// Its reports are kept, and weigh nothing.
        Suspended = "suspended",
    }
}

impl Standing {
    /// Those that the operator can grant. A suspension lies over them, and is lifted again.
    pub const GRANTED: &[&str] = &[Self::New.word(), Self::Established.word(), Self::Sensor.word()];
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Account {
    pub id: AccountId,
    pub email: Email,
    pub terms: Terms,
    /// The reference of its data-processing agreement.
    pub agreement: Option<Name>,
    /// Whether some of its reports may still carry an earlier standing.
    pub reweighing: bool,
    pub created_at: Timestamp,
}

/// What the operator decides about an account.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Terms {
    pub role: Role,
    /// `None` leaves the standing to follow from the role; see [`Terms::standing`].
    pub granted_standing: Option<Standing>,
    /// Whether its record has made it established.
    pub earned: bool,
    pub suspended: bool,
    pub licences: Licences,
    pub self_registered: bool,
    pub administrator: bool,
    pub disabled: bool,
}

impl Terms {
    /// The terms of an account that the operator creates.
    pub fn new(role: Role) -> Self {
        Self {
            role,
            granted_standing: None,
            earned: false,
            suspended: false,
            licences: Licences::ONE,
            self_registered: false,
            administrator: false,
            disabled: false,
        }
    }

    pub fn standing(&self) -> Standing {
        if self.suspended {
            return Standing::Suspended;
        }
        self.granted_standing.unwrap_or(match self.role {
            Role::Honeypot => Standing::Sensor,
            Role::Free if self.self_registered && !self.earned => Standing::New,
            _ => Standing::Established,
        })
    }
}

/// How many licences an account holds. They multiply the quotas of the Business role.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Licences(u8);

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("the number of licences is a whole number from 1 to accounts.most_licences")]
pub struct LicencesError;

impl Licences {
    pub const ONE: Self = Self(1);

    pub fn get(self) -> u8 {
        self.0
    }
}

impl TryFrom<u8> for Licences {
    type Error = LicencesError;

    fn try_from(count: u8) -> Result<Self, LicencesError> {
        if count > 0 { Ok(Self(count)) } else { Err(LicencesError) }
    }
}

impl FromStr for Licences {
    type Err = LicencesError;

    fn from_str(text: &str) -> Result<Self, LicencesError> {
        text.trim().parse::<u8>().map_err(|_| LicencesError)?.try_into()
    }
}

impl fmt::Display for Licences {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn standing_follows_the_role_unless_the_operator_grants_one() {
        let registered = |role| Terms { self_registered: true, ..Terms::new(role) };
        assert_eq!(registered(Role::Free).standing(), Standing::New);
        assert_eq!(registered(Role::Contributor).standing(), Standing::Established);
        assert_eq!(Terms::new(Role::Free).standing(), Standing::Established);
        assert_eq!(Terms::new(Role::Honeypot).standing(), Standing::Sensor);

        let demoted = Terms { granted_standing: Some(Standing::New), ..Terms::new(Role::Honeypot) };
        assert_eq!(demoted.standing(), Standing::New);
    }

    #[test]
    fn an_account_has_at_least_one_licence() {
        assert_eq!(
            ["0", "1", "255", "256"].map(|n| n.parse::<Licences>().is_ok()),
            [false, true, true, false]
        );
    }
}
