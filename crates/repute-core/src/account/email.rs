//! The mail address that names an account.

use std::fmt;
use std::str::FromStr;

use crate::text::Quoted;

/// A mail address in lower case, free of anything that could start a header or a second address.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Email(String);

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{0} is not a mail address")]
pub struct EmailError(Quoted);

impl Email {
    /// The page at which an account's owner confirms a new one.
    pub const CONFIRMATION_PATH: &str = "/dashboard/account/email";
    const MOST_BYTES: usize = 254;

    /// The account that a first start creates.
    pub fn operator() -> Self {
        Self("operator@localhost".into())
    }

    /// Without a `+tag`, by which one mailbox has endless addresses.
    pub fn mailbox(&self) -> String {
        let (local, domain) = self.0.split_once('@').unwrap_or_default();
        format!("{}@{domain}", local.split('+').next().unwrap_or(local))
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl FromStr for Email {
    type Err = EmailError;

    fn from_str(text: &str) -> Result<Self, EmailError> {
        let address = text.trim().to_lowercase();
        let dotted = |part: &str, symbols: &str| {
            let allowed = |c: char| c.is_alphanumeric() || symbols.contains(c);
            part.split('.').all(|label| !label.is_empty() && label.chars().all(allowed))
        };
        let valid = address.split_once('@').is_some_and(|(local, domain)| {
            dotted(local, "!#$%&'*+-/=?^_`{|}~") && dotted(domain, "-")
        });
        if valid && address.len() <= Self::MOST_BYTES {
            Ok(Self(address))
        } else {
            Err(EmailError(Quoted::new(text)))
        }
    }
}

impl fmt::Display for Email {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.0)
    }
}

crate::serde_as_text!(Email);

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn case_and_outer_space_do_not_matter() {
        assert_eq!(
            " Ops+Edge@Example.ORG ".parse::<Email>().unwrap().as_str(),
            "ops+edge@example.org"
        );
    }

    #[test]
    fn anything_but_one_plain_address_is_refused() {
        for text in
            ["", "ops", "@example.org", "ops@", "a@b@c", "a b@c", "a@b\nBcc: c", "a@b,c", "a..b@c"]
        {
            assert!(text.parse::<Email>().is_err(), "{text}");
        }
    }
}
