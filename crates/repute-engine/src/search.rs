//! Searching the known addresses.

use std::cmp::Reverse;
use std::sync::Arc;

use itertools::Itertools;
use repute_core::search::Search;

use crate::{Caller, Check, Engine, Metered, Result};

impl Engine {
    /// Up to `most` reported or imported addresses, worst first. Costs what a check does.
    pub async fn search(
        self: &Arc<Self>,
        caller: &Caller,
        search: Search,
        most: usize,
    ) -> Result<Metered<Vec<Check>>> {
        let allowance = self.charge_checks(caller, 1).await?;
        let found = if let Search::Range(range) = search
            && let Some(address) = range.single()
        {
            // The ranking would lag a fresh report, and lacks addresses that only a range lists.
            Vec::from_iter(
                Some(self.look_up(address)).filter(|check| check.last_reported.is_some()),
            )
        } else {
            let addresses = self
                .ranking_at_hand()
                .await?
                .search(search, most.min(self.settings.lists.most_search_results));
            addresses.into_iter().map(|address| self.look_up(address)).collect()
        };
        // Scores have faded a little since the ranking's tick.
        let answer =
            found.into_iter().sorted_by_key(|check| Reverse(check.assessment.score)).collect();
        Ok(Metered { answer, allowance })
    }
}
