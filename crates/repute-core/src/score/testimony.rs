//! What one witness has said about one address.

use serde::{Deserialize, Serialize};

use super::HalfLife;
use crate::account::Standing;
use crate::{AccountId, CategorySet, KeyId, ReportId, Timestamp};

/// Repetition adds to a witness's volume up to this many bursts' worth.
pub(super) const MOST_BURSTS: f64 = 4.0;

/// Who speaks in a report: an account, or one key of a sensor.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Witness {
    pub account: AccountId,
    pub standing: Standing,
    pub sensor_key: Option<KeyId>,
    /// An account's echoes of our own score are kept apart from its word, and weigh nothing.
    pub echo: bool,
}

impl Witness {
    pub fn new(account: AccountId, standing: Standing, key: KeyId, echo: bool) -> Self {
        Self { account, standing, sensor_key: (standing == Standing::Sensor).then_some(key), echo }
    }

    pub fn has_weight(&self) -> bool {
        !self.echo && self.standing != Standing::Suspended
    }
}

/// One stored report: all that a witness said about an address within a few minutes.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Burst {
    pub id: ReportId,
    pub at: Timestamp,
    pub categories: CategorySet,
}

/// What a burst with these categories weighs: from 0.7 to 1.15, and 1 at severity 7.
pub(super) fn weight(categories: CategorySet) -> f64 {
    0.65 + 0.05 * f64::from(categories.severity())
}

/// A witness's bursts in constant space. The latest stays apart, since a repeat may add to it.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Testimony {
    pub(super) earlier: Tally,
    pub(super) latest: Burst,
}

impl Testimony {
    pub(super) fn tally(&self, half_life: HalfLife) -> Tally {
        self.earlier.then(&self.latest, half_life)
    }

    /// Adds a burst that is no earlier than the latest.
    pub(crate) fn then(&self, latest: Burst, half_life: HalfLife) -> Self {
        Self { earlier: self.tally(half_life), latest }
    }
}

impl From<Burst> for Testimony {
    fn from(latest: Burst) -> Self {
        Self { earlier: Tally::default(), latest }
    }
}

/// The sums over a run of bursts, valued at the time of the last.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Tally {
    /// Grows with repetition.
    pub(super) volume: f64,
    /// That the witness spoke at all: never more than one burst's worth.
    pub(super) presence: f64,
    pub(super) faded_bursts: f64,
    pub(super) bursts: u32,
    pub(super) categories: CategorySet,
    pub(super) at: Timestamp,
}

impl Tally {
    /// Adds a burst that is no earlier than the last.
    pub(super) fn then(self, burst: &Burst, half_life: HalfLife) -> Self {
        let fade = half_life.fade(self.at, burst.at);
        let (volume, weight) = (self.volume * fade, weight(burst.categories));
        Self {
            volume: volume.max((volume + weight).min(MOST_BURSTS * weight)),
            presence: (self.presence * fade).max(weight),
            faded_bursts: self.faded_bursts * fade + 1.0,
            bursts: self.bursts + 1,
            categories: self.categories | burst.categories,
            at: burst.at,
        }
    }
}
