//! Every known address by score: the prepared snapshot that lists and searches are cut from.
//!
//! A ranking never changes, so any number of downloads share one. It is scored at a clock tick
//! that all nodes share, which makes it a pure function of the database and lets nodes agree.

mod boards;
mod build;
mod census;
mod listed;
mod page;
mod ranker;
mod rows;
mod selection;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use repute_core::search::Search;
use repute_core::{Address, CategorySet, Network, Timestamp};

use self::boards::Boards;
pub use self::boards::HeadCount;
pub use self::census::Census;
pub(crate) use self::ranker::Ranker;
use self::rows::{Rows, RowsBuilder};
pub use self::selection::ListQuery;
pub(crate) use self::selection::Selection;
use crate::index::Rules;

/// One line of a list.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Entry {
    pub range: Network,
    pub score: u8,
    pub categories: CategorySet,
    pub last_reported: Timestamp,
}

/// A single address on a shelf. The shelf gives its score.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
struct Row {
    address: Address,
    categories: CategorySet,
    last_reported: Timestamp,
    has_reports: bool,
    /// Protected addresses are known, with a score of 0, but in no list.
    protected: bool,
}

/// All that has one score, in address order. A shelf without changes is shared with the
/// ranking before.
#[derive(Debug, Clone, Default, PartialEq)]
struct Shelf {
    ranges: Arc<Vec<Entry>>,
    rows: Arc<Rows>,
    census: Census,
}

impl Shelf {
    fn new(ranges: Arc<Vec<Entry>>, rows: Rows) -> Self {
        Self { census: Census::of(&ranges, rows.iter()), ranges, rows: rows.into() }
    }

    /// With other ranges, without the rows that are `leaving`, and with `arrivals`.
    fn exchange(&self, ranges: Arc<Vec<Entry>>, leaving: &[Row], arrivals: &[Row]) -> Self {
        if leaving.is_empty() && arrivals.is_empty() && ranges == self.ranges {
            return self.clone();
        }
        let left = Census::of(&self.ranges, leaving.iter().copied());
        let census = self.census.exchange(left, Census::of(&ranges, arrivals.iter().copied()));
        Self { census, ranges, rows: self.rows.exchange(leaving, arrivals).into() }
    }

    fn addresses_in(&self, range: Network) -> impl Iterator<Item = Address> {
        self.rows
            .starting_at(range.first())
            .map(|row| row.address)
            .take_while(move |address| *address <= range.last())
    }
}

#[derive(Default)]
pub(crate) struct Ranking {
    /// By score, from 0 to 100.
    shelves: Vec<Shelf>,
    /// The networks that are scored as a whole, in order.
    networks: Arc<[Network]>,
    boards: Boards,
    rules: Arc<Rules>,
    pub(crate) scored_at: Timestamp,
    pub(crate) built_at: Timestamp,
    selections: selection::Cache,
}

impl Ranking {
    /// The number of single addresses that are reported or imported.
    pub(crate) fn len(&self) -> usize {
        self.shelves.iter().map(|shelf| shelf.rows.len()).sum()
    }

    /// Up to `most` addresses, worst first. It takes a binary search on each shelf, or one board.
    pub(crate) fn search(&self, search: Search, most: usize) -> Vec<Address> {
        match search {
            Search::Range(range) => self
                .worst_first(0)
                .flat_map(|(_, shelf)| shelf.addresses_in(range))
                // IPv4 addresses sort within ::/64, and are no part of it.
                .filter(|address| range.contains(*address))
                .take(most)
                .collect(),
            Search::Place(place) => self.boards.worst_in(place).take(most).collect(),
        }
    }

    /// The shelves from 100 down to `minimum`.
    fn worst_first(&self, minimum: u8) -> impl Iterator<Item = (u8, &Shelf)> {
        (0..=100).zip(&self.shelves).skip(minimum.into()).rev()
    }
}
