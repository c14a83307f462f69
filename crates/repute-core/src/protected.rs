//! Ranges that are never listed, because blocking them would hurt bystanders.
//!
//! Cloud and VPN ranges do not belong here: real attackers rent them.

use std::sync::LazyLock;

use crate::{Address, Name, Network, RangeMap};

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct ProtectedRange {
    pub range: Network,
    /// Why it is protected. Checks and reports repeat this.
    pub reason: Name,
}

/// As their operators published them in August 2026.
const BUILT_IN: &[(&str, &str)] = &[
    (
        "Public DNS resolver",
        "8.8.8.8 8.8.4.4 2001:4860:4860::8888 1.1.1.1 1.0.0.1 2606:4700:4700::1111 9.9.9.10 \
         149.112.112.10 2620:fe::10 94.140.14.140 94.140.14.141 2a10:50c0::1:ff 76.76.2.0 \
         76.76.10.0 2606:1a40:: 86.54.11.100 86.54.11.200 2a13:1001::86:54:11:100 193.17.47.1 \
         185.43.135.1 2001:148f:ffff::1 149.112.121.10 149.112.122.10 2620:10a:80bb::10 \
         223.5.5.5 223.6.6.6 2400:3200::1 77.88.8.8 77.88.8.1 2a02:6b8::feed:ff 9.9.9.9 \
         149.112.112.112 2620:fe::fe 1.1.1.2 1.0.0.2 2606:4700:4700::1112 208.67.222.222 \
         208.67.220.220 2620:119:35::35 185.228.168.9 185.228.169.9 2a0d:2a00:1::2 86.54.11.1 \
         86.54.11.201 2a13:1001::86:54:11:1",
    ),
    (
        "Cloudflare",
        "103.21.244.0/22 103.22.200.0/22 103.31.4.0/22 104.16.0.0/13 104.24.0.0/14 \
         108.162.192.0/18 131.0.72.0/22 141.101.64.0/18 162.158.0.0/15 172.64.0.0/13 \
         173.245.48.0/20 188.114.96.0/20 190.93.240.0/20 197.234.240.0/22 198.41.128.0/17 \
         2400:cb00::/32 2405:8100::/32 2405:b500::/32 2606:4700::/32 2803:f800::/32 \
         2a06:98c0::/29 2c0f:f248::/32",
    ),
    (
        "Fastly",
        "23.235.32.0/20 43.249.72.0/22 103.244.50.0/24 103.245.222.0/23 103.245.224.0/24 \
         104.156.80.0/20 140.248.64.0/18 140.248.128.0/17 146.75.0.0/17 151.101.0.0/16 \
         157.52.64.0/18 167.82.0.0/17 167.82.128.0/20 167.82.160.0/20 167.82.224.0/20 \
         172.111.64.0/18 185.31.16.0/22 199.27.72.0/21 199.232.0.0/16 2a04:4e40::/32 \
         2a04:4e42::/32",
    ),
    ("Googlebot", "66.249.64.0/20 192.178.4.0/22 2001:4860:4801::/56"),
];

static CDNS: LazyLock<RangeMap<&str>> = LazyLock::new(|| {
    let cdns = BUILT_IN.iter().filter(|(name, _)| ["Cloudflare", "Fastly"].contains(name));
    cdns.flat_map(|(name, ranges)| {
        ranges.split_whitespace().filter_map(|range| Some((range.parse().ok()?, *name)))
    })
    .collect()
});

/// The content delivery network that passes requests on from this address, protected or not.
pub fn cdn_at(address: Address) -> Option<&'static str> {
    CDNS.covering(address).next().map(|(_, name)| *name)
}

/// What a new installation protects. The operator can remove any of it.
pub fn built_in() -> impl Iterator<Item = ProtectedRange> {
    BUILT_IN.iter().flat_map(|(reason, ranges)| {
        ranges.split_whitespace().filter_map(|range| {
            Some(ProtectedRange { range: range.parse().ok()?, reason: reason.parse().ok()? })
        })
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_built_in_range_is_read() {
        let written = BUILT_IN.iter().flat_map(|(_, ranges)| ranges.split_whitespace());
        assert_eq!(built_in().count(), written.count());
    }
}
