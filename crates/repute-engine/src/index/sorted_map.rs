//! An ordered map by address that wastes almost no memory.
//!
//! A `BTreeMap` or a `HashMap` stands up to half empty, and a `HashMap` briefly triples when it
//! grows. Here entries sit in small sorted pages that are allocated to fit.

use std::collections::BTreeMap;

use repute_core::Address;

const PAGE: usize = 128;
const GROWTH: usize = 8;

pub(super) struct SortedMap<V> {
    /// Each page is filed under the lowest address that it may hold. One is always under the
    /// lowest of all.
    pages: BTreeMap<Address, Vec<(Address, V)>>,
}

impl<V> Default for SortedMap<V> {
    fn default() -> Self {
        Self { pages: BTreeMap::from([(Address::MIN, Vec::new())]) }
    }
}

impl<V> SortedMap<V> {
    pub(super) fn get(&self, address: Address) -> Option<&V> {
        let (_, page) = self.pages.range(..=address).next_back()?;
        page.get(find(page, address).ok()?).map(|(_, value)| value)
    }

    /// Sets or removes the value of an address.
    pub(super) fn set(&mut self, address: Address, value: Option<V>) {
        let Some((&floor, page)) = self.pages.range_mut(..=address).next_back() else { return };
        let position = find(page, address).inspect(|position| drop(page.remove(*position)));
        if let Some(value) = value {
            if page.len() == page.capacity() {
                page.reserve_exact(GROWTH);
            }
            page.insert(position.unwrap_or_else(|gap| gap), (address, value));
        }

        if page.len() >= PAGE {
            let upper = page.split_off(PAGE / 2);
            *page = Vec::from_iter(page.drain(..));
            self.pages.extend(upper.first().map(|(first, _)| *first).zip(Some(upper)));
        } else if page.is_empty() && floor != Address::MIN {
            self.pages.remove(&floor);
        }
    }

    pub(super) fn starting_at(&self, first: Address) -> impl Iterator<Item = &(Address, V)> {
        let floor =
            self.pages.range(..=first).next_back().map_or(Address::MIN, |(floor, _)| *floor);
        self.pages
            .range(floor..)
            .flat_map(|(_, page)| page)
            .skip_while(move |(address, _)| *address < first)
    }
}

fn find<V>(page: &[(Address, V)], address: Address) -> Result<usize, usize> {
    page.binary_search_by_key(&address, |(held, _)| *held)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use repute_core::testing::seeded;

    use super::*;

    proptest! {
        #![proptest_config(seeded(24))]

        #[test]
        fn agrees_with_a_btree_map(
            steps in prop::collection::vec((0..1_500u128, any::<Option<u8>>()), 0..3_000),
            emptied in 0..1_500u128,
        ) {
            let (mut map, mut twin) = (SortedMap::default(), BTreeMap::new());
            for (key, value) in steps.into_iter().chain((emptied..emptied + 400).map(|key| (key, None))) {
                map.set(Address::from_bits(key), value);
                match value {
                    Some(value) => twin.insert(Address::from_bits(key), value),
                    None => twin.remove(&Address::from_bits(key)),
                };
            }

            for address in (0..1_500).map(Address::from_bits) {
                prop_assert_eq!(map.get(address), twin.get(&address));
            }
            for first in (0..1_500).step_by(97).map(Address::from_bits) {
                prop_assert!(map.starting_at(first).map(|(k, v)| (k, v)).eq(twin.range(first..)));
            }
        }
    }
}
