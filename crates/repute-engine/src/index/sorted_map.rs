//! An ordered map that wastes almost no memory.
//!
//! A `BTreeMap` or a `HashMap` stands up to half empty, and a `HashMap` briefly triples when it
//! grows. Here entries sit in small sorted pages that are allocated to fit.

use std::collections::BTreeMap;

const PAGE: usize = 128;
const GROWTH: usize = 8;

/// `K::default()` must be the lowest key.
pub(super) struct SortedMap<K, V> {
    /// Each page is filed under the lowest key that it may hold. One is always under the lowest
    /// of all.
    pages: BTreeMap<K, Page<K, V>>,
}

/// Keys lie apart from values, so that a search touches few cache lines and nothing is padded.
struct Page<K, V> {
    keys: Vec<K>,
    values: Vec<V>,
}

impl<K: Copy + Ord + Default, V> Default for SortedMap<K, V> {
    fn default() -> Self {
        let page = Page { keys: Vec::new(), values: Vec::new() };
        Self { pages: BTreeMap::from([(K::default(), page)]) }
    }
}

impl<K: Copy + Ord + Default, V> SortedMap<K, V> {
    pub(super) fn get(&self, key: K) -> Option<&V> {
        let (_, page) = self.pages.range(..=key).next_back()?;
        // Each step of a binary search would wait for memory; reading straight on waits once.
        let position = page.keys.iter().filter(|held| **held < key).count();
        page.values.get(position).filter(|_| page.keys.get(position) == Some(&key))
    }

    /// Sets or removes the value of a key.
    pub(super) fn set(&mut self, key: K, value: Option<V>) {
        let Some((&floor, page)) = self.pages.range_mut(..=key).next_back() else { return };
        page.set(key, value);
        if page.keys.len() >= PAGE {
            let upper = page.split();
            self.pages.extend(upper.keys.first().copied().zip(Some(upper)));
        } else if page.keys.is_empty() && floor != K::default() {
            self.pages.remove(&floor);
        }
    }

    pub(super) fn starting_at(&self, first: K) -> impl Iterator<Item = (K, &V)> {
        let floor = self.pages.range(..=first).next_back().map_or(first, |(floor, _)| *floor);
        self.pages
            .range(floor..)
            .flat_map(|(_, page)| page.keys.iter().copied().zip(&page.values))
            .skip_while(move |(key, _)| *key < first)
    }
}

impl<K: Ord, V> Page<K, V> {
    fn set(&mut self, key: K, value: Option<V>) {
        let position = self.keys.binary_search(&key);
        if let Ok(position) = position {
            self.keys.remove(position);
            self.values.remove(position);
        }
        let Some(value) = value else { return };
        if self.keys.len() == self.keys.capacity() {
            self.keys.reserve_exact(GROWTH);
            self.values.reserve_exact(GROWTH);
        }
        let (Ok(position) | Err(position)) = position;
        self.keys.insert(position, key);
        self.values.insert(position, value);
    }

    /// Keeps the lower half. Both are allocated anew, since shrinking in place frees nothing.
    fn split(&mut self) -> Self {
        let upper =
            Self { keys: self.keys.split_off(PAGE / 2), values: self.values.split_off(PAGE / 2) };
        *self =
            Self { keys: self.keys.drain(..).collect(), values: self.values.drain(..).collect() };
        upper
    }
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
            steps in prop::collection::vec((0..2_500u32, any::<Option<u8>>()), 0..5_000),
            emptied in 0..2_500u32,
        ) {
            let (mut map, mut twin) = (SortedMap::default(), BTreeMap::new());
            for (key, value) in steps.into_iter().chain((emptied..emptied + 900).map(|key| (key, None))) {
                map.set(key, value);
                match value {
                    Some(value) => twin.insert(key, value),
                    None => twin.remove(&key),
                };
            }

            for key in 0..2_500 {
                prop_assert_eq!(map.get(key), twin.get(&key));
            }
            for first in (0..2_500).step_by(97) {
                prop_assert!(map.starting_at(first).eq(twin.range(first..).map(|(k, v)| (*k, v))));
            }
        }
    }
}
