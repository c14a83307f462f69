//! Values by CIDR range, found by the addresses that the ranges hold.

use std::fmt;

use ipnet::IpNet;
use prefix_trie::joint::JointPrefixMap;

use crate::Network;

pub struct RangeMap<T>(JointPrefixMap<IpNet, T>);

impl<T> RangeMap<T> {
    pub fn insert(&mut self, range: Network, value: T) {
        self.0.insert(range.net(), value);
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The ranges that hold all of `inner`, widest first.
    pub fn covering(&self, inner: impl Into<Network>) -> impl Iterator<Item = (Network, &T)> {
        self.0.cover(&inner.into().net()).map(entry)
    }

    pub fn covers(&self, inner: impl Into<Network>) -> bool {
        self.covering(inner).next().is_some()
    }

    /// The ranges that share an address with `range`. One that equals it comes twice.
    pub fn overlapping(&self, range: Network) -> impl Iterator<Item = (Network, &T)> {
        self.covering(range).chain(self.0.children(&range.net()).map(entry))
    }

    pub fn iter(&self) -> impl Iterator<Item = (Network, &T)> {
        self.0.iter().map(entry)
    }

    /// What is left of `range` once every range of this map is cut out of it.
    pub fn cut_out_of(&self, range: Network) -> Vec<Network> {
        if self.covers(range) {
            return Vec::new();
        }
        let holes: Vec<_> = self.0.children(&range.net()).map(|found| entry(found).0).collect();
        range.without(&holes)
    }
}

fn entry<T>((net, value): (IpNet, T)) -> (Network, T) {
    (Network::from_net(net), value)
}

impl<T: fmt::Debug> fmt::Debug for RangeMap<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_map().entries(self.iter()).finish()
    }
}

impl<T> Default for RangeMap<T> {
    fn default() -> Self {
        Self(JointPrefixMap::new())
    }
}

impl<T> FromIterator<(Network, T)> for RangeMap<T> {
    fn from_iter<I: IntoIterator<Item = (Network, T)>>(entries: I) -> Self {
        let mut map = Self::default();
        for (range, value) in entries {
            map.insert(range, value);
        }
        map
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use proptest::prelude::*;

    use super::*;
    use crate::testing::{seeded, small_network};

    proptest! {
        #![proptest_config(seeded(256))]

        #[test]
        fn agrees_with_a_search_of_every_range(
            ranges in prop::collection::btree_set(small_network(), 0..12),
            probe in small_network(),
        ) {
            let map: RangeMap<()> = ranges.iter().map(|range| (*range, ())).collect();
            let ranges = Vec::from_iter(ranges);

            let found: Vec<_> = map.covering(probe).map(|(range, _)| range).collect();
            let expected: Vec<_> = ranges.iter().copied().filter(|r| r.contains(probe)).collect();
            prop_assert_eq!(found, expected);
            let touching = ranges.iter().copied().filter(|r| r.contains(probe) || probe.contains(*r));
            let found = BTreeSet::from_iter(map.overlapping(probe).map(|(range, _)| range));
            prop_assert_eq!(found, BTreeSet::from_iter(touching));
            prop_assert_eq!(map.cut_out_of(probe), probe.without(&ranges));
        }
    }
}
