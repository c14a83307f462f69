//! The confidence score, from reports to one number.
//!
//! ```text
//! bursts of one witness  →  Testimony  ┐
//! bursts of another      →  Testimony  ┴→  Summary  →  Assessment (at a moment)
//! ```
//!
//! Everything fades at one rate, so each step keeps a few sums and a time, and a score is
//! computed when it is read. `docs/score.md` gives the formula and what it promises.

mod assessment;
mod dossier;
mod network;
mod summary;
mod testimony;
#[cfg(test)]
mod tests;

use serde::{Deserialize, Serialize};

pub use self::assessment::{Assessment, Constraint, Evidence, Immunity};
pub use self::dossier::{Dossier, Filed};
pub use self::network::{NetworkEvidence, NetworkSummary, NetworkTestimony, Reach};
pub use self::summary::{Pool, Summary};
pub use self::testimony::{Burst, Testimony, Witness};
use crate::{Period, Timestamp};

/// The score at which firewalls block, unless they are told otherwise.
pub const BLOCKING_THRESHOLD: u8 = 75;

/// The time in which evidence loses half its weight.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct HalfLife(pub Period);

impl HalfLife {
    /// What is left at `now` of a weight of 1 at `then`. Nothing grows by looking back.
    pub fn fade(self, then: Timestamp, now: Timestamp) -> f64 {
        (-f64::from(now.since(then).as_seconds()) / f64::from(self.0.as_seconds())).exp2()
    }

    /// Gives a function that takes an old part out of a sum and puts a new one in. Each of the
    /// three is valued at its own time, and the result at the later of the sum's and the new part's.
    fn exchange(self, times: [Timestamp; 3]) -> impl Fn(f64, f64, f64) -> f64 {
        let [sum_at, _, new_at] = times;
        let [kept, taken, given] = times.map(|then| self.fade(then, sum_at.max(new_at)));
        move |sum, old, new| (sum * kept - old * taken).max(0.0) + new * given
    }
}

impl Default for HalfLife {
    fn default() -> Self {
        Self(Period::days(14))
    }
}
