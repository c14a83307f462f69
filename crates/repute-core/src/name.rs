//! What a person calls a key, a source or a protected range.

use std::fmt;
use std::str::FromStr;

use crate::text::Quoted;

/// One line of 1 to 64 characters.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Name(String);

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{0} cannot be a name: use one line of 1 to {most} characters", most = Name::MOST_CHARACTERS)]
pub struct NameError(Quoted);

impl Name {
    pub const MOST_CHARACTERS: usize = 64;

    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl Default for Name {
    fn default() -> Self {
        Self("default".into())
    }
}

impl FromStr for Name {
    type Err = NameError;

    fn from_str(text: &str) -> Result<Self, NameError> {
        let name = text.trim();
        let fits = (1..=Self::MOST_CHARACTERS).contains(&name.chars().count());
        if fits && !name.chars().any(char::is_control) {
            Ok(Self(name.into()))
        } else {
            Err(NameError(Quoted::new(text)))
        }
    }
}

impl fmt::Display for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.0)
    }
}

crate::serde_as_text!(Name);

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_is_one_short_line() {
        assert_eq!(" Zürich edge ".parse::<Name>().unwrap().as_str(), "Zürich edge");
        for text in ["", " ", "a\nb", "a\0", &"x".repeat(65)] {
            assert!(text.parse::<Name>().is_err(), "{text:?}");
        }
    }
}
