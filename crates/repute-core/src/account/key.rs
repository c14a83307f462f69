//! API keys. Only a key's hash is stored, and neither form ever prints.

use std::fmt;

use sha2::{Digest, Sha256};

use crate::policy::Policy;
use crate::{AccountId, KeyId, Name, Timestamp};

/// What is known about a key once it has been handed out.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Key {
    pub id: KeyId,
    pub account: AccountId,
    pub name: Name,
    pub hash: KeyHash,
    /// The key's first characters, by which its owner can recognise it.
    pub hint: String,
    pub created_at: Timestamp,
    /// Exact to a minute.
    pub last_used_at: Option<Timestamp>,
    pub revoked_at: Option<Timestamp>,
    pub policy: Policy,
}

impl Key {
    pub fn is_valid(&self) -> bool {
        self.revoked_at.is_none()
    }
}

/// Prints as `web-1 (repute1a2b3c…)`.
impl fmt::Display for Key {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} ({}…)", self.name, self.hint)
    }
}

/// A key as its owner sends it: letters and digits only, since clients in the field refuse others.
pub struct PlainKey(String);

impl PlainKey {
    const PREFIX: &str = "repute";
    const HINT_LENGTH: usize = 12;

    /// Makes a key of 54 characters.
    pub fn from_entropy(entropy: [u8; 24]) -> Self {
        Self(format!("{}{}", Self::PREFIX, crate::text::hex(&entropy)))
    }

    /// Whether a text looks like one of our keys.
    pub fn could_be(presented: &str) -> bool {
        presented.trim().starts_with(Self::PREFIX)
    }

    pub fn hash(&self) -> KeyHash {
        KeyHash::of(&self.0)
    }

    pub fn hint(&self) -> &str {
        crate::text::cut(&self.0, Self::HINT_LENGTH)
    }

    pub fn expose(&self) -> &str {
        &self.0
    }
}

/// A key's SHA-256. Keys are random, so a fast hash without salt is enough.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct KeyHash(pub [u8; 32]);

impl KeyHash {
    pub fn of(presented: &str) -> Self {
        Self(Sha256::digest(presented.trim()).into())
    }
}

impl fmt::Debug for PlainKey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("PlainKey(…)")
    }
}

impl fmt::Debug for KeyHash {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("KeyHash(…)")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_key_fits_the_settings_form_of_clients_in_the_field() {
        let key = PlainKey::from_entropy([0xa7; 24]);
        assert!((32..=64).contains(&key.expose().len()));
        assert!(key.expose().bytes().all(|byte| byte.is_ascii_alphanumeric()));
        assert_eq!(key.hint(), "reputea7a7a7");
        assert_eq!(KeyHash::of(&format!("{}\n", key.expose())), key.hash());
    }

    #[test]
    fn a_key_never_prints() {
        let key = PlainKey::from_entropy([0xa7; 24]);
        assert_eq!(format!("{key:?} {:?}", key.hash()), "PlainKey(…) KeyHash(…)");
    }
}
