//! The sources' claims, less what granted disputes overrule.

use std::ops::RangeInclusive;

use itertools::Itertools;
use repute_core::source::Claim;
use repute_core::{Address, Network, Timestamp};

use super::{ListedSource, Rules};

impl Rules {
    /// What each source says about all of `range`.
    pub(crate) fn claims(
        &self,
        range: Network,
        now: Timestamp,
    ) -> impl Iterator<Item = (&ListedSource, Claim)> {
        self.sources_at(now)
            .filter_map(move |listed| Some((listed, listed.claims.about(range)?)))
            .filter(move |(listed, _)| self.holes(listed, range).next().is_none())
    }

    /// The single addresses that sources accuse within `span`, in order.
    pub(crate) fn claimed_singles(
        &self,
        span: RangeInclusive<Address>,
        now: Timestamp,
    ) -> impl Iterator<Item = Address> {
        let of_each = self.sources_at(now).map(|listed| {
            let singles = listed.claims.singles_in(span.clone());
            singles.filter(move |address| self.holes(listed, (*address).into()).next().is_none())
        });
        of_each.kmerge().dedup()
    }

    /// The ranges that sources accuse, in pieces where a cleared scope lies within one.
    pub(crate) fn claimed_ranges(&self, now: Timestamp) -> impl Iterator<Item = Network> {
        self.sources_at(now).flat_map(move |listed| {
            let ranges = listed.claims.ranges();
            ranges.flat_map(move |range| range.without(&self.holes(listed, range).collect_vec()))
        })
    }

    /// The scopes that touch `range`, and about which this source is overruled.
    fn holes(&self, listed: &ListedSource, range: Network) -> impl Iterator<Item = Network> {
        let touching = self.cleared.overlapping(range);
        touching
            .filter(|(_, clearance)| clearance.overrules(&listed.source))
            .map(|(scope, _)| scope)
    }
}
