//! Takes counters to the database, and brings back what other nodes have counted.

use std::sync::Arc;
use std::time::Duration;

use itertools::Itertools;
use repute_core::Timestamp;
use repute_core::quota::Counter;
use repute_store::Reader;
use tokio::time::{sleep, timeout};

use super::MOST_COUNTERS;
use crate::engine::Trouble;
use crate::{Engine, Result};

const EVERY: Duration = Duration::from_secs(1);

/// The most counters in one transaction, so that a flood of callers cannot hold up reports.
const STEP: usize = 2_000;

impl Engine {
    pub(crate) async fn load_usage(&self, reader: &mut Reader) -> Result<()> {
        let today = self.now().day();
        let usage = reader.usage_on(today, MOST_COUNTERS).await?;
        self.counters.state.lock().merged.clear();
        self.counters.learn(today, &[], &usage);
        Ok(())
    }

    /// Apart from those of callers without a key, since checks may be waiting for it.
    pub(crate) async fn keep_merging_accounts(self: Arc<Self>) {
        let mut trouble = Trouble::new("saving quota counters");
        let due = || timeout(EVERY, self.counters.merge_now.notified());
        while self.stopping.run_until_cancelled(due()).await.is_some() {
            let failed = trouble.note(self.merge(Counter::is_an_accounts).await).is_err();
            self.counters.state.lock().set_stalled(failed);
            if failed {
                sleep(EVERY).await;
            }
        }
    }

    pub(crate) async fn merge_callers(&self) -> Result<()> {
        self.merge(|counter| !counter.is_an_accounts()).await?;
        self.save_key_uses().await
    }

    /// For when the background work has stopped.
    pub(crate) async fn merge_usage(&self) -> Result<()> {
        self.merge(Counter::is_an_accounts).await?;
        self.merge_callers().await
    }

    /// A counter may be in only one merge at a time, or a use would be sent twice.
    async fn merge(&self, is_meant: fn(Counter) -> bool) -> Result<()> {
        let due = self.counters.state.lock().due(is_meant);
        let uses = due.into_iter().map(|((day, counter), uses)| (day, (counter, uses)));
        for (day, uses) in uses.into_group_map() {
            for sent in uses.chunks(STEP) {
                self.merge_step(day, sent).await?;
            }
        }
        Ok(())
    }

    async fn merge_step(&self, day: Timestamp, sent: &[(Counter, u64)]) -> Result<()> {
        let mut transaction = self.store.write_unordered().await?;
        let mut totals = transaction.add_usage(day, sent.to_vec()).await?;
        let granted = self.counters.state.lock().decide(day, sent, &totals);
        totals.extend(transaction.add_usage(day, granted.clone()).await?);
        transaction.commit().await?;
        self.counters.learn(day, &[sent, &granted].concat(), &totals);
        Ok(())
    }
}
