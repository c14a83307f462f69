//! An address space cut into consecutive ranges, each with a value.

/// Starts lie apart from values so that a search touches as few cache lines as it can.
#[derive(Default)]
pub(super) struct Ranges<K, V> {
    starts: Vec<K>,
    values: Vec<V>,
}

impl<K: Copy + Ord, V: Copy + Default + Eq> Ranges<K, V> {
    /// Gives `value` to everything from `start` on. Starts must not descend.
    pub(super) fn set_from(&mut self, start: K, value: V) {
        if self.starts.last() == Some(&start) {
            self.starts.pop();
            self.values.pop();
        }
        if self.values.last().copied().unwrap_or_default() != value {
            self.starts.push(start);
            self.values.push(value);
        }
    }

    /// The value at `key`, and the next key whose value is another.
    pub(super) fn get(&self, key: K) -> (V, Option<K>) {
        let next = self.starts.partition_point(|start| *start <= key);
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
