//! Builds a ranking: from nothing, or from the one before and the addresses that changed.

use std::collections::BTreeSet;
use std::sync::Arc;

use itertools::{EitherOrBoth, Itertools, izip};
use repute_core::score::Summary;
use repute_core::search::Search;
use repute_core::source::Claim;
use repute_core::{Address, Network, Timestamp};
use repute_net::geo::Databases;

use super::{Boards, Entry, Ranking, Row, RowsBuilder, Shelf};
use crate::filing::networks::homes;
use crate::index::{Index, Rules};

const PAGE: usize = 1_024;

/// Something for each score.
struct Sorter<T>(Vec<T>);

impl<T: Default> Sorter<T> {
    fn new() -> Self {
        Self((0..=100).map(|_| T::default()).collect())
    }

    fn at(&mut self, score: u8, put: impl FnOnce(&mut T)) {
        if let Some(shelf) = self.0.get_mut(usize::from(score)) {
            put(shelf);
        }
    }
}

fn scored(
    index: &Index,
    rules: &Rules,
    address: Address,
    summary: &Summary,
    at: Timestamp,
) -> (u8, Row) {
    let verdict = rules.verdict(address, summary, index.network(address).as_ref(), at);
    let row = Row {
        address,
        categories: verdict.categories,
        last_reported: verdict.last_reported.unwrap_or(at),
        has_reports: !summary.is_empty(),
        protected: verdict.protected_as.is_some(),
    };
    (verdict.assessment.score, row)
}

impl Ranking {
    pub(super) fn build(
        index: &Index,
        rules: Arc<Rules>,
        scored_at: Timestamp,
        now: Timestamp,
    ) -> Self {
        let mut rows = Sorter::<RowsBuilder>::new();
        let mut from = Some(Address::MIN);
        while let Some(first) = from {
            let reported = index.summaries_from(first, PAGE);
            let last = reported.get(PAGE - 1).map_or(Address::MAX, |(last, _)| *last);
            let imported = rules.claimed_singles(first..=last, scored_at);
            for known in reported.iter().merge_join_by(imported, |(a, _), b| a.cmp(b)) {
                let (address, summary) = match known {
                    EitherOrBoth::Left(reported) | EitherOrBoth::Both(reported, _) => *reported,
                    EitherOrBoth::Right(address) => (address, Summary::default()),
                };
                let (score, row) = scored(index, &rules, address, &summary, scored_at);
                rows.at(score, |rows| rows.push(row));
            }
            from = last.next();
        }

        let networks = index.networks();
        let shelves = rows
            .0
            .into_iter()
            .zip(ranges(index, &networks, &rules, scored_at).0)
            .map(|(rows, ranges)| Shelf::new(ranges.into(), rows.finish()));
        let (shelves, networks) = (shelves.collect(), networks.into());
        Self { shelves, networks, rules, scored_at, built_at: now, ..Self::default() }
    }

    /// Adds the boards from which searches by place show up to `shown` addresses.
    pub(super) fn with_boards(self, geo: Arc<Databases>, shown: usize) -> Self {
        Self { boards: Boards::draw_up(&self.shelves, geo, shown), ..self }
    }

    /// Scores the `changed` addresses again, which must be in order, and their networks with all
    /// their hosts. Copies the rest.
    pub(super) fn amend(&self, index: &Index, changed: &[Address], now: Timestamp) -> Self {
        let homes = homes(changed.iter().copied());
        let hosts = homes.iter().flat_map(|home| self.search(Search::Range(*home), usize::MAX));
        let changed = &changed.iter().copied().merge(hosts.sorted()).dedup().collect_vec();
        let (networks, ranges) = self.ranges_after(index, &homes);

        let mut arrivals = Sorter::<Vec<Row>>::new();
        for &address in changed {
            let summary = index.summary(address);
            let is_imported =
                || self.rules.claimed_singles(address..=address, self.scored_at).next().is_some();
            if !summary.is_empty() || is_imported() {
                let (score, row) = scored(index, &self.rules, address, &summary, self.scored_at);
                arrivals.at(score, |rows| rows.push(row));
            }
        }

        let (mut shelves, mut departures) = (Vec::new(), Vec::new());
        for (score, shelf, arrivals, ranges) in izip!(0..=100, &self.shelves, &arrivals.0, ranges) {
            let leaving = shelf.rows.among(changed);
            shelves.push(shelf.exchange(ranges, &leaving, arrivals));
            departures.extend(leaving.into_iter().map(|row| (score, row.address)));
        }
        let scores = (0..=100)
            .zip(&arrivals.0)
            .flat_map(|(score, rows)| rows.iter().map(move |row| (score, row.address)));
        Self {
            boards: self.boards.amend(&departures, scores, &shelves),
            shelves,
            networks,
            rules: Arc::clone(&self.rules),
            scored_at: self.scored_at,
            built_at: now,
            selections: Default::default(),
        }
    }

    /// The scored networks and each shelf's ranges, once hosts in `homes` have changed.
    fn ranges_after(
        &self,
        index: &Index,
        homes: &[Network],
    ) -> (Arc<[Network]>, Vec<Arc<Vec<Entry>>>) {
        let is_or_was_scored = |home: &Network| {
            self.networks.binary_search(home).is_ok() || index.network(home.first()).is_some()
        };
        if !homes.iter().any(is_or_was_scored) {
            let ranges = self.shelves.iter().map(|shelf| Arc::clone(&shelf.ranges));
            return (Arc::clone(&self.networks), ranges.collect());
        }
        let networks = index.networks();
        let ranges = ranges(index, &networks, &self.rules, self.scored_at);
        (networks.into(), ranges.0.into_iter().map(Arc::new).collect())
    }
}

/// The sources' ranges and the scored networks, with what is protected cut out.
fn ranges(index: &Index, networks: &[Network], rules: &Rules, at: Timestamp) -> Sorter<Vec<Entry>> {
    let claimed = rules.claimed_ranges(at).chain(networks.iter().copied());
    let mut entries = Sorter::<Vec<Entry>>::new();
    for range in BTreeSet::from_iter(claimed.flat_map(|range| rules.protected.cut_out_of(range))) {
        let is_in_one_network = range.first().home().is_some_and(|home| home.contains(range));
        let network = index.network(range.first()).filter(|_| is_in_one_network);
        let around = network.and_then(|network| rules.claim_by_hosts(&network, at));
        if let Some(claim) = rules.claim(range, at).into_iter().chain(around).reduce(Claim::merge) {
            let entry = Entry {
                range,
                score: claim.confidence,
                categories: claim.categories,
                last_reported: claim.seen_at,
            };
            entries.at(entry.score, |entries| entries.push(entry));
        }
    }
    entries
}
