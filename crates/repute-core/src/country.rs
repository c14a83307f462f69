//! A country, by its ISO 3166 code.

use std::fmt;
use std::str::FromStr;

use crate::text::Quoted;

/// Two capital letters. Any pair is taken, since geo databases use a few outside the standard.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Country([u8; 2]);

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{0} is not a two-letter country code")]
pub struct CountryError(Quoted);

impl Country {
    pub fn code(&self) -> &str {
        str::from_utf8(&self.0).unwrap_or_default()
    }

    /// In English. A country outside the standard goes by its code.
    pub fn name(&self) -> &str {
        let known = self.code().parse::<my_country::Country>().ok();
        known.and_then(|known| known.translation().en).unwrap_or(self.code())
    }
}

impl FromStr for Country {
    type Err = CountryError;

    fn from_str(text: &str) -> Result<Self, CountryError> {
        match <[u8; 2]>::try_from(text.trim().as_bytes()) {
            Ok(code) if code.iter().all(u8::is_ascii_alphabetic) => {
                Ok(Self(code.map(|letter| letter.to_ascii_uppercase())))
            }
            _ => Err(CountryError(Quoted::new(text))),
        }
    }
}

impl fmt::Display for Country {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.code())
    }
}

impl fmt::Debug for Country {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

crate::serde_as_text!(Country);

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_code_is_two_letters_in_any_case() {
        assert_eq!(" de".parse::<Country>().unwrap().code(), "DE");
        for text in ["", "D", "DEU", "D1", "é"] {
            assert!(text.parse::<Country>().is_err(), "{text}");
        }
    }
}
