//! An IP address in its one canonical form.
//!
//! Every entrance parses into [`Address`], so `::ffff:203.0.113.7` and `203.0.113.7` are one
//! record everywhere, and everything printed comes from the parsed number.

use std::fmt;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr};
use std::str::FromStr;

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::text::{self, Quoted};

/// An IPv4 or IPv6 address. IPv4 is held in its IPv4-mapped form, so it sorts before all
/// routable IPv6.
///
/// Two halves rather than one `u128`, whose alignment would pad every index entry.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Address {
    high: u64,
    low: u64,
}

/// Why a text is no address. The message is a clause to put after the name of the input.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum AddressError {
    #[error("the address is empty")]
    Empty,
    #[error("{0} has leading zeros, which could be decimal or octal; write it without them")]
    LeadingZeros(Quoted),
    #[error("{0} is a range, and a single address is needed")]
    Range(Quoted),
    #[error("{0} is not an IPv4 or IPv6 address")]
    Malformed(Quoted),
}

impl Address {
    pub const MIN: Self = Self::from_bits(0);
    pub const MAX: Self = Self::from_bits(u128::MAX);

    pub const fn from_bits(bits: u128) -> Self {
        Self { high: (bits >> 64) as u64, low: bits as u64 }
    }

    pub const fn to_bits(self) -> u128 {
        (self.high as u128) << 64 | self.low as u128
    }

    /// The sixteen bytes under which the address is stored. They sort as addresses do.
    pub const fn to_bytes(self) -> [u8; 16] {
        self.to_bits().to_be_bytes()
    }

    pub const fn from_bytes(bytes: [u8; 16]) -> Self {
        Self::from_bits(u128::from_be_bytes(bytes))
    }

    pub fn ip(self) -> IpAddr {
        Ipv6Addr::from_bits(self.to_bits()).to_canonical()
    }

    pub fn is_ipv4(self) -> bool {
        self.ip().is_ipv4()
    }

    /// The address that follows in sort order.
    pub fn next(self) -> Option<Self> {
        self.to_bits().checked_add(1).map(Self::from_bits)
    }

    /// What one subscriber controls: an IPv4 address, or the first address of an IPv6 /64.
    pub fn subscriber(self) -> Self {
        if self.is_ipv4() { self } else { Self { high: self.high, low: 0 } }
    }
}

impl From<IpAddr> for Address {
    fn from(ip: IpAddr) -> Self {
        match ip {
            IpAddr::V4(ip) => ip.into(),
            IpAddr::V6(ip) => ip.into(),
        }
    }
}

impl From<Ipv4Addr> for Address {
    fn from(ip: Ipv4Addr) -> Self {
        ip.to_ipv6_mapped().into()
    }
}

impl From<Ipv6Addr> for Address {
    fn from(ip: Ipv6Addr) -> Self {
        Self::from_bits(ip.to_bits())
    }
}

impl FromStr for Address {
    type Err = AddressError;

    fn from_str(text: &str) -> Result<Self, AddressError> {
        let text = text.trim();
        text.parse::<IpAddr>().map(Self::from).map_err(|_| diagnose(text))
    }
}

fn diagnose(text: &str) -> AddressError {
    if text.is_empty() {
        AddressError::Empty
    } else if has_leading_zeros(text) {
        AddressError::LeadingZeros(Quoted::new(text))
    } else if text.parse::<ipnet::IpNet>().is_ok() {
        AddressError::Range(Quoted::new(text))
    } else {
        AddressError::Malformed(Quoted::new(text))
    }
}

fn has_leading_zeros(text: &str) -> bool {
    let dotted = text.rsplit(':').next().unwrap_or(text);
    let octets = || dotted.split('.');
    octets().count() == 4
        && octets().all(|octet| !octet.is_empty() && octet.bytes().all(|b| b.is_ascii_digit()))
        && octets().any(|octet| octet.len() > 1 && octet.starts_with('0'))
}

impl fmt::Display for Address {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.ip().fmt(f)
    }
}

impl fmt::Debug for Address {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// Text in JSON, sixteen bytes in stored records.
impl Serialize for Address {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if serializer.is_human_readable() {
            self.ip().serialize(serializer)
        } else {
            self.to_bytes().serialize(serializer)
        }
    }
}

impl<'de> Deserialize<'de> for Address {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        if deserializer.is_human_readable() {
            text::deserialize_parsed(deserializer)
        } else {
            Deserialize::deserialize(deserializer).map(Self::from_bytes)
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::testing::{address, seeded};

    #[test]
    fn spellings_of_one_address_are_one_record() {
        for text in [" 203.0.113.7\n", "::ffff:203.0.113.7", "::FFFF:cb00:7107"] {
            assert_eq!(address(text).to_string(), "203.0.113.7");
        }
        assert_eq!(address("2001:0DB8:0:0::1").to_string(), "2001:db8::1");
    }

    #[test]
    fn refusals_name_their_cause() {
        let error = |text: &str| text.parse::<Address>().unwrap_err();
        assert_eq!(error("  "), AddressError::Empty);
        assert!(matches!(error("203.0.113.040"), AddressError::LeadingZeros(_)));
        assert!(matches!(error("::ffff:203.0.113.040"), AddressError::LeadingZeros(_)));
        assert!(matches!(error("203.0.113.0/24"), AddressError::Range(_)));
        for text in ["203.0.113", "203.0.113.256", "0xcb007107", "3405803783", "fe80::1%eth0"] {
            assert!(matches!(error(text), AddressError::Malformed(_)), "{text}");
        }
    }

    #[test]
    fn an_ipv6_subscriber_is_a_slash_64() {
        assert_eq!(address("2001:db8:1:2:3:4:5:6").subscriber(), address("2001:db8:1:2::"));
        assert_eq!(address("203.0.113.7").subscriber(), address("203.0.113.7"));
    }

    proptest! {
        #![proptest_config(seeded(512))]

        #[test]
        fn text_and_bytes_round_trip_and_keep_the_order(a: IpAddr, b: IpAddr) {
            let (a, b) = (Address::from(a), Address::from(b));
            prop_assert_eq!(a.to_string().parse(), Ok(a));
            prop_assert_eq!(Address::from_bytes(a.to_bytes()), a);
            prop_assert_eq!(a.cmp(&b), a.to_bytes().cmp(&b.to_bytes()));
        }
    }
}
