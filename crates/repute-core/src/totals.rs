//! Running totals: what each report adds to which counters.
//!
//! Every total is a plain sum over reports, so a report can be added, changed or taken away
//! without looking at any other.

use std::collections::BTreeMap;
use std::iter::Sum;
use std::ops::{AddAssign, Neg};

use serde::{Deserialize, Serialize};

use crate::report::Report;
use crate::{CategorySet, Country, Period, Timestamp};

crate::words! {
    /// The stretch of time that one total covers.
    pub enum Grain {
        Hour = "hour",
        Day = "day",
        AllTime = "all",
    }
}

impl Grain {
    /// The start of the stretch that holds `moment`.
    pub fn start(self, moment: Timestamp) -> Timestamp {
        match self {
            Self::Hour => moment.floor(Period::HOUR),
            Self::Day => moment.day(),
            Self::AllTime => Timestamp::EPOCH,
        }
    }
}

crate::words! {
    /// A grain that a series over time can have.
    pub enum Interval {
        Day = "day",
        Hour = "hour",
    }
}

impl Interval {
    pub fn length(self) -> Period {
        match self {
            Self::Day => Period::DAY,
            Self::Hour => Period::HOUR,
        }
    }
}

impl From<Interval> for Grain {
    fn from(interval: Interval) -> Self {
        match interval {
            Interval::Day => Self::Day,
            Interval::Hour => Self::Hour,
        }
    }
}

/// Names one total. `None` stands for any category, or any country.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Cell {
    pub grain: Grain,
    pub category: Option<u8>,
    pub country: Option<Country>,
    pub start: Timestamp,
}

/// The attacks of one hour from one country on another.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Route {
    pub hour: Timestamp,
    pub source: Country,
    pub target: Country,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Counts {
    pub reports: i64,
    pub new_addresses: i64,
    pub score_sum: i64,
}

impl Counts {
    pub fn mean_score(self) -> f64 {
        self.score_sum as f64 / self.reports.max(1) as f64
    }
}

impl AddAssign for Counts {
    fn add_assign(&mut self, other: Self) {
        self.reports += other.reports;
        self.new_addresses += other.new_addresses;
        self.score_sum += other.score_sum;
    }
}

impl Neg for Counts {
    type Output = Self;

    fn neg(self) -> Self {
        let Self { reports, new_addresses, score_sum } = self;
        Self { reports: -reports, new_addresses: -new_addresses, score_sum: -score_sum }
    }
}

impl Sum for Counts {
    fn sum<I: Iterator<Item = Self>>(parts: I) -> Self {
        let mut total = Self::default();
        parts.for_each(|part| total += part);
        total
    }
}

/// One report's share of the totals, to be added or taken back.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Contribution {
    at: Timestamp,
    categories: CategorySet,
    country: Option<Country>,
    reporter_country: Option<Country>,
    first: bool,
    score: u8,
    taken_back: bool,
}

impl Contribution {
    /// `None` for a report without weight, which counts nowhere.
    pub fn of(report: &Report) -> Option<Self> {
        report.has_weight().then_some(Self {
            at: report.reported_at,
            categories: report.categories,
            country: report.country,
            reporter_country: report.reporter_country,
            first: report.first,
            score: report.score,
            taken_back: false,
        })
    }

    pub fn at(&self) -> Timestamp {
        self.at
    }

    pub fn taken_back(self) -> Self {
        Self { taken_back: true, ..self }
    }

    pub fn counts(&self) -> Counts {
        let sign = if self.taken_back { -1 } else { 1 };
        Counts {
            reports: sign,
            new_addresses: sign * i64::from(self.first),
            score_sum: sign * i64::from(self.score),
        }
    }

    pub fn cells(&self) -> impl Iterator<Item = Cell> {
        let categories = || std::iter::once(None).chain(self.categories.ids().map(Some));
        let countries = || std::iter::once(None).chain(self.country.map(Some));
        Grain::ALL.iter().flat_map(move |&grain| {
            let start = grain.start(self.at);
            categories().flat_map(move |category| {
                countries().map(move |country| Cell { grain, category, country, start })
            })
        })
    }

    /// `None` unless both countries are known and differ.
    pub fn route(&self) -> Option<Route> {
        let (source, target) = self.country.zip(self.reporter_country)?;
        (source != target).then(|| Route { hour: Grain::Hour.start(self.at), source, target })
    }
}

/// Contributions summed by what they add to.
#[derive(Debug, Default, PartialEq, Eq)]
pub struct Totals {
    pub cells: BTreeMap<Cell, Counts>,
    pub routes: BTreeMap<Route, Counts>,
}

impl Totals {
    pub fn take_away(&mut self, other: Self) {
        for (cell, counts) in other.cells {
            *self.cells.entry(cell).or_default() += -counts;
        }
        for (route, counts) in other.routes {
            *self.routes.entry(route).or_default() += -counts;
        }
    }
}

impl Extend<Contribution> for Totals {
    fn extend<I: IntoIterator<Item = Contribution>>(&mut self, contributions: I) {
        for contribution in contributions {
            let counts = contribution.counts();
            for cell in contribution.cells() {
                *self.cells.entry(cell).or_default() += counts;
            }
            if let Some(route) = contribution.route() {
                *self.routes.entry(route).or_default() += counts;
            }
        }
    }
}

impl FromIterator<Contribution> for Totals {
    fn from_iter<I: IntoIterator<Item = Contribution>>(contributions: I) -> Self {
        let mut totals = Self::default();
        totals.extend(contributions);
        totals
    }
}
