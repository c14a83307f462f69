//! An address space cut into consecutive ranges, each with a value.

const BLOCK: usize = 32;

/// A search waits mostly for memory. So it goes through the few `marks`, which stay in the cache,
/// and then reads one block of starts straight through.
#[derive(Default)]
pub(super) struct Ranges<K, V> {
    /// The first start of each block.
    marks: Vec<K>,
    starts: Vec<K>,
    values: Vec<V>,
}

impl<K: Copy + Ord, V: Copy + Default + Eq> Ranges<K, V> {
    /// Gives `value` to everything from `start` on. Starts must not descend.
    pub(super) fn set_from(&mut self, start: K, value: V) {
        if self.starts.last() == Some(&start) {
            self.starts.pop();
            self.values.pop();
            self.marks.truncate(self.starts.len().div_ceil(BLOCK));
        }
        if self.values.last().copied().unwrap_or_default() != value {
            self.marks.extend(self.starts.len().is_multiple_of(BLOCK).then_some(start));
            self.starts.push(start);
            self.values.push(value);
        }
    }

    /// The value at `key`, and the next key whose value is another.
    pub(super) fn get(&self, key: K) -> (V, Option<K>) {
        let number = self.marks.partition_point(|mark| *mark <= key).saturating_sub(1);
        let block = self.starts.chunks(BLOCK).nth(number).unwrap_or_default();
        let next = number * BLOCK + block.iter().filter(|start| **start <= key).count();
        let value = next.checked_sub(1).and_then(|index| self.values.get(index));
        (value.copied().unwrap_or_default(), self.starts.get(next).copied())
    }

    /// Each range's start, the start of the next, and its value.
    pub(super) fn iter(&self) -> impl Iterator<Item = (K, Option<K>, V)> {
        let nexts = self.starts.iter().skip(1).copied().map(Some).chain([None]);
        let ranges = self.starts.iter().zip(nexts).zip(&self.values);
        ranges.map(|((start, next), value)| (*start, next, *value))
    }

    pub(super) fn shrink_to_fit(&mut self) {
        self.starts.shrink_to_fit();
        self.values.shrink_to_fit();
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use repute_core::testing::seeded;

    use super::*;

    proptest! {
        #![proptest_config(seeded(32))]

        #[test]
        fn agrees_with_a_value_for_each_key(mut steps in prop::collection::vec((0..500usize, 0..3u8), 0..400)) {
            steps.sort_by_key(|(start, _)| *start);
            let (mut ranges, mut twin) = (Ranges::default(), [0; 500]);
            for (start, value) in steps {
                ranges.set_from(start, value);
                twin[start..].fill(value);
            }
            for (key, value) in twin.into_iter().enumerate() {
                prop_assert_eq!(ranges.get(key), (value, (key..500).find(|next| twin[*next] != value)));
            }
        }
    }
}
