//! Checking a whole network at once.

use std::sync::Arc;

use repute_core::Network;
use repute_core::account::Feature;
use repute_core::search::Search;

use crate::{Caller, Check, Engine, Result};

const MOST_ADDRESSES: usize = 10_000;

#[derive(Debug, Clone, PartialEq)]
pub enum BlockCheck {
    /// The reported and imported addresses in it, worst first.
    Known(Vec<Check>),
    /// The caller's role allows no shorter prefix than this. Nothing is charged.
    TooWide { widest: u8 },
}

impl Engine {
    /// Needs any key, and costs one check.
    pub async fn check_block(
        self: &Arc<Self>,
        caller: &Caller,
        range: Network,
    ) -> Result<BlockCheck> {
        let in_bulk = caller.member()?.account.terms.role.has(Feature::BulkCheck);
        let widest = match (range.is_ipv4(), in_bulk) {
            (true, false) => 24,
            (true, true) => 16,
            (false, false) => 64,
            (false, true) => 48,
        };
        if range.prefix_len() < widest {
            return Ok(BlockCheck::TooWide { widest });
        }
        self.charge_checks(caller, 1).await?;
        let known = self.ranking_at_hand().await?.search(Search::Range(range), MOST_ADDRESSES);
        Ok(BlockCheck::Known(known.into_iter().map(|address| self.look_up(address)).collect()))
    }
}
