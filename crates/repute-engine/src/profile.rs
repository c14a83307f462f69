//! An address as its page tells of it: a check, with its past and its future.

use repute_core::score::BLOCKING_THRESHOLD;
use repute_core::{Address, Name, Period, Timestamp};

use crate::index::Rules;
use crate::{Caller, Check, Engine, Result, Timeline};

#[derive(Debug, Clone, PartialEq)]
pub struct Profile {
    pub check: Check,
    /// The first moment at which it scores below [`BLOCKING_THRESHOLD`], if nothing more is
    /// reported or imported. `None` if it does already.
    pub unblocked_at: Option<Timestamp>,
    /// The day on which its score reaches 0, on the same terms.
    pub faded_at: Option<Timestamp>,
    /// When a dispute last set the evidence against it aside.
    pub cleared_at: Option<Timestamp>,
    /// One for each source in the check's `listed_by`.
    pub listings: Vec<Listing>,
    /// `None` without reports, and while the database is away.
    pub timeline: Option<Timeline>,
}

/// What one source says of an address.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Listing {
    pub source: Name,
    pub confidence: u8,
    pub expires_at: Timestamp,
}

impl Engine {
    /// Costs what a check does.
    pub async fn profile(&self, caller: &Caller, address: Address) -> Result<Profile> {
        let check = self.check(caller, address).await?.answer;
        let timeline = if check.summary.is_empty() {
            None
        } else {
            self.timeline(caller, Some(address)).await?
        };

        let (rules, now) = (self.index.rules(), self.now());
        let listing = rules.sources_at(now).filter(|it| check.listed_by.contains(&it.source.name));
        let listings = listing.filter_map(|listed| {
            Some(Listing {
                source: listed.source.name.clone(),
                confidence: listed.claims.about(address.into())?.confidence,
                expires_at: listed.source.expires_at,
            })
        });
        Ok(Profile {
            listings: listings.collect(),
            unblocked_at: falls_below(BLOCKING_THRESHOLD, &rules, &check, now),
            faded_at: falls_below(1, &rules, &check, now).map(Timestamp::day),
            cleared_at: rules.cleared.covering(address).last().map(|(_, it)| it.granted_at),
            timeline,
            check,
        })
    }
}

/// Bisects time with the rule that scores. With only the clock moving, a score never rises.
fn falls_below(mark: u8, rules: &Rules, check: &Check, now: Timestamp) -> Option<Timestamp> {
    if check.assessment.score < mark {
        return None;
    }
    let network = check.network.as_ref().map(|network| &network.summary);
    let (mut above, mut below) = (now, Timestamp::MAX);
    while let half @ 1.. = below.since(above).as_seconds() / 2 {
        let middle = above.plus(Period::seconds(half));
        let score = rules.verdict(check.address, &check.summary, network, middle).assessment.score;
        if score < mark { below = middle } else { above = middle }
    }
    Some(below)
}
