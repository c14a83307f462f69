//! Files a witness's reports into bursts, in whatever order they arrive.

use super::testimony::Tally;
use super::{Burst, HalfLife, Testimony};
use crate::{CategorySet, Period, ReportId, Timestamp};

/// A testimony, open for more reports.
///
/// Reopened from a stored [`Testimony`], it knows only the latest burst, which is all that
/// reports in time order need. A backdated report needs the whole history.
#[derive(Debug, Clone, Default)]
pub struct Dossier {
    closed: Tally,
    /// In time order, all after `closed`.
    open: Vec<Burst>,
}

/// What became of a report.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Filed {
    NewBurst,
    /// It joined an earlier burst, which gained the categories `added`, if any.
    Joined {
        burst: ReportId,
        added: CategorySet,
    },
}

impl Dossier {
    pub fn from_history(mut bursts: Vec<Burst>) -> Self {
        bursts.sort_by_key(|burst| (burst.at, burst.id));
        Self { closed: Tally::default(), open: bursts }
    }

    /// Whether this dossier knows enough to file a report from that time.
    pub fn reaches(&self, at: Timestamp, burst_length: Period) -> bool {
        self.closed.bursts == 0 || at.since(self.closed.at) >= burst_length
    }

    /// Files a report that the dossier [reaches](Self::reaches). A burst keeps its first time,
    /// so a report that joins one can only raise the score.
    pub fn file(&mut self, report: Burst, burst_length: Period) -> Filed {
        let position = self.open.partition_point(|burst| report.at.since(burst.at) >= burst_length);
        match self.open.get_mut(position) {
            Some(burst) if burst.at.since(report.at) < burst_length => {
                let added = report.categories.without(burst.categories);
                burst.categories |= added;
                Filed::Joined { burst: burst.id, added }
            }
            _ => {
                self.open.insert(position, report);
                Filed::NewBurst
            }
        }
    }

    /// Takes in a stored burst, which joins no other. The dossier must hold the whole history.
    pub fn add(&mut self, burst: Burst) {
        let position =
            self.open.partition_point(|other| (other.at, other.id) < (burst.at, burst.id));
        self.open.insert(position, burst);
    }

    /// `None` if the witness has said nothing.
    pub fn testimony(&self, half_life: HalfLife) -> Option<Testimony> {
        let (latest, earlier) = self.open.split_last()?;
        let earlier = earlier.iter().fold(self.closed, |tally, burst| tally.then(burst, half_life));
        Some(Testimony { earlier, latest: *latest })
    }
}

impl From<Testimony> for Dossier {
    fn from(testimony: Testimony) -> Self {
        Self { closed: testimony.earlier, open: vec![testimony.latest] }
    }
}
