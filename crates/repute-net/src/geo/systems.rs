//! What a file assigns to each autonomous system, added up when the file is loaded.

use foldhash::HashMap;
use repute_core::{Address, Network};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct System<'a> {
    /// The provider name of its widest prefix.
    pub name: Option<&'a str>,
    pub size: SystemSize,
}

/// A file does not tell how ranges are announced, so prefixes are the fewest that cover them.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct SystemSize {
    pub ipv4_prefixes: u32,
    pub ipv4_addresses: u64,
    pub ipv6_prefixes: u32,
    pub ipv6_addresses: u128,
}

/// By AS number: the widest prefix, and the size.
#[derive(Default)]
pub(super) struct Systems(HashMap<u32, (Network, SystemSize)>);

impl Systems {
    /// Takes consecutive ranges of one family, each with its AS number, in order.
    pub(super) fn add(&mut self, ranges: impl Iterator<Item = (Address, Address, Option<u32>)>) {
        let mut ranges = ranges.peekable();
        while let Some((first, mut last, asn)) = ranges.next() {
            let Some(asn) = asn else { continue };
            while let Some((_, further, _)) = ranges.next_if(|(.., next)| *next == Some(asn)) {
                last = further;
            }
            for prefix in Network::spanning(first, last) {
                let (widest, size) = self.0.entry(asn).or_insert((prefix, SystemSize::default()));
                *widest = std::cmp::min_by_key(*widest, prefix, |prefix| prefix.prefix_len());
                size.add(prefix);
            }
        }
    }

    pub(super) fn get(&self, asn: u32) -> Option<(Network, SystemSize)> {
        self.0.get(&asn).copied()
    }
}

impl SystemSize {
    fn add(&mut self, prefix: Network) {
        if prefix.is_ipv4() {
            self.ipv4_prefixes += 1;
            self.ipv4_addresses += 1 << prefix.host_bits();
        } else {
            let addresses = 2u128.saturating_pow(prefix.host_bits().into());
            self.ipv6_prefixes += 1;
            self.ipv6_addresses = self.ipv6_addresses.saturating_add(addresses);
        }
    }
}
