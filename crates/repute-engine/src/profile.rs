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
            unblocked_at: unblocked_at(&rules, &check, now),
            timeline,
            check,
        })
    }
}

/// Bisects time with the rule that scores. With only the clock moving, a score never rises.
fn unblocked_at(rules: &Rules, check: &Check, now: Timestamp) -> Option<Timestamp> {
    if check.assessment.score < BLOCKING_THRESHOLD {
        return None;
    }
    let network = check.network.as_ref().map(|network| &network.summary);
    let (mut blocked, mut free) = (now, Timestamp::MAX);
    while let half @ 1.. = free.since(blocked).as_seconds() / 2 {
        let middle = blocked.plus(Period::seconds(half));
        let score = rules.verdict(check.address, &check.summary, network, middle).assessment.score;
        if score < BLOCKING_THRESHOLD { free = middle } else { blocked = middle }
    }
    Some(free)
}
