//! The formula: from a summary to a score, with the terms that explain it.

use super::testimony::weight;
use super::{BLOCKING_THRESHOLD, HalfLife, Summary};
use crate::Timestamp;
use crate::account::Standing;

/// The trusted presence that confirms an address. One established witness has at most 1.15.
const CONFIRMING_PRESENCE: f64 = 1.2;

crate::words! {
    /// A cap or an override that changed a score.
    pub enum Constraint {
        /// One witness that is no sensor cannot raise an address above 49.
        SingleWitness = "single_witness",
        /// Without enough fresh word from established witnesses or sensors, 74 is the most.
        Unconfirmed = "unconfirmed",
        /// The terms add up to more than 100.
        Maximum = "maximum",
        /// A source lists the address higher than its reports do.
        ListedBySource = "listed_by_source",
        /// The address's /64 scores higher than the address alone.
        ListedByNetwork = "listed_by_network",
        Protected = "protected",
        NotRoutable = "not_routable",
    }
}

/// Why an address scores 0 whatever is said about it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Immunity {
    Protected,
    NotRoutable,
}

/// A score and its terms: `min(max_confidence, round(sum of the terms))`, unless a source or
/// its network lists the address higher.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Assessment {
    pub score: u8,
    pub report_score: f64,
    pub diversity_score: f64,
    pub honeypot_bonus: f64,
    pub max_confidence: u8,
    cap: Option<Constraint>,
    raised_by: Option<Constraint>,
}

/// Figures that describe the reports behind an assessment. They are no terms of the score.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Evidence {
    /// The weight of the most severe category.
    pub severity_weight: f64,
    /// The fade of the newest burst.
    pub recency_weight: f64,
    /// The mean fade of all bursts.
    pub time_dampening: f64,
    /// The witnesses' faded volumes, summed before trust and rounded up.
    pub effective_reports: u32,
}

impl Summary {
    /// The score that the reports alone give at `now`.
    pub fn assess(&self, now: Timestamp, half_life: HalfLife) -> Assessment {
        let (mut volume, mut presence, mut confirming, mut sensed) = (0.0, 0.0, 0.0, 0.0);
        for (standing, pool) in self.pools() {
            let (trust, ceiling) = match standing {
                Standing::New => (0.5, 2.0),
                Standing::Established => (1.0, 30.0),
                Standing::Sensor => (2.0, 30.0),
                Standing::Suspended => continue,
            };
            // The ceiling fades with the pool, or a large pool would sit at it for months.
            let fade = half_life.fade(pool.newest, now);
            volume += fade * saturate(trust * pool.volume, ceiling, ceiling);
            presence += fade * saturate(trust * pool.presence, ceiling, ceiling);
            if standing != Standing::New {
                confirming += fade * trust * pool.presence;
            }
            if standing == Standing::Sensor {
                sensed = fade * pool.volume;
            }
        }

        let (max_confidence, cap) = if self.witnesses() == 1 && self.sensor_reports() == 0 {
            (49, Constraint::SingleWitness)
        } else if confirming <= CONFIRMING_PRESENCE {
            (BLOCKING_THRESHOLD - 1, Constraint::Unconfirmed)
        } else {
            (100, Constraint::Maximum)
        };
        let report_score = saturate(volume, 3.0, Assessment::MOST_FOR_REPORTS.into());
        let diversity_score = saturate(presence, 4.0, Assessment::MOST_FOR_DIVERSITY.into());
        let honeypot_bonus = saturate(sensed, 1.0, Assessment::MOST_FOR_SENSORS.into());
        let sum = (report_score + diversity_score + honeypot_bonus).round() as u8;
        Assessment {
            score: sum.min(max_confidence),
            report_score,
            diversity_score,
            honeypot_bonus,
            max_confidence,
            cap: (sum > max_confidence).then_some(cap),
            raised_by: None,
        }
    }

    pub fn evidence(&self, now: Timestamp, half_life: HalfLife) -> Evidence {
        let Some(newest) = self.last_reported() else { return Evidence::default() };
        let (mut volume, mut bursts) = (0.0, 0.0);
        for (_, pool) in self.pools() {
            let fade = half_life.fade(pool.newest, now);
            volume += fade * pool.volume;
            bursts += fade * pool.faded_bursts;
        }
        Evidence {
            severity_weight: weight(self.categories()),
            recency_weight: half_life.fade(newest, now),
            time_dampening: bursts / f64::from(self.reports()),
            // Rounding errors in the sums must not turn 5 into 6.
            effective_reports: (volume * (1.0 - 1e-6)).ceil() as u32,
        }
    }
}

/// Rises from 0 towards `most`, and is 63% of the way there when `sum` reaches `scale`.
fn saturate(sum: f64, scale: f64, most: f64) -> f64 {
    most * (1.0 - (-sum / scale).exp())
}

impl Assessment {
    pub const MOST_FOR_REPORTS: u8 = 55;
    pub const MOST_FOR_DIVERSITY: u8 = 50;
    pub const MOST_FOR_SENSORS: u8 = 20;

    /// Takes a source's confidence where it is the higher.
    pub fn or_listed_at(self, confidence: u8) -> Self {
        self.raised_to(confidence, Constraint::ListedBySource)
    }

    /// Takes the score of the address's network where it is the higher.
    pub fn or_in_network_at(self, score: u8) -> Self {
        self.raised_to(score, Constraint::ListedByNetwork)
    }

    fn raised_to(self, score: u8, by: Constraint) -> Self {
        if score > self.score { Self { score, raised_by: Some(by), ..self } } else { self }
    }

    pub fn overruled_by(self, immunity: Immunity) -> Self {
        let cap = match immunity {
            Immunity::Protected => Constraint::Protected,
            Immunity::NotRoutable => Constraint::NotRoutable,
        };
        Self { score: 0, max_confidence: 0, cap: Some(cap), raised_by: None, ..self }
    }

    /// Every cap or override that took effect.
    pub fn constraints(&self) -> impl Iterator<Item = Constraint> + use<> {
        self.cap.into_iter().chain(self.raised_by)
    }
}
