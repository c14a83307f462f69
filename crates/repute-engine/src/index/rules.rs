//! The one function that scores an address, for checks and lists alike.

use std::sync::Arc;

use itertools::Itertools;
use repute_core::dispute::Clearance;
use repute_core::score::{Assessment, HalfLife, Immunity, NetworkSummary, Summary};
use repute_core::source::{Claim, Label};
use repute_core::{Address, CategorySet, Name, Network, RangeMap, Timestamp};

use super::ListedSource;

/// What bears on a score besides the address's own reports.
#[derive(Clone, Default)]
pub(crate) struct Rules {
    pub(crate) half_life: HalfLife,
    pub(crate) protected: Arc<RangeMap<Name>>,
    pub(crate) cleared: Arc<RangeMap<Clearance>>,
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
        network: Option<&NetworkSummary>,
        now: Timestamp,
    ) -> Verdict<'_> {
        let claim = self.claim(address.into(), now);
        let protected_as = self.protected.covering(address).last().map(|(_, reason)| reason);
        let around = network.and_then(|network| self.claim_by_hosts(network, now));

        let mut assessment = summary
            .assess(now, self.half_life)
            .or_in_network_at(around.map_or(0, |around| around.confidence))
            .or_listed_at(claim.map_or(0, |claim| claim.confidence));
        if protected_as.is_some() {
            assessment = assessment.overruled_by(Immunity::Protected);
        } else if !address.is_routable() {
            assessment = assessment.overruled_by(Immunity::NotRoutable);
        }
        let hearsay = claim.into_iter().chain(around).reduce(Claim::merge);
        Verdict {
            assessment,
            categories: summary.categories()
                | hearsay.map_or(CategorySet::EMPTY, |claim| claim.categories),
            last_reported: summary.last_reported().or(hearsay.map(|claim| claim.seen_at)),
            protected_as,
            is_claimed: claim.is_some(),
        }
    }

    /// What the reports on a network's hosts say about every address in it.
    pub(crate) fn claim_by_hosts(&self, network: &NetworkSummary, now: Timestamp) -> Option<Claim> {
        let summary = network.counted();
        Some(Claim {
            seen_at: summary.last_reported()?,
            confidence: summary.assess(now, self.half_life).score,
            categories: summary.categories(),
        })
    }

    /// What the sources together say about all of `range`.
    pub(crate) fn claim(&self, range: Network, now: Timestamp) -> Option<Claim> {
        self.claims(range, now).map(|(_, claim)| claim).reduce(Claim::merge)
    }

    /// The sources that accuse their entries and have not expired.
    pub(crate) fn sources_at(&self, now: Timestamp) -> impl Iterator<Item = &ListedSource> {
        self.sources_labelled(None, now)
    }

    /// A protected address has no label, since clients block by labels too.
    pub(crate) fn has_label(&self, address: Address, label: Label, now: Timestamp) -> bool {
        let mut sources = self.sources_labelled(Some(label), now);
        sources.any(|listed| listed.claims.about(address.into()).is_some())
            && !self.protected.covers(address)
    }

    /// Whether any address of `range` is given the label.
    pub(crate) fn has_label_in(&self, range: Network, label: Label, now: Timestamp) -> bool {
        self.sources_labelled(Some(label), now).any(|ListedSource { claims, .. }| {
            claims.about(range).is_some() || claims.singles_in(range.addresses()).next().is_some()
        })
    }

    /// The single addresses that [have the label](Self::has_label), in order.
    pub(crate) fn labelled(&self, label: Label, now: Timestamp) -> Vec<Address> {
        self.sources_labelled(Some(label), now)
            .map(|listed| listed.claims.singles())
            .kmerge()
            .dedup()
            .filter(|address| !self.protected.covers(*address))
            .collect()
    }

    fn sources_labelled(
        &self,
        label: Option<Label>,
        now: Timestamp,
    ) -> impl Iterator<Item = &ListedSource> {
        self.sources
            .iter()
            .filter(move |listed| listed.source.label == label && listed.source.expires_at > now)
    }
}
