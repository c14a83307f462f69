//! The second step of signing in: a code from an app (RFC 6238), or a recovery code.

use std::str::FromStr;

use sha2::{Digest, Sha256};
use totp_rs::{Builder, Secret};

use super::{Email, TokenHash};
use crate::Timestamp;
use crate::text::hex;

/// The secret that an account shares with its owner's app.
#[derive(Clone, PartialEq, Eq)]
pub struct Authenticator([u8; 20]);

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("the authenticator's secret is damaged; start again")]
pub struct AuthenticatorError;

impl Authenticator {
    pub fn from_entropy(entropy: [u8; 20]) -> Self {
        Self(entropy)
    }

    /// In base 32, as apps take it.
    pub fn expose(&self) -> String {
        Secret::new_stack(self.0).to_base32()
    }

    /// The 30-second step that a code belongs to, if it is this one or next to it.
    pub fn step_of(&self, code: &str, now: Timestamp) -> Option<u64> {
        let totp = self.builder().with_skew(1).build_noncompliant();
        totp.check(&code.replace(char::is_whitespace, ""), now.unix().cast_unsigned())
    }

    /// What an app reads from a QR code.
    pub fn url(&self, service: &str, email: &Email) -> Option<String> {
        // The label is split at its colon, so a port cannot have one.
        let named = self.builder().with_issuer(Some(service.replace(':', " ")));
        named.with_account_name(email.as_str()).build().ok()?.to_url().ok()
    }

    fn builder(&self) -> Builder {
        Builder::new().with_secret(Secret::new_stack(self.0))
    }
}

impl FromStr for Authenticator {
    type Err = AuthenticatorError;

    fn from_str(text: &str) -> Result<Self, AuthenticatorError> {
        let secret = Secret::try_from_base32(text).map_err(|_| AuthenticatorError)?;
        secret.as_bytes().try_into().map(Self).map_err(|_| AuthenticatorError)
    }
}

/// Stands in for the app, once.
pub struct RecoveryCode(String);

impl RecoveryCode {
    /// Five groups of four digits, with 80 bits between them.
    pub fn from_entropy(entropy: [u8; 10]) -> Self {
        Self(Vec::from_iter(entropy.chunks(2).map(hex)).join("-"))
    }

    pub fn expose(&self) -> &str {
        &self.0
    }

    /// Case, spaces and dashes do not matter.
    pub fn hash_of(typed: &str) -> TokenHash {
        let digits = typed.replace(|c: char| !c.is_alphanumeric(), "").to_lowercase();
        TokenHash(Sha256::digest(digits).into())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_code_of_the_standard_holds_for_one_step_each_way() {
        let authenticator = Authenticator::from_entropy(*b"12345678901234567890");
        let step_at = |seconds| authenticator.step_of("081 804", Timestamp::from_unix(seconds));
        let steps = [-60, -30, 0, 30, 60].map(|offset| step_at(1_111_111_109 + offset));
        let step = Some(37_037_036);
        assert_eq!(steps, [None, step, step, step, None]);
    }

    #[test]
    fn a_secret_is_read_back_only_whole() {
        let authenticator = Authenticator::from_entropy([7; 20]);
        assert!(authenticator.expose().parse() == Ok(authenticator));
        assert!("A4DQOBYH".parse::<Authenticator>().is_err());
    }
}
