//! The daily counters, counted in memory and merged into the database.
//!
//! On one node a quota is exact, and stays so over a clean restart. A crash forgets at most a
//! second's use, or about 1% of an account's limit.

mod merge;
mod share;

use foldhash::HashMap;
use parking_lot::Mutex;
use repute_core::Timestamp;
use repute_core::quota::{Allowance, Counter, Limit};
use tokio::sync::Notify;

use self::share::Waiter;
use crate::{Error, Result};

/// How many counters are remembered. One that is forgotten is read back at its next merge.
const MOST_COUNTERS: usize = 100_000;

/// A counter on one day.
type Slot = (Timestamp, Counter);

#[derive(Default)]
pub(crate) struct Counters {
    state: Mutex<State>,
    merge_now: Notify,
}

#[derive(Default)]
struct State {
    /// As the database last gave them.
    merged: HashMap<Slot, u64>,
    /// What this node has admitted since.
    unmerged: HashMap<Slot, u64>,
    waiting: Vec<Waiter>,
    /// Whether merges fail or hang, so that waiting for one is of no use.
    stalled: bool,
}

impl State {
    fn used(&self, slot: &Slot) -> u64 {
        self.merged.get(slot).unwrap_or(&0) + self.unmerged.get(slot).unwrap_or(&0)
    }

    /// Keeps today's accounts, and the callers that are closest to their limit.
    fn make_room(&mut self, today: Timestamp) {
        self.merged.retain(|(day, _), _| *day >= today);
        let mut counts = Vec::from_iter(self.merged.values().copied());
        if counts.len() > MOST_COUNTERS / 2 {
            let (_, &mut cut, _) =
                counts.select_nth_unstable_by(MOST_COUNTERS / 2, |a, b| b.cmp(a));
            self.merged.retain(|(_, counter), used| counter.is_an_accounts() || *used > cut);
        }
    }
}

impl Counters {
    pub(crate) fn allowance(&self, counter: Counter, limit: Limit, now: Timestamp) -> Allowance {
        Allowance::daily(limit, self.state.lock().used(&(now.day(), counter)), now)
    }

    /// Charges all of `cost`, or none of it.
    pub(crate) fn charge(
        &self,
        counter: Counter,
        cost: u64,
        limit: Limit,
        now: Timestamp,
    ) -> Result<Allowance> {
        self.charge_in(&mut self.state.lock(), counter, cost, limit, now)
    }

    fn charge_in(
        &self,
        state: &mut State,
        counter: Counter,
        cost: u64,
        limit: Limit,
        now: Timestamp,
    ) -> Result<Allowance> {
        let slot = (now.day(), counter);
        let used = state.used(&slot);
        if !limit.admits(used, cost) {
            return Err(Error::Exhausted(Allowance::daily(limit, used, now)));
        }

        // With more callers than memory and no database to take them, the newest go uncounted.
        if counter.is_an_accounts()
            || state.unmerged.len() < MOST_COUNTERS
            || state.unmerged.contains_key(&slot)
        {
            let unmerged = state.unmerged.entry(slot).or_default();
            *unmerged += cost;
            if counter.is_an_accounts()
                && matches!(limit, Limit::Of(most) if *unmerged >= most / 100)
            {
                self.merge_now.notify_one();
            }
        }
        Ok(Allowance::daily(limit, used + cost, now))
    }

    /// Takes in where counters stand in the database, now that it has this node's `sent`.
    pub(crate) fn learn(&self, day: Timestamp, sent: &[(Counter, u64)], totals: &[(Counter, u64)]) {
        let mut state = self.state.lock();
        for (counter, uses) in sent {
            let left = state.unmerged.remove(&(day, *counter)).unwrap_or(0).saturating_sub(*uses);
            if left > 0 {
                state.unmerged.insert((day, *counter), left);
            }
        }
        state.merged.extend(totals.iter().map(|(counter, used)| ((day, *counter), *used)));
        if state.merged.len() > MOST_COUNTERS {
            state.make_room(day);
        }
    }
}

#[cfg(test)]
mod tests {
    use repute_core::testing::time;
    use repute_core::{AccountId, Address};

    use super::*;

    const ACCOUNT: Counter = Counter::Checks(AccountId(1));

    fn caller(number: usize) -> Counter {
        Counter::Public(Address::from_bits(number as u128))
    }

    #[test]
    fn uses_during_a_merge_are_neither_lost_nor_doubled() {
        let (counters, now) = (Counters::default(), time("2026-06-01T12:00:00Z"));
        counters.charge(ACCOUNT, 5, Limit::Of(10), now).unwrap();
        counters.charge(ACCOUNT, 2, Limit::Of(10), now).unwrap();
        // The merge sent the first five, and another node had used one.
        counters.learn(now.day(), &[(ACCOUNT, 5)], &[(ACCOUNT, 6)]);

        assert!(counters.charge(ACCOUNT, 3, Limit::Of(10), now).is_err());
        assert_eq!(counters.charge(ACCOUNT, 2, Limit::Of(10), now).unwrap().used, 10);
    }

    #[test]
    fn a_flood_of_callers_pushes_out_neither_accounts_nor_heavy_callers() {
        let (counters, now) = (Counters::default(), time("2026-06-01T12:00:00Z"));
        counters.learn(now.day(), &[], &[(ACCOUNT, 1), (caller(0), 100)]);
        for number in 1..=MOST_COUNTERS + 10 {
            counters.charge(caller(number), 1, Limit::Of(100), now).unwrap();
            counters.learn(now.day(), &[], &[(caller(number), 1)]);
        }

        let state = counters.state.lock();
        assert!(state.merged.len() <= MOST_COUNTERS && state.unmerged.len() <= MOST_COUNTERS);
        assert_eq!([ACCOUNT, caller(0)].map(|counter| state.used(&(now.day(), counter))), [1, 100]);
    }
}
