//! Reports over time.

use repute_core::account::Feature;
use repute_core::totals::{Cell, Counts, Interval};
use repute_core::{Address, Category, Country, Period, Timestamp};

use crate::{Caller, Engine, Result};

#[derive(Debug, Clone, Copy)]
pub struct Trend {
    pub days: u32,
    pub interval: Interval,
    pub address: Option<Address>,
    pub category: Option<&'static Category>,
    pub country: Option<Country>,
}

impl Engine {
    /// Every interval of the last so many days, empty ones too, ending with the present one.
    /// Costs no quota.
    pub async fn trend(&self, caller: &Caller, trend: Trend) -> Result<Vec<(Timestamp, Counts)>> {
        caller.member_with(Feature::Trends)?;
        let step = trend.interval.length();
        let last = self.now().floor(step);
        let first = Cell {
            grain: trend.interval.into(),
            category: trend.category.map(|category| category.id),
            country: trend.country,
            start: last.minus(Period::days(trend.days)).plus(step),
        };
        let filled = match trend.address {
            Some(address) => self.store.read().await?.series_on(address, first, step).await?,
            None => self.store.statistics().await?.series(first).await?,
        };

        let starts = std::iter::successors(Some(first.start), |start| {
            (*start < last).then(|| start.plus(step))
        });
        Ok(starts.map(|start| (start, filled.get(&start).copied().unwrap_or_default())).collect())
    }
}
