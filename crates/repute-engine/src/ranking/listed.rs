//! What is listed in one range, found by binary searches.

use repute_core::Network;
use repute_core::score::BLOCKING_THRESHOLD;
use repute_core::watch::{Listed, Listing};

use super::{Ranking, Shelf};

impl Ranking {
    pub(crate) fn listing_of(&self, range: Network) -> Listing {
        let entries = self.worst_first(BLOCKING_THRESHOLD).flat_map(|(score, shelf)| {
            let singles = shelf.addresses_in(range).map(Network::from);
            shelf.ranges_touching(range).chain(singles).map(move |ip| Listed { ip, score })
        });
        Listing::of(range, entries)
    }
}

impl Shelf {
    fn ranges_touching(&self, range: Network) -> impl Iterator<Item = Network> {
        let around = (0..range.prefix_len())
            .filter_map(move |length| Network::new(range.first(), length))
            .filter(|wider| self.ranges.binary_search_by_key(wider, |entry| entry.range).is_ok());
        let start = self.ranges.partition_point(|entry| entry.range < range);
        let later = self.ranges.iter().skip(start).map(|entry| entry.range);
        around.chain(later.take_while(move |inner| range.contains(*inner)))
    }
}
