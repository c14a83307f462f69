//! Spaces out one account's messages to one recipient, so that a form cannot flood anyone.

use serde::{Deserialize, Serialize};

use crate::{Period, Timestamp};

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Backoff {
    /// How many messages go without a wait.
    pub after: usize,
    /// The waits before those that follow. The last one repeats.
    pub waits: Vec<Period>,
}

impl Backoff {
    /// Earlier messages count for this long.
    pub const MEMORY: Period = Period::hours(3);

    /// When the next message may go, after `count` of which the last was at `last`.
    pub fn next_at(&self, count: usize, last: Timestamp) -> Timestamp {
        let wait = count
            .checked_sub(self.after)
            .and_then(|step| self.waits.get(step).or(self.waits.last()));
        wait.map_or(Timestamp::EPOCH, |wait| last.plus(*wait))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn waits_begin_late_grow_and_stay() {
        let backoff = Backoff { after: 2, waits: vec![Period::seconds(10), Period::seconds(30)] };
        let next = |count| backoff.next_at(count, Timestamp::from_unix(100)).unix();
        assert_eq!([1, 2, 3, 9].map(next), [0, 110, 130, 130]);
    }
}
