//! Builds a ranking: from nothing, or from the one before and the addresses that changed.

use std::collections::BTreeSet;
use std::sync::Arc;

use itertools::{EitherOrBoth, Itertools};
use repute_core::score::Summary;
use repute_core::{Address, Timestamp};
use repute_net::geo::Databases;

use super::{Boards, Entry, Ranking, Row, RowsBuilder, Shelf};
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

fn scored(rules: &Rules, address: Address, summary: &Summary, at: Timestamp) -> (u8, Row) {
    let verdict = rules.verdict(address, summary, at);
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
            let imported =
                rules.sources_at(scored_at).map(|listed| listed.claims.singles_in(first..=last));
            for known in
                reported.iter().merge_join_by(imported.kmerge().dedup(), |(a, _), b| a.cmp(b))
            {
                let (address, summary) = match known {
                    EitherOrBoth::Left(reported) | EitherOrBoth::Both(reported, _) => *reported,
                    EitherOrBoth::Right(address) => (address, Summary::default()),
                };
                let (score, row) = scored(&rules, address, &summary, scored_at);
                rows.at(score, |rows| rows.push(row));
            }
            from = last.next();
        }

        let shelves = rows
            .0
            .into_iter()
            .zip(ranges(&rules, scored_at).0)
            .map(|(rows, ranges)| Shelf::new(ranges.into(), rows.finish()));
        Self { shelves: shelves.collect(), rules, scored_at, built_at: now, ..Self::default() }
    }

    /// Adds the boards from which searches by place show up to `shown` addresses.
    pub(super) fn with_boards(self, geo: Arc<Databases>, shown: usize) -> Self {
        Self { boards: Boards::draw_up(&self.shelves, geo, shown), ..self }
    }

    /// Scores the `changed` addresses again, which must be in order, and copies the rest.
    pub(super) fn amend(&self, index: &Index, changed: &[Address], now: Timestamp) -> Self {
        let mut arrivals = Sorter::<Vec<Row>>::new();
        for &address in changed {
            let summary = index.summary(address);
            let is_imported = || {
                self.rules
                    .sources_at(self.scored_at)
                    .any(|listed| listed.claims.singles_in(address..=address).count() > 0)
            };
            if !summary.is_empty() || is_imported() {
                let (score, row) = scored(&self.rules, address, &summary, self.scored_at);
                arrivals.at(score, |rows| rows.push(row));
            }
        }

        let (mut shelves, mut departures) = (Vec::new(), Vec::new());
        for ((score, shelf), arrivals) in (0..=100).zip(&self.shelves).zip(&arrivals.0) {
            let leaving =
                shelf.rows.iter().merge_join_by(changed, |row, address| row.address.cmp(address));
            let leaving = leaving.filter_map(|both| Some(*both.both()?.1)).collect_vec();
            shelves.push(if leaving.is_empty() && arrivals.is_empty() {
                shelf.clone()
            } else {
                Shelf::new(Arc::clone(&shelf.ranges), shelf.rows.exchange(&leaving, arrivals))
            });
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

/// The sources' ranges, with what is protected cut out.
fn ranges(rules: &Rules, at: Timestamp) -> Sorter<Vec<Entry>> {
    let claimed = rules.sources_at(at).flat_map(|listed| listed.claims.ranges());
    let mut entries = Sorter::<Vec<Entry>>::new();
    for range in BTreeSet::from_iter(claimed.flat_map(|range| rules.protected.cut_out_of(range))) {
        if let Some(claim) = rules.claim(range, at) {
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
