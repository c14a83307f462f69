//! Recent reports as a page charts them: by day for those who may read trends, else by week.

use std::collections::BTreeMap;
use std::sync::Arc;

use repute_core::account::Feature;
use repute_core::totals::{Grain, Interval};
use repute_core::{Address, Period, Timestamp};

use super::unfiltered;
use crate::{Caller, Engine, Error, Overview, Result, Trend};

const DAYS: u32 = 60;
const WEEKS: u32 = 12;
const WEEK: Period = Period::days(7);

/// Anyone can ask for an address's weeks, so their cost must not grow with its reports.
const MOST_REPORTS_READ: usize = 2_000;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Timeline {
    pub is_daily: bool,
    /// The start of each day or week and its reports, ending with the present one.
    pub reports: Vec<(Timestamp, u64)>,
    /// Set if only so many of the newest reports were counted.
    pub cut_at: Option<usize>,
}

impl Engine {
    /// Costs what a check does. The timeline is `None` while the database is away.
    pub async fn statistics_with_timeline(
        self: &Arc<Self>,
        caller: &Caller,
    ) -> Result<(Overview, Option<Timeline>)> {
        let overview = self.public_statistics(caller).await?.answer;
        Ok((overview, self.timeline(caller, None).await?))
    }

    /// Of one address or of all. `None` while the database is away.
    pub(crate) async fn timeline(
        &self,
        caller: &Caller,
        address: Option<Address>,
    ) -> Result<Option<Timeline>> {
        if self.follower.is_cut_off() {
            return Ok(None);
        }
        let timeline = match caller.member_with(Feature::Trends) {
            Ok(_) => self.days(caller, address).await,
            Err(_) => self.weeks(address).await,
        };
        match timeline {
            Err(Error::Unavailable(_)) => Ok(None),
            timeline => timeline.map(Some),
        }
    }

    async fn days(&self, caller: &Caller, address: Option<Address>) -> Result<Timeline> {
        let days = DAYS.min(self.settings.statistics.most_trend_days);
        let trend = Trend { days, interval: Interval::Day, address, category: None, country: None };
        let days = self.trend(caller, trend).await?.into_iter();
        let reports = days.map(|(day, counts)| (day, counts.reports.unsigned_abs())).collect();
        Ok(Timeline { is_daily: true, reports, cut_at: None })
    }

    async fn weeks(&self, address: Option<Address>) -> Result<Timeline> {
        let first = monday(self.now()).minus(Period::days(7 * (WEEKS - 1)));
        let starts = (0..WEEKS).map(|week| first.plus(Period::days(7 * week)));
        let mut weeks = BTreeMap::from_iter(starts.map(|start| (start, 0)));
        let mut count = |at, reports| *weeks.entry(monday(at)).or_default() += reports;

        let mut cut_at = None;
        if let Some(address) = address {
            let mut reader = self.store.read().await?;
            let times = reader.report_times(address, first, MOST_REPORTS_READ).await?;
            cut_at = (times.len() == MOST_REPORTS_READ).then_some(MOST_REPORTS_READ);
            times.into_iter().for_each(|(at, weightless)| count(at, u64::from(!weightless)));
        } else {
            let days = self.store.statistics().await?.series(unfiltered(Grain::Day, first)).await?;
            days.into_iter().for_each(|(day, counts)| count(day, counts.reports.unsigned_abs()));
        }
        Ok(Timeline { is_daily: false, reports: weeks.into_iter().collect(), cut_at })
    }
}

/// The start of a moment's week. Time is counted from a Thursday.
fn monday(moment: Timestamp) -> Timestamp {
    moment.plus(Period::days(3)).floor(WEEK).minus(Period::days(3))
}
