//! Bounds how far several nodes can overrun an account's checks.
//!
//! A node admits up to 2% of the limit by itself. Further checks wait for a merge, which decides
//! them while it has the counter's row locked. The node that merged last knows the true count, and
//! each other one is at most its share ahead.

use std::time::Duration;

use foldhash::HashMap;
use repute_core::Timestamp;
use repute_core::quota::{Allowance, Counter, Limit};
use tokio::sync::oneshot;
use tokio::time::timeout;

use super::{Counters, Slot, State};
use crate::{Error, Result};

const SHARES: u64 = 50;

/// A check matters more than the bound. After this, none waits until a merge has succeeded.
const PATIENCE: Duration = Duration::from_secs(1);

pub(super) struct Waiter {
    slot: Slot,
    cost: u64,
    limit: Limit,
    reply: oneshot::Sender<Result<Allowance>>,
}

impl Counters {
    /// Charges a counter that other nodes charge too.
    pub(crate) async fn charge_shared(
        &self,
        counter: Counter,
        cost: u64,
        limit: Limit,
        now: Timestamp,
    ) -> Result<Allowance> {
        let slot = (now.day(), counter);
        let mut decision = {
            let mut state = self.state.lock();
            if !state.is_beyond_share(&slot, cost, limit) {
                return self.charge_in(&mut state, counter, cost, limit, now);
            }
            let (reply, decision) = oneshot::channel();
            state.waiting.push(Waiter { slot, cost, limit, reply });
            decision
        };
        self.merge_now.notify_one();
        if let Ok(Ok(outcome)) = Box::pin(timeout(PATIENCE, &mut decision)).await {
            return outcome;
        }

        let mut state = self.state.lock();
        decision.try_recv().unwrap_or_else(|_| {
            state.set_stalled(true);
            self.charge_in(&mut state, counter, cost, limit, now)
        })
    }
}

impl State {
    fn is_beyond_share(&self, slot: &Slot, cost: u64, limit: Limit) -> bool {
        matches!(limit, Limit::Of(most) if self.unmerged.get(slot).unwrap_or(&0) + cost > most / SHARES)
            && limit.admits(self.used(slot), cost)
            && !self.stalled
    }

    pub(super) fn set_stalled(&mut self, stalled: bool) {
        self.stalled = stalled;
        if stalled {
            self.waiting.clear();
        }
    }

    /// What a merge has to send: the unmerged uses, and none where checks only wait.
    pub(super) fn due(&self, is_meant: fn(Counter) -> bool) -> HashMap<Slot, u64> {
        let waiting = self.waiting.iter().map(|waiter| (waiter.slot, 0));
        let unmerged = self.unmerged.iter().map(|(slot, uses)| (*slot, *uses));
        waiting.chain(unmerged).filter(|((_, counter), _)| is_meant(*counter)).collect()
    }

    /// Answers those who wait for these `totals`, which include `sent`. Returns what it granted.
    pub(super) fn decide(
        &mut self,
        day: Timestamp,
        sent: &[(Counter, u64)],
        totals: &[(Counter, u64)],
    ) -> Vec<(Counter, u64)> {
        let mut granted = HashMap::<Counter, u64>::default();
        for waiter in std::mem::take(&mut self.waiting) {
            let Waiter { slot, cost, limit, .. } = waiter;
            let find = |counts: &[(Counter, u64)]| {
                counts.iter().find(|(counter, _)| (day, *counter) == slot).map(|(_, count)| *count)
            };
            let (Some(total), Some(sent)) = (find(totals), find(sent)) else {
                self.waiting.push(waiter);
                continue;
            };
            let used = total - sent + self.unmerged.get(&slot).unwrap_or(&0);
            if !limit.admits(used, cost) {
                let _ =
                    waiter.reply.send(Err(Error::Exhausted(Allowance::daily(limit, used, day))));
            } else if waiter.reply.send(Ok(Allowance::daily(limit, used + cost, day))).is_ok() {
                *self.unmerged.entry(slot).or_default() += cost;
                *granted.entry(slot.1).or_default() += cost;
            }
        }
        granted.into_iter().collect()
    }
}

#[cfg(test)]
mod tests {
    use std::pin::Pin;
    use std::task::{Context, Poll, Waker};

    use proptest::prelude::*;
    use repute_core::AccountId;
    use repute_core::testing::seeded;

    use super::*;

    const ACCOUNT: Counter = Counter::Checks(AccountId(1));
    const DAY: Timestamp = Timestamp::EPOCH;
    const LIMIT: u64 = 500;

    type Call<'a> = Pin<Box<dyn Future<Output = Result<Allowance>> + 'a>>;

    fn poll(call: &mut Call) -> Poll<Result<Allowance>> {
        call.as_mut().poll(&mut Context::from_waker(Waker::noop()))
    }

    fn merge(node: &Counters, stored: &mut u64) {
        let Some(uses) = node.state.lock().due(|_| true).remove(&(DAY, ACCOUNT)) else { return };
        *stored += uses;
        let sent = [(ACCOUNT, uses)];
        let granted = node.state.lock().decide(DAY, &sent, &[(ACCOUNT, *stored)]);
        *stored += granted.iter().map(|(_, uses)| uses).sum::<u64>();
        node.learn(DAY, &[&sent[..], &granted].concat(), &[(ACCOUNT, *stored)]);
    }

    #[tokio::test]
    async fn a_check_goes_on_without_a_merge_and_is_counted_once() {
        let node = Counters::default();
        let charge = || node.charge_shared(ACCOUNT, 100, Limit::Of(LIMIT), DAY);
        assert_eq!(charge().await.unwrap().used, 100);
        assert!(poll(&mut (Box::pin(charge()) as Call)).is_ready(), "only the first one waits");

        let mut stored = 0;
        merge(&node, &mut stored);
        assert_eq!(stored, 200);
    }

    proptest! {
        #![proptest_config(seeded(128))]

        /// A cost of 0 stands for a merge.
        #[test]
        fn each_further_node_overruns_by_two_percent_at_most(
            count in 1..5usize,
            events in prop::collection::vec((0..12usize, prop::sample::select(&[0, 0, 1, 4, 5, 10, 60][..])), 0..400),
        ) {
            let runtime = tokio::runtime::Builder::new_current_thread().enable_time().build().unwrap();
            let _context = runtime.enter();
            let nodes = Vec::from_iter((0..count).map(|_| Counters::default()));
            let (mut calls, mut stored, mut admitted) = (Vec::<(u64, Call)>::new(), 0, 0);

            for (node, cost) in events.into_iter().chain((0..count).map(|node| (node, 0))) {
                let node = &nodes[node % count];
                match cost {
                    0 => merge(node, &mut stored),
                    _ => calls.push((cost, Box::pin(node.charge_shared(ACCOUNT, cost, Limit::Of(LIMIT), DAY)))),
                }
                calls.retain_mut(|(cost, call)| {
                    poll(call).map(|outcome| admitted += outcome.map_or(0, |_| *cost)).is_pending()
                });
            }
            prop_assert!(calls.is_empty());
            prop_assert_eq!(stored, admitted);
            prop_assert!(admitted <= LIMIT + (count as u64 - 1) * LIMIT / 50, "{admitted}");
        }
    }
}
