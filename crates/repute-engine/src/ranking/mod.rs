//! Every known address by score: the prepared snapshot that lists are cut from.
//!
//! A ranking never changes, so any number of downloads share one. It is scored at a clock tick
//! that all nodes share, which makes it a pure function of the database and lets nodes agree.

mod build;
mod ranker;
mod selection;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use repute_core::{Address, CategorySet, Network, Timestamp};

pub(crate) use self::ranker::Ranker;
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
    rows: Arc<Vec<Row>>,
}

#[derive(Default)]
pub(crate) struct Ranking {
    /// By score, from 0 to 100.
    shelves: Vec<Shelf>,
    rules: Arc<Rules>,
    scored_at: Timestamp,
    pub(crate) built_at: Timestamp,
    selections: selection::Cache,
}

impl Ranking {
    /// The number of single addresses that are reported or imported.
    pub(crate) fn len(&self) -> usize {
        self.shelves.iter().map(|shelf| shelf.rows.len()).sum()
    }

    /// The shelves from 100 down to `minimum`.
    fn worst_first(&self, minimum: u8) -> impl Iterator<Item = (u8, &Shelf)> {
        (0..=100).zip(&self.shelves).skip(minimum.into()).rev()
    }
}
