//! A set of bans, with the steps that led to it.

use std::collections::VecDeque;
use std::fmt;
use std::str::FromStr;
use std::sync::Arc;

use itertools::{EitherOrBoth, Itertools};
use repute_core::{Address, Network, Timestamp};
use xxhash_rust::xxh3::Xxh3Default;

const MOST_STEPS: usize = 4_096;
/// In all steps together. Beyond it, starting again costs a client little more.
const MOST_TOGGLED: usize = 50_000;

/// A hash of a set's entries. It means the same on every node and after any restart.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Cursor(u128);

#[derive(Debug, thiserror::Error)]
#[error("a cursor is 32 hexadecimal digits, as an earlier answer gave them")]
pub struct CursorError;

impl Cursor {
    fn of(entries: &[Network]) -> Self {
        let mut hash = Xxh3Default::new();
        for range in entries {
            hash.update(&range.first().to_bytes());
            hash.update(&[range.prefix_len()]);
        }
        Self(hash.digest128())
    }
}

impl fmt::Display for Cursor {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:032x}", self.0)
    }
}

impl FromStr for Cursor {
    type Err = CursorError;

    fn from_str(text: &str) -> Result<Self, CursorError> {
        let bits = u128::from_str_radix(text, 16).ok().filter(|_| text.len() == 32);
        bits.map(Self).ok_or(CursorError)
    }
}

/// What one policy bans at one moment. It never changes, so any number of answers share it.
pub struct Bans {
    entries: Arc<[Network]>,
    truncated: bool,
    cursor: Cursor,
    /// Oldest first.
    steps: VecDeque<Arc<Step>>,
}

struct Step {
    from: Cursor,
    at: Timestamp,
    /// What came or went.
    toggled: Vec<Network>,
}

/// Both in address order.
#[derive(Debug, Default, PartialEq, Eq)]
pub struct Changes {
    pub added: Vec<Network>,
    pub removed: Vec<Network>,
}

impl Bans {
    /// Takes entries in order, each once.
    pub(super) fn new(entries: Vec<Network>, truncated: bool) -> Self {
        Self {
            cursor: Cursor::of(&entries),
            entries: entries.into(),
            truncated,
            steps: VecDeque::new(),
        }
    }

    /// This set as the successor of `earlier`.
    pub(super) fn after(self, earlier: &Self, now: Timestamp) -> Self {
        let mut steps = earlier.steps.clone();
        if self.cursor == earlier.cursor {
            return Self { steps, entries: Arc::clone(&earlier.entries), ..self };
        }
        let both = earlier.entries.iter().merge_join_by(self.entries.iter(), |a, b| a.cmp(b));
        let toggled =
            both.filter(|it| !it.is_both()).map(EitherOrBoth::into_left).copied().collect();
        steps.push_back(Arc::new(Step { from: earlier.cursor, at: now, toggled }));

        let mut total: usize = steps.iter().map(|step| step.toggled.len()).sum();
        while total > MOST_TOGGLED || steps.len() > MOST_STEPS {
            total -= steps.pop_front().map_or(total, |oldest| oldest.toggled.len());
        }
        Self { steps, ..self }
    }

    /// In address order. No range overlaps another, but a single address may lie in a range.
    pub fn entries(&self) -> impl Iterator<Item = Network> + Send + use<> {
        let entries = Arc::clone(&self.entries);
        (0..).map_while(move |position| entries.get(position).copied())
    }

    /// Whether the policy's limit left out some of the mildest.
    pub fn is_truncated(&self) -> bool {
        self.truncated
    }

    pub fn cursor(&self) -> Cursor {
        self.cursor
    }

    /// How many ranges it keeps in memory.
    pub(super) fn weight(&self) -> usize {
        self.entries.len() + self.steps.iter().map(|step| step.toggled.len()).sum::<usize>()
    }

    pub(super) fn has(&self, range: Network) -> bool {
        self.entries.binary_search(&range).is_ok()
    }

    pub(super) fn covering(&self, address: Address) -> Vec<Network> {
        let around = (0..=128).map_while(|length| Network::new(address, length));
        around.filter(|range| self.has(*range)).collect()
    }

    /// The exact difference from the set at `cursor`, if the steps reach back to it.
    pub(super) fn changes_since(&self, cursor: Cursor) -> Option<Changes> {
        if cursor == self.cursor {
            return Some(Changes::default());
        }
        let first = self.steps.iter().rposition(|step| step.from == cursor)?;
        let toggled = self.steps.range(first..).flat_map(|step| &step.toggled).copied().sorted();
        let changed = toggled.dedup_with_count().filter(|(times, _)| times % 2 == 1);
        Some(self.sort_out(changed.map(|(_, range)| range)))
    }

    /// What came or went from `moment` on, in steps of at most `largest` ranges.
    pub(super) fn toggled_since(
        &self,
        moment: Timestamp,
        largest: usize,
    ) -> impl Iterator<Item = Network> {
        let recent = self.steps.iter().rev().take_while(move |step| step.at >= moment);
        recent
            .filter(move |step| step.toggled.len() <= largest)
            .flat_map(|step| &step.toggled)
            .copied()
    }

    /// Tells these ranges apart by whether they are banned now.
    pub(super) fn sort_out(&self, ranges: impl Iterator<Item = Network>) -> Changes {
        let (added, removed) = ranges.sorted().dedup().partition(|range| self.has(*range));
        Changes { added, removed }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use repute_core::testing::{seeded, small_network};

    use super::*;

    fn numbered(numbers: std::ops::Range<usize>) -> Bans {
        Bans::new(numbers.map(|number| Address::from_bits(number as u128).into()).collect(), false)
    }

    #[test]
    fn steps_beyond_the_bound_are_forgotten() {
        let (first, now) = (numbered(0..1), Timestamp::EPOCH);
        let second = numbered(0..3).after(&first, now);
        let third = numbered(0..MOST_TOGGLED + 2).after(&second, now);
        assert_eq!(third.changes_since(second.cursor).unwrap().added.len(), MOST_TOGGLED - 1);
        assert_eq!(third.changes_since(first.cursor), None);
    }

    proptest! {
        #![proptest_config(seeded(128))]

        #[test]
        fn changes_are_the_difference_of_two_sets(sets in prop::collection::vec(prop::collection::btree_set(small_network(), 0..4), 1..10)) {
            let bans = |set: &std::collections::BTreeSet<_>| Bans::new(set.iter().copied().collect(), false);
            let latest = sets.iter().map(bans).reduce(|earlier, next| next.after(&earlier, Timestamp::EPOCH)).unwrap();
            let last = sets.last().unwrap();
            for set in &sets {
                let expected = Changes { added: Vec::from_iter(last - set), removed: Vec::from_iter(set - last) };
                prop_assert_eq!(latest.changes_since(bans(set).cursor), Some(expected));
            }
        }
    }
}
