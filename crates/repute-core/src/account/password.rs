//! Passwords. They must be long; rules of composition would only make them worse.

use std::str::FromStr;

/// A password that someone has chosen, exactly as typed.
pub struct NewPassword(String);

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum PasswordError {
    #[error("use at least {} characters", NewPassword::LEAST_CHARACTERS)]
    Short,
    #[error("use at most {} characters", NewPassword::MOST_CHARACTERS)]
    Long,
    #[error("use more than a few characters over and over")]
    Monotonous,
}

impl NewPassword {
    pub const LEAST_CHARACTERS: usize = 12;
    const MOST_CHARACTERS: usize = 256;

    pub fn expose(&self) -> &str {
        &self.0
    }
}

impl FromStr for NewPassword {
    type Err = PasswordError;

    fn from_str(text: &str) -> Result<Self, PasswordError> {
        match text.chars().count() {
            ..Self::LEAST_CHARACTERS => Err(PasswordError::Short),
            length if length > Self::MOST_CHARACTERS => Err(PasswordError::Long),
            _ if std::collections::BTreeSet::from_iter(text.chars()).len() < 4 => {
                Err(PasswordError::Monotonous)
            }
            _ => Ok(Self(text.into())),
        }
    }
}

/// Argon2id, as a PHC string.
#[derive(Clone, PartialEq, Eq)]
pub struct PasswordHash(pub String);

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn length_is_counted_in_characters_and_spaces_are_kept() {
        let read = |text: &str| text.parse().map(|password: NewPassword| password.0);
        assert_eq!(read(" ten words  "), Ok(" ten words  ".into()));
        assert_eq!(read("äöüßäöüßäöü"), Err(PasswordError::Short));
        assert_eq!(read(&"abcd".repeat(65)), Err(PasswordError::Long));
        assert_eq!(read(&"ab".repeat(10)), Err(PasswordError::Monotonous));
    }
}
