//! Which addresses can be an attacker on the public internet.
//!
//! The documentation ranges count as public, so that examples and test labs need no bypass
//! switch and accuse nobody.

use std::fmt;
use std::sync::LazyLock;

use crate::{Address, Network, RangeMap};

const SPECIAL_PURPOSE: &[(&str, &str)] = &[
    ("0.0.0.0/8", "unspecified"),
    ("10.0.0.0/8", "private"),
    ("100.64.0.0/10", "carrier-grade NAT"),
    ("127.0.0.0/8", "loopback"),
    ("169.254.0.0/16", "link-local"),
    ("172.16.0.0/12", "private"),
    ("192.0.0.0/24", "reserved"),
    ("192.168.0.0/16", "private"),
    ("198.18.0.0/15", "benchmarking"),
    ("224.0.0.0/3", "reserved"),
    ("224.0.0.0/4", "multicast"),
    // Only 2000::/3 is global unicast; these three are the rest.
    ("::/3", "reserved"),
    ("4000::/2", "reserved"),
    ("8000::/1", "reserved"),
    ("::1", "loopback"),
    ("2001:2::/48", "benchmarking"),
    ("2001:10::/28", "reserved"),
    ("2001:20::/28", "reserved"),
    ("fc00::/7", "private"),
    ("fe80::/10", "link-local"),
    ("ff00::/8", "multicast"),
];

static SPECIAL: LazyLock<RangeMap<&str>> = LazyLock::new(|| {
    SPECIAL_PURPOSE.iter().filter_map(|(range, kind)| Some((range.parse().ok()?, *kind))).collect()
});

/// An address that is routed on the public internet, and so can be reported.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct PublicAddress(Address);

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{address} is not routed on the public internet ({kind} range)")]
pub struct NotRoutable {
    pub address: Address,
    pub kind: &'static str,
}

impl PublicAddress {
    pub fn get(self) -> Address {
        self.0
    }
}

impl TryFrom<Address> for PublicAddress {
    type Error = NotRoutable;

    fn try_from(address: Address) -> Result<Self, NotRoutable> {
        match SPECIAL.covering(address).last() {
            Some((_, kind)) => Err(NotRoutable { address, kind }),
            None => Ok(Self(address)),
        }
    }
}

impl fmt::Display for PublicAddress {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl Address {
    pub fn is_routable(self) -> bool {
        !SPECIAL.covers(self)
    }
}

impl Network {
    /// The range without its special-purpose parts; nothing if it has no others.
    pub fn routable_parts(self) -> Vec<Self> {
        SPECIAL.cut_out_of(self)
    }
}

/// Whether the host of a URL is a loopback address or its name.
pub fn is_this_machine(host: &str) -> bool {
    let host = host.trim_matches(['[', ']']);
    host == "localhost" || host.parse().is_ok_and(|ip: std::net::IpAddr| ip.is_loopback())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{address, network};

    #[test]
    fn every_range_of_the_table_is_read() {
        assert_eq!(SPECIAL.iter().count(), SPECIAL_PURPOSE.len());
    }

    #[test]
    fn special_addresses_are_refused_by_kind() {
        for (text, kind) in [
            ("10.1.2.3", "private"),
            ("::ffff:192.168.0.1", "private"),
            ("100.64.0.1", "carrier-grade NAT"),
            ("127.0.0.1", "loopback"),
            ("::1", "loopback"),
            ("239.1.1.1", "multicast"),
            ("255.255.255.255", "reserved"),
            ("fd00::1", "private"),
            ("64:ff9b::cb00:7107", "reserved"),
        ] {
            assert_eq!(PublicAddress::try_from(address(text)).unwrap_err().kind, kind, "{text}");
        }
    }

    #[test]
    fn documentation_ranges_count_as_public() {
        for text in ["192.0.2.1", "198.51.100.1", "203.0.113.1", "2001:db8::1"] {
            assert!(address(text).is_routable(), "{text}");
        }
    }

    #[test]
    fn a_range_loses_only_its_special_parts() {
        assert_eq!(network("224.0.0.0/3").routable_parts(), []);
        assert_eq!(network("192.0.0.0/23").routable_parts(), [network("192.0.1.0/24")]);
        assert_eq!(network("2001:db8::/32").routable_parts(), [network("2001:db8::/32")]);
    }
}
