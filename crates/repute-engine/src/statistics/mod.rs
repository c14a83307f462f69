//! Statistics, from running totals. None costs time in proportion to the number of reports.

mod attack_map;
mod cached;
mod overview;
mod throttle;
mod timeline;
mod trends;

use std::cmp::Reverse;
use std::collections::BTreeMap;

use itertools::Itertools;
use repute_core::totals::{Cell, Counts, Grain};
use repute_core::{Period, Timestamp};

pub use self::attack_map::AttackMap;
use self::cached::Cached;
pub use self::overview::{Overview, ReportTotals};
use self::throttle::Throttle;
pub use self::timeline::Timeline;
pub use self::trends::Trend;

#[derive(Default)]
pub(crate) struct Figures {
    totals: Cached<ReportTotals>,
    attack_map: Cached<AttackMap>,
    throttle: Throttle,
}

/// The first hour that lies wholly within `period` before `now`.
fn first_hour(period: Period, now: Timestamp) -> Timestamp {
    Grain::Hour.start(now.minus(period)).plus(Period::HOUR)
}

fn unfiltered(grain: Grain, moment: Timestamp) -> Cell {
    Cell { grain, category: None, country: None, start: grain.start(moment) }
}

fn most_reported<K: Ord>(totals: BTreeMap<K, Counts>) -> Vec<(K, Counts)> {
    totals.into_iter().sorted_by_key(|(_, counts)| Reverse(counts.reports)).collect()
}
