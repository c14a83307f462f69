//! How well the score of a past moment foretold the week that followed.
//!
//! A [`Replay`] scores with what had arrived by the cut-off, and judges by what witnesses reported
//! afterwards. `docs/backtest.md` defines the figures.

mod ranks;
mod replay;
mod source;
mod trial;

use serde::{Deserialize, Serialize};

pub use self::replay::{PastReport, Replay};
pub use self::source::PastSource;
use crate::score::HalfLife;
use crate::{Name, Period, Timestamp};

/// How far a score is asked to look ahead.
pub const WEEK: Period = Period::days(7);

/// With fewer addresses of either outcome, the figures are mostly chance.
const ENOUGH_OF_EACH: u64 = 30;

/// The figures. Their JSON is what the command prints and what the website's job stores.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Backtest {
    pub as_of: Timestamp,
    pub until: Timestamp,
    /// Those that had reports at the cut-off.
    pub addresses: u64,
    /// Of those, the ones that were reported in the week.
    pub seen_again: u64,
    /// Addresses that were first reported in the week, which no score could foretell.
    pub newcomers: u64,
    pub predictors: Vec<Predictor>,
    pub sources: Vec<SourceRecord>,
}

crate::words! {
    /// A way to rank addresses.
    pub enum Method {
        Score = "score",
        /// By the number of reports.
        Count = "count",
        /// By the age of the last report, in whole hours.
        Recency = "recency",
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Predictor {
    pub method: Method,
    pub half_life: Option<HalfLife>,
    /// Whether this is the score as the installation computes it.
    pub in_use: bool,
    /// The chance that an address that was seen again ranks above one that was not. A tie counts
    /// half. `None` unless there are addresses of both kinds.
    pub auc: Option<f64>,
    /// From the least suspect to the most.
    pub bands: Vec<Band>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Band {
    pub label: String,
    pub addresses: u64,
    pub seen_again: u64,
    pub rate: Option<f64>,
}

/// How a source fared, as it stood at the cut-off.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct SourceRecord {
    pub name: Name,
    pub entries: u64,
    /// The entries that hold an address that was reported in the week.
    pub hits: u64,
    pub hit_rate: Option<f64>,
    /// The newcomers that it listed.
    pub ahead: u64,
    /// The median time from listing a newcomer to its first report, in whole hours.
    pub lead_hours: Option<u32>,
}

impl Backtest {
    /// What a reader must know before believing the figures.
    pub fn caution(&self) -> Option<&'static str> {
        match self.seen_again.min(self.addresses - self.seen_again) {
            0 => Some("An AUC needs addresses that were seen again, and others that were not."),
            1..ENOUGH_OF_EACH => Some("With so few addresses, these figures are largely chance."),
            _ => None,
        }
    }
}

impl Predictor {
    pub fn name(&self) -> String {
        match (self.half_life, self.method) {
            (Some(HalfLife(period)), _) => format!("Score, half-life {period}"),
            (None, Method::Recency) => "Time since the last report".into(),
            (None, _) => "Number of reports".into(),
        }
    }
}

/// `None` for a share of nothing.
fn share(part: u64, whole: u64) -> Option<f64> {
    (whole > 0).then(|| part as f64 / whole as f64)
}
