//! What a receiver knows of a message when it checks SPF.

use std::fmt;
use std::str::FromStr;

use repute_core::Address;
use repute_core::text::Quoted;
use serde::Serialize;

use crate::Domain;

pub(super) struct Envelope {
    pub(super) ip: Address,
    pub(super) sender: Sender,
    pub(super) helo: Helo,
}

/// The address in `MAIL FROM`.
#[derive(Debug, Clone)]
pub(super) struct Sender {
    pub(super) local: String,
    pub(super) domain: String,
}

impl Sender {
    /// Without a local part, the sender is `postmaster`.
    pub(super) fn new(local: &str, domain: &str) -> Self {
        let local = if local.is_empty() { "postmaster" } else { local };
        Self { local: local.into(), domain: domain.into() }
    }
}

impl FromStr for Sender {
    type Err = String;

    /// Takes `ops@example.org`, `Ops <ops@example.org>` or a bare domain.
    fn from_str(text: &str) -> Result<Self, String> {
        let bracketed = text.strip_suffix('>').and_then(|text| text.rsplit_once('<'));
        let address = bracketed.map_or(text, |(_, address)| address);
        let (local, domain) = address.rsplit_once('@').unwrap_or(("", address));
        match domain.parse::<Domain>() {
            Ok(domain) if local.len() <= 255 && !local.contains(char::is_control) => {
                Ok(Self::new(local, domain.as_str()))
            }
            _ => Err(format!("{} is not a mail address", Quoted::new(text))),
        }
    }
}

impl fmt::Display for Sender {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}@{}", self.local, self.domain)
    }
}

repute_core::serde_as_text!(Sender);

/// Servers greet with all sorts of things, so this need not be a domain.
#[derive(Debug, Clone, Serialize)]
pub(super) struct Helo(pub(super) String);

impl FromStr for Helo {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        if text.len() <= 255 && text.bytes().all(|byte| byte.is_ascii_graphic()) {
            Ok(Self(text.into()))
        } else {
            Err(format!("{} is not a name that a server could greet with", Quoted::new(text)))
        }
    }
}
