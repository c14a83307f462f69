//! Builds a ranking: from nothing, or from the one before and the addresses that changed.

use std::collections::BTreeSet;
use std::sync::Arc;

use itertools::{EitherOrBoth, Itertools};
use repute_core::score::Summary;
use repute_core::{Address, Timestamp};
use repute_net::geo::Databases;

use super::{Boards, Entry, Ranking, Row, Shelf};
use crate::index::{Index, Rules};

const PAGE: usize = 1_024;

/// Items by score.
struct Sorter<T>(Vec<Vec<T>>);

impl<T> Sorter<T> {
    fn new() -> Self {
        Self((0..=100).map(|_| Vec::new()).collect())
    }

    fn put(&mut self, score: u8, item: T) {
        if let Some(shelf) = self.0.get_mut(usize::from(score)) {
            shelf.push(item);
        }
    }
}

impl Sorter<Row> {
    fn score(&mut self, rules: &Rules, address: Address, summary: &Summary, at: Timestamp) {
        let verdict = rules.verdict(address, summary, at);
        let row = Row {
            address,
            categories: verdict.categories,
            last_reported: verdict.last_reported.unwrap_or(at),
            has_reports: !summary.is_empty(),
            protected: verdict.protected_as.is_some(),
        };
        self.put(verdict.assessment.score, row);
    }
}

impl Ranking {
    pub(super) fn build(
        index: &Index,
        rules: Arc<Rules>,
        scored_at: Timestamp,
        now: Timestamp,
    ) -> Self {
        let mut rows = Sorter::new();
        let mut from = Some(Address::MIN);
        while let Some(first) = from {
            let reported = index.summaries_from(first, PAGE);
            let last = reported.get(PAGE - 1).map_or(Address::MAX, |(last, _)| *last);
            let imported =
                rules.sources_at(scored_at).map(|listed| listed.claims.singles_in(first..=last));
            for known in
                reported.iter().merge_join_by(imported.kmerge().dedup(), |(a, _), b| a.cmp(b))
            {
                let (address, summary) = match known {
                    EitherOrBoth::Left(reported) | EitherOrBoth::Both(reported, _) => *reported,
                    EitherOrBoth::Right(address) => (address, Summary::default()),
                };
                rows.score(&rules, address, &summary, scored_at);
            }
            from = last.next();
        }

        let shelves =
            rows.0.into_iter().zip(ranges(&rules, scored_at).0).map(|(mut rows, ranges)| {
                rows.shrink_to_fit();
                Shelf::new(ranges.into(), rows)
            });
        Self { shelves: shelves.collect(), rules, scored_at, built_at: now, ..Self::default() }
    }

    /// Adds the boards from which searches by place show up to `shown` addresses.
    pub(super) fn with_boards(self, geo: Arc<Databases>, shown: usize) -> Self {
        Self { boards: Boards::draw_up(&self.shelves, geo, shown), ..self }
    }

    /// Scores the `changed` addresses again, which must be in order, and copies the rest.
    pub(super) fn amend(&self, index: &Index, changed: &[Address], now: Timestamp) -> Self {
        let mut arrivals = Sorter::new();
        for &address in changed {
            let summary = index.summary(address);
            let is_imported = || {
                self.rules
                    .sources_at(self.scored_at)
                    .any(|listed| listed.claims.singles_in(address..=address).count() > 0)
            };
            if !summary.is_empty() || is_imported() {
                arrivals.score(&self.rules, address, &summary, self.scored_at);
            }
        }

        let (mut shelves, mut departures) = (Vec::new(), Vec::new());
        for ((score, shelf), arrivals) in (0..=100).zip(&self.shelves).zip(&arrivals.0) {
            let leaving = shelf.rows.iter().merge_join_by(changed, |row, address| row.address.cmp(address));
            let leaving = leaving.filter_map(|both| Some(*both.both()?.1)).collect_vec();
            shelves.push(exchange(shelf, &leaving, arrivals));
            departures.extend(leaving.into_iter().map(|address| (score, address)));
        }
        let scores = (0..=100)
            .zip(&arrivals.0)
            .flat_map(|(score, rows)| rows.iter().map(move |row| (score, row.address)));
        Self {
            boards: self.boards.amend(&departures, scores, &shelves),
            shelves,
            rules: Arc::clone(&self.rules),
            scored_at: self.scored_at,
            built_at: now,
            selections: Default::default(),
        }
    }
}

/// The shelf without the rows of `leaving`, and with `arrivals`.
fn exchange(shelf: &Shelf, leaving: &[Address], arrivals: &[Row]) -> Shelf {
    if leaving.is_empty() && arrivals.is_empty() {
        return shelf.clone();
    }
    let staying = shelf.rows.iter().merge_join_by(leaving, |row, address| row.address.cmp(address));
    let mut rows = Vec::with_capacity(shelf.rows.len() - leaving.len() + arrivals.len());
    rows.extend(staying.filter_map(EitherOrBoth::just_left).merge_by(arrivals, |a, b| a.address <= b.address));
    Shelf::new(Arc::clone(&shelf.ranges), rows)
}

/// The sources' ranges, with what is protected cut out.
fn ranges(rules: &Rules, at: Timestamp) -> Sorter<Entry> {
    let claimed = rules.sources_at(at).flat_map(|listed| listed.claims.ranges());
    let mut entries = Sorter::new();
    for range in BTreeSet::from_iter(claimed.flat_map(|range| rules.protected.cut_out_of(range))) {
        if let Some(claim) = rules.claim(range, at) {
            let entry = Entry {
                range,
                score: claim.confidence,
                categories: claim.categories,
                last_reported: claim.seen_at,
            };
            entries.put(entry.score, entry);
        }
    }
    entries
}
