//! A CIDR range in canonical form, and the arithmetic that exports need.

use std::cmp::Ordering;
use std::fmt;
use std::net::IpAddr;
use std::ops::RangeInclusive;
use std::str::FromStr;

use crate::text::Quoted;
use crate::{Address, AddressError};
use ipnet::{IpNet, Ipv4Subnets, Ipv6Subnets};

/// A CIDR range without host bits. A single address is a range of one, and prints bare.
///
/// Ranges sort by their first address, wider before narrower, so a range precedes all it holds.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Network(IpNet);

crate::words! {
    pub enum Family {
        Ipv4 = "ipv4",
        Ipv6 = "ipv6",
    }
}

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum NetworkError {
    #[error(transparent)]
    Address(#[from] AddressError),
    #[error("{0} has no valid prefix length (0 to 32 for IPv4, 0 to 128 for IPv6)")]
    PrefixLength(Quoted),
}

impl Network {
    /// The range of `prefix_len` bits, counted in the address's own family, that holds `address`.
    pub fn new(address: Address, prefix_len: u8) -> Option<Self> {
        IpNet::new(address.ip(), prefix_len).ok().map(|net| Self(net.trunc()))
    }

    /// The fewest ranges that cover `first..=last`; none if the families differ or it is reversed.
    pub fn spanning(first: Address, last: Address) -> Vec<Self> {
        match (first.ip(), last.ip()) {
            (IpAddr::V4(first), IpAddr::V4(last)) => {
                Ipv4Subnets::new(first, last, 0).map(|net| Self(net.into())).collect()
            }
            (IpAddr::V6(first), IpAddr::V6(last)) => {
                Ipv6Subnets::new(first, last, 0).map(|net| Self(net.into())).collect()
            }
            _ => Vec::new(),
        }
    }

    /// The /24 or the /48 of an address, which one holder often has whole.
    pub fn around(address: Address) -> Self {
        Self::new(address, if address.is_ipv4() { 24 } else { 48 }).unwrap_or(address.into())
    }

    pub fn first(self) -> Address {
        self.0.network().into()
    }

    pub fn last(self) -> Address {
        self.0.broadcast().into()
    }

    pub fn addresses(self) -> RangeInclusive<Address> {
        self.first()..=self.last()
    }

    pub fn prefix_len(self) -> u8 {
        self.0.prefix_len()
    }

    /// The range holds two to this power of addresses.
    pub fn host_bits(self) -> u8 {
        self.0.max_prefix_len() - self.0.prefix_len()
    }

    /// Wider than a /8 or a /16, which no one holder has.
    pub fn is_vast(self) -> bool {
        self.prefix_len() < if self.is_ipv4() { 8 } else { 16 }
    }

    pub fn is_ipv4(self) -> bool {
        matches!(self.0, IpNet::V4(_))
    }

    pub fn family(self) -> Family {
        if self.is_ipv4() { Family::Ipv4 } else { Family::Ipv6 }
    }

    /// The address, if the range holds just one.
    pub fn single(self) -> Option<Address> {
        (self.host_bits() == 0).then(|| self.first())
    }

    pub fn contains(self, other: impl Into<Self>) -> bool {
        self.0.contains(&other.into().0)
    }

    /// What is left of this range once `holes` are cut out, as the fewest ranges, in order.
    pub fn without(self, holes: &[Self]) -> Vec<Self> {
        if holes.iter().any(|hole| hole.contains(self)) {
            return Vec::new();
        }
        let inside: Vec<Self> = holes.iter().copied().filter(|hole| self.contains(*hole)).collect();
        if inside.is_empty() {
            return vec![self];
        }
        let halves = self.0.subnets(self.prefix_len() + 1).into_iter().flatten();
        halves.flat_map(|half| Self(half).without(&inside)).collect()
    }

    pub(crate) fn net(self) -> IpNet {
        self.0
    }

    pub(crate) fn from_net(net: IpNet) -> Self {
        Self(net.trunc())
    }
}

impl From<Address> for Network {
    fn from(address: Address) -> Self {
        Self(address.ip().into())
    }
}

impl FromStr for Network {
    type Err = NetworkError;

    /// Reads an address or a CIDR range. Host bits are dropped.
    fn from_str(text: &str) -> Result<Self, NetworkError> {
        let text = text.trim();
        let Some((base, length)) = text.split_once('/') else {
            return Ok(text.parse::<Address>()?.into());
        };
        let address: Address = base.parse()?;
        let mapping_bits = if address.is_ipv4() && base.contains(':') { 96 } else { 0 };
        length
            .parse::<u8>()
            .ok()
            .and_then(|length| Self::new(address, length.checked_sub(mapping_bits)?))
            .ok_or_else(|| NetworkError::PrefixLength(Quoted::new(text)))
    }
}

impl Ord for Network {
    fn cmp(&self, other: &Self) -> Ordering {
        self.first().cmp(&other.first()).then(other.host_bits().cmp(&self.host_bits()))
    }
}

impl PartialOrd for Network {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl fmt::Display for Network {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.host_bits() == 0 { self.0.addr().fmt(f) } else { self.0.fmt(f) }
    }
}

impl fmt::Debug for Network {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

crate::serde_as_text!(Network);

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::testing::{address, network, seeded, small_network};

    #[test]
    fn ranges_are_made_canonical() {
        assert_eq!(network("198.51.100.77/24").to_string(), "198.51.100.0/24");
        assert_eq!(network("::ffff:198.51.100.0/120").to_string(), "198.51.100.0/24");
        assert_eq!(network("198.51.100.7/32").to_string(), "198.51.100.7");
        assert_eq!(network("2001:DB8::1/32").to_string(), "2001:db8::/32");
    }

    #[test]
    fn impossible_prefix_lengths_are_refused() {
        for text in ["192.0.2.0/33", "192.0.2.0/", "2001:db8::/129", "::ffff:192.0.2.0/24"] {
            assert!(
                matches!(text.parse::<Network>(), Err(NetworkError::PrefixLength(_))),
                "{text}"
            );
        }
    }

    #[test]
    fn one_address_cut_out_of_a_slash_24_leaves_eight_ranges() {
        assert_eq!(network("198.51.100.0/24").without(&[network("198.51.100.7")]).len(), 8);
    }

    #[test]
    fn a_span_becomes_the_fewest_ranges() {
        let ranges = Network::spanning(address("192.0.2.1"), address("192.0.2.7"));
        assert_eq!(ranges, ["192.0.2.1", "192.0.2.2/31", "192.0.2.4/30"].map(network));
        assert_eq!(Network::spanning(address("192.0.2.1"), address("2001:db8::1")), []);
    }

    proptest! {
        #![proptest_config(seeded(256))]

        #[test]
        fn cutting_keeps_exactly_the_addresses_outside_the_holes(
            range in small_network(),
            holes in prop::collection::vec(small_network(), 0..5),
        ) {
            let left = range.without(&holes);
            for host in 0..=255 {
                let host = address(&format!("192.0.2.{host}"));
                let kept = range.contains(host) && !holes.iter().any(|hole| hole.contains(host));
                let holders = left.iter().filter(|part| part.contains(host)).count();
                prop_assert_eq!(holders, usize::from(kept));
            }
        }

        #[test]
        fn whatever_parses_prints_as_itself(text in r"[0-9a-f:./ ]{0,24}|\PC{0,12}") {
            if let Ok(range) = text.parse::<Network>() {
                prop_assert_eq!(range.to_string().parse(), Ok(range));
            }
        }
    }
}
