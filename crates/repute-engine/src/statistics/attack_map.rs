//! Who attacks whom, by country.

use std::sync::Arc;

use repute_core::totals::Counts;
use repute_core::{Country, Period, Timestamp};

use super::{first_hour, most_reported};
use crate::{Engine, Result};

#[derive(Debug)]
pub struct AttackMap {
    /// Where reported addresses are, most reported first.
    pub countries: Vec<(Country, Counts)>,
    /// From an address's country to its reporter's, over the last 24 hours, most reported first.
    pub routes: Vec<((Country, Country), Counts)>,
    pub all_time: Counts,
    pub today: Counts,
    taken_at: Timestamp,
}

impl Engine {
    /// Costs no quota.
    pub async fn attack_map(&self) -> Result<Arc<AttackMap>> {
        let now = self.now();
        let is_good = |map: &AttackMap| {
            now.since(map.taken_at) < self.settings.statistics.attack_map_cache
                || self.follower.is_cut_off()
        };
        self.figures.attack_map.get(is_good, self.draw_attack_map(now)).await
    }

    async fn draw_attack_map(&self, now: Timestamp) -> Result<AttackMap> {
        let totals = self.report_totals().await?;
        let routes = self.store.statistics().await?.routes(first_hour(Period::DAY, now)).await?;
        Ok(AttackMap {
            countries: totals
                .by_country
                .iter()
                .copied()
                .take(self.settings.statistics.attack_map_countries)
                .collect(),
            routes: most_reported(routes)
                .into_iter()
                .take(self.settings.statistics.attack_map_routes)
                .collect(),
            all_time: totals.all_time,
            today: totals.today,
            taken_at: now,
        })
    }
}
