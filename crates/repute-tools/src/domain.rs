//! Domains as people paste them.

use std::fmt;
use std::str::FromStr;

use hickory_proto::rr::Name;
use repute_core::text::Quoted;
use repute_core::{Address, AddressError};

/// A DNS name in lower-case ASCII, without its final dot. Labels may hold underscores.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Domain(String);

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum DomainError {
    #[error("{0} is not a domain name")]
    Malformed(Quoted),
    #[error("{0} is an address, and a domain name is needed")]
    IsAddress(Quoted),
    #[error(transparent)]
    Address(AddressError),
}

impl Domain {
    /// Takes a name exactly as it stands in a record. [`FromStr`] is for what people type.
    pub fn exact(text: &str) -> Option<Self> {
        let text = text.strip_suffix('.').unwrap_or(text);
        let is_label = |label: &str| {
            (1..=63).contains(&label.len())
                && label.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_".contains(&byte))
        };
        (text.len() <= 253 && text.split('.').all(is_label))
            .then(|| Self(text.to_ascii_lowercase()))
    }

    /// `None` for the root, and for a name with bytes that no host name has.
    pub fn from_name(name: &Name) -> Option<Self> {
        let labels = name
            .iter()
            .map(|label| str::from_utf8(label).ok().filter(|label| !label.contains('.')));
        Self::exact(&labels.collect::<Option<Vec<_>>>()?.join("."))
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }

    pub fn to_name(&self) -> Name {
        Name::from_labels(self.0.split('.').map(str::as_bytes)).unwrap_or_default()
    }

    /// The name with `labels` before it, such as `_dmarc`; `None` if that is too long.
    pub fn child(&self, labels: &str) -> Option<Self> {
        Self::exact(&format!("{labels}.{self}"))
    }

    /// `None` for a top-level domain.
    pub fn parent(&self) -> Option<Self> {
        self.0.split_once('.').map(|(_, parent)| Self(parent.into()))
    }

    /// Whether this is `ancestor` or a name under it.
    pub fn is_within(&self, ancestor: &Self) -> bool {
        self.0.strip_suffix(&ancestor.0).is_some_and(|rest| rest.is_empty() || rest.ends_with('.'))
    }
}

impl FromStr for Domain {
    type Err = DomainError;

    fn from_str(text: &str) -> Result<Self, DomainError> {
        match text.parse()? {
            Target::Domain(domain) => Ok(domain),
            Target::Address(_) => Err(DomainError::IsAddress(Quoted::new(text))),
        }
    }
}

/// An address or a domain.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Target {
    Address(Address),
    Domain(Domain),
}

impl FromStr for Target {
    type Err = DomainError;

    /// Takes any case, a final dot, Unicode, a whole URL or a mail address.
    fn from_str(text: &str) -> Result<Self, DomainError> {
        let malformed = || DomainError::Malformed(Quoted::new(text));
        let host = match text.parse::<Address>() {
            Ok(address) => return Ok(Self::Address(address)),
            Err(error @ AddressError::Range(_)) => return Err(DomainError::Address(error)),
            Err(_) => host_in(text),
        };
        match host.parse::<Address>() {
            Ok(address) => return Ok(Self::Address(address)),
            Err(error @ AddressError::LeadingZeros(_)) => return Err(DomainError::Address(error)),
            Err(_) => {}
        }
        let domain = idna::domain_to_ascii(host)
            .ok()
            .and_then(|ascii| Domain::exact(&ascii))
            .ok_or_else(malformed)?;
        // No top-level domain is a number, so this is a mistyped address.
        let ends_in_number = domain
            .0
            .rsplit('.')
            .next()
            .is_some_and(|label| label.bytes().all(|byte| byte.is_ascii_digit()));
        if ends_in_number { Err(malformed()) } else { Ok(Self::Domain(domain)) }
    }
}

fn host_in(text: &str) -> &str {
    let text = text.trim().trim_end_matches('>');
    let after_scheme = text.split_once("://").map_or(text, |(_, rest)| rest);
    let authority = after_scheme.split(['/', '?', '#']).next().unwrap_or_default();
    let host = authority.rsplit('@').next().unwrap_or_default();
    match host.strip_prefix('[').and_then(|rest| rest.split_once(']')) {
        Some((ipv6, _)) => ipv6,
        None => host
            .split_once(':')
            .filter(|(_, port)| port.parse::<u16>().is_ok())
            .map_or(host, |(host, _)| host),
    }
}

impl fmt::Display for Domain {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.0)
    }
}

impl fmt::Display for Target {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Address(address) => address.fmt(f),
            Self::Domain(domain) => domain.fmt(f),
        }
    }
}

repute_core::serde_as_text!(Domain);
repute_core::serde_as_text!(Target);

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use repute_core::testing::{address, seeded};

    use super::*;

    #[test]
    fn a_domain_is_found_in_whatever_was_pasted() {
        for pasted in [
            " Example.ORG. ",
            "https://me:pw@example.org:8443/a?b=c@d#e",
            "example.org/path",
            "mailto:ops@example.org",
            "Ops <ops@Example.org>",
        ] {
            assert_eq!(pasted.parse::<Domain>().unwrap().as_str(), "example.org", "{pasted}");
        }
        assert_eq!(
            "_dmarc.Bücher.example".parse::<Domain>().unwrap().as_str(),
            "_dmarc.xn--bcher-kva.example"
        );
        assert_eq!("http://[2001:db8::1]:80/".parse(), Ok(Target::Address(address("2001:db8::1"))));
    }

    #[test]
    fn what_is_no_domain_is_refused() {
        let too_long = format!("{}.org", "a".repeat(64));
        for text in [
            "",
            ".",
            "a..b",
            "a b.org",
            "192.0.2.1",
            "192.0.2.256",
            "192.0.2.01",
            "192.0.2.0/24",
            "a\0.org",
            &too_long,
        ] {
            assert!(text.parse::<Domain>().is_err(), "{text}");
        }
    }

    #[test]
    fn one_name_is_within_another_only_at_a_label_boundary() {
        let within = |name: &str| {
            Domain::exact(name).unwrap().is_within(&Domain::exact("bot.example").unwrap())
        };
        assert_eq!(
            ["bot.example", "a.bot.example", "robot.example"].map(within),
            [true, true, false]
        );
    }

    proptest! {
        #![proptest_config(seeded(512))]

        #[test]
        fn whatever_is_read_survives_the_wire(text in r"[a-zA-Z0-9._@:/\[\]-]{0,40}|(?s).{0,12}") {
            if let Ok(domain) = text.parse::<Domain>() {
                prop_assert_eq!(Domain::from_name(&domain.to_name()), Some(domain));
            }
        }
    }
}
