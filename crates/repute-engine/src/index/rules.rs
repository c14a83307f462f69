//! The one function that scores an address, for checks and lists alike.

use std::sync::Arc;

use repute_core::score::{Assessment, HalfLife, Immunity, Summary};
use repute_core::source::Claim;
use repute_core::{Address, CategorySet, Name, Network, RangeMap, Timestamp};

use super::ListedSource;

/// What bears on a score besides the address's own reports.
#[derive(Clone, Default)]
pub(crate) struct Rules {
    pub(crate) half_life: HalfLife,
    pub(crate) protected: Arc<RangeMap<Name>>,
    pub(crate) sources: Vec<ListedSource>,
}

pub(crate) struct Verdict<'r> {
    pub(crate) assessment: Assessment,
    pub(crate) categories: CategorySet,
    pub(crate) last_reported: Option<Timestamp>,
    pub(crate) protected_as: Option<&'r Name>,
    pub(crate) is_claimed: bool,
}

impl Rules {
    pub(crate) fn verdict(
        &self,
        address: Address,
        summary: &Summary,
        now: Timestamp,
    ) -> Verdict<'_> {
        let claim = self.claim(address.into(), now);
        let protected_as = self.protected.covering(address).last().map(|(_, reason)| reason);

        let mut assessment = summary
            .assess(now, self.half_life)
            .or_listed_at(claim.map_or(0, |claim| claim.confidence));
        if protected_as.is_some() {
            assessment = assessment.overruled_by(Immunity::Protected);
        } else if !address.is_routable() {
            assessment = assessment.overruled_by(Immunity::NotRoutable);
        }
        Verdict {
            assessment,
            categories: summary.categories()
                | claim.map_or(CategorySet::EMPTY, |claim| claim.categories),
            last_reported: summary.last_reported().or(claim.map(|claim| claim.seen_at)),
            protected_as,
            is_claimed: claim.is_some(),
        }
    }

    /// What the sources together say about all of `range`.
    pub(crate) fn claim(&self, range: Network, now: Timestamp) -> Option<Claim> {
        self.sources_at(now).filter_map(|listed| listed.claims.about(range)).reduce(Claim::merge)
    }

    /// The sources that have not expired.
    pub(crate) fn sources_at(&self, now: Timestamp) -> impl Iterator<Item = &ListedSource> {
        self.sources.iter().filter(move |listed| listed.source.expires_at > now)
    }
}
