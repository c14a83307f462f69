//! Checking a whole network at once.

use std::sync::Arc;

use foldhash::HashMap;
use repute_core::account::Feature;
use repute_core::search::Search;
use repute_core::{Network, Timestamp};

use crate::{Caller, Check, Engine, Result};

const MOST_ADDRESSES: usize = 10_000;
/// More reports than this are not read to be counted.
const MOST_TO_COUNT: u64 = 200_000;

#[derive(Debug, Clone, PartialEq)]
pub enum BlockCheck {
    /// The reported and imported addresses in it, worst first, each with a count of reports.
    Known(Vec<(Check, u32)>),
    /// The caller's role allows no shorter prefix than this. Nothing is charged.
    TooWide { widest: u8 },
}

impl Engine {
    /// Needs any key, and costs one check. It counts the reports from `start` on; for a very busy
    /// network, or without the database, those of all time.
    pub async fn check_block(
        self: &Arc<Self>,
        caller: &Caller,
        range: Network,
        start: Timestamp,
    ) -> Result<BlockCheck> {
        let in_bulk = caller.member()?.account.terms.role.has(Feature::BulkCheck);
        let lists = &self.settings.lists;
        let widths = if in_bulk { lists.widest_bulk_block } else { lists.widest_block };
        if let Some(widest) = widths.exceeded_by(range) {
            return Ok(BlockCheck::TooWide { widest });
        }
        self.charge_checks(caller, 1).await?;
        let known = self.ranking_at_hand().await?.search(Search::Range(range), MOST_ADDRESSES);
        let checks = Vec::from_iter(known.into_iter().map(|address| self.look_up(address)));

        let stored: u64 = checks.iter().map(|check| u64::from(check.summary.reports())).sum();
        let counting = async { Ok(self.store.read().await?.count_reports_in(range, start).await?) };
        let counts = if (1..=MOST_TO_COUNT).contains(&stored) && checks.len() < MOST_ADDRESSES {
            self.unless_cut_off(counting).await.ok().map(HashMap::from_iter)
        } else {
            None
        };
        let counted = checks.into_iter().map(|check| {
            let recent = counts.as_ref().map(|it| it.get(&check.address).copied().unwrap_or(0));
            let reports = recent.unwrap_or(check.summary.reports());
            (check, reports)
        });
        Ok(BlockCheck::Known(counted.collect()))
    }
}
