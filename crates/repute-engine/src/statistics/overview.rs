//! The service's headline figures.

use std::sync::Arc;

use repute_core::totals::{Counts, Grain};
use repute_core::{Category, Country, Period, Timestamp};

use super::{first_hour, most_reported, unfiltered};
use crate::{Caller, Engine, Metered, Result};

/// From this many reports a second on, figures are computed once a second, not once a change.
const BUSY: usize = 100;

#[derive(Debug, Clone)]
pub struct Overview {
    /// The single addresses that have a stored report or are in a source.
    pub addresses: usize,
    pub active_keys: usize,
    pub reports: Arc<ReportTotals>,
}

/// A report counts when it happened, which may be before it arrived.
#[derive(Debug)]
pub struct ReportTotals {
    pub all_time: Counts,
    /// Since 00:00 UTC.
    pub today: Counts,
    /// This hour and the 23 before it.
    pub last_day: Counts,
    /// This hour and the 167 before it.
    pub last_week: Counts,
    /// Most reported first.
    pub by_category: Vec<(&'static Category, Counts)>,
    /// Most reported first.
    pub by_country: Vec<(Country, Counts)>,

    taken_at: Timestamp,
    generation: u64,
    busy: bool,
}

impl Engine {
    /// Costs what a check does.
    pub async fn public_statistics(self: &Arc<Self>, caller: &Caller) -> Result<Metered<Overview>> {
        let allowance = self.charge_checks(caller, 1).await?;
        Ok(Metered { answer: self.overview().await?, allowance })
    }

    /// Costs no quota, but each address has only so many calls a minute.
    pub async fn service_statistics(self: &Arc<Self>, caller: &Caller) -> Result<Overview> {
        self.figures.throttle.admit(
            caller.address,
            self.settings.quotas.statistics_per_minute,
            self.now(),
        )?;
        self.overview().await
    }

    async fn overview(self: &Arc<Self>) -> Result<Overview> {
        Ok(Overview {
            addresses: self.ranking_at_hand().await?.len(),
            active_keys: self.directory.len(),
            reports: self.report_totals().await?,
        })
    }

    pub(super) async fn report_totals(&self) -> Result<Arc<ReportTotals>> {
        let (now, generation) = (self.now(), self.index.generation());
        let is_good = |totals: &ReportTotals| {
            let unchanged =
                totals.generation >= generation && totals.taken_at >= Grain::Hour.start(now);
            unchanged || totals.busy && totals.taken_at >= now || self.follower.is_cut_off()
        };
        self.figures.totals.get(is_good, self.read_report_totals()).await
    }

    async fn read_report_totals(&self) -> Result<ReportTotals> {
        let (now, generation) = (self.now(), self.index.generation());
        let mut statistics = self.store.statistics().await?;
        let hours =
            statistics.series(unfiltered(Grain::Hour, first_hour(Period::days(7), now))).await?;
        let since = |start| hours.range(start..).map(|(_, counts)| *counts).sum();
        let by_category = most_reported(statistics.by_category().await?).into_iter();
        Ok(ReportTotals {
            all_time: statistics.series(unfiltered(Grain::AllTime, now)).await?.into_values().sum(),
            today: since(now.day()),
            last_day: since(first_hour(Period::DAY, now)),
            last_week: since(Timestamp::EPOCH),
            by_category: by_category
                .filter_map(|(id, counts)| Some((Category::by_id(id)?, counts)))
                .collect(),
            by_country: most_reported(statistics.by_country().await?),
            taken_at: now,
            generation,
            busy: statistics.recent_reports() >= BUSY,
        })
    }
}
