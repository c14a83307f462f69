//! How many entries a ranking holds, kept for each shelf as it is built and amended.

use std::iter::Sum;
use std::ops::RangeInclusive;

use repute_core::CategorySet;
use repute_core::category::THEMES;

use super::{Entry, Ranking, Row};

/// Counts single addresses and ranges, but nothing protected.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Census {
    pub entries: usize,
    /// Those with at least one report.
    pub reported: usize,
    /// In the order of [`THEMES`].
    pub by_theme: [usize; THEMES.len()],
}

impl Census {
    pub(super) fn of(ranges: &[Entry], rows: impl Iterator<Item = Row>) -> Self {
        let singles =
            rows.filter(|row| !row.protected).map(|row| Self::one(row.categories, row.has_reports));
        ranges.iter().map(|range| Self::one(range.categories, false)).chain(singles).sum()
    }

    /// After a part of it has left, and something else has come.
    pub(super) fn exchange(self, left: Self, come: Self) -> Self {
        let mut census: Self = [self, come].into_iter().sum();
        census.entries -= left.entries;
        census.reported -= left.reported;
        census.by_theme.iter_mut().zip(left.by_theme).for_each(|(total, part)| *total -= part);
        census
    }

    fn one(categories: CategorySet, reported: bool) -> Self {
        let by_theme =
            THEMES.each_ref().map(|theme| theme.categories.intersects(categories).into());
        Self { entries: 1, reported: reported.into(), by_theme }
    }
}

impl Sum for Census {
    fn sum<I: Iterator<Item = Self>>(parts: I) -> Self {
        parts.fold(Self::default(), |mut total, part| {
            total.entries += part.entries;
            total.reported += part.reported;
            total.by_theme.iter_mut().zip(part.by_theme).for_each(|(total, part)| *total += part);
            total
        })
    }
}

impl Ranking {
    pub(crate) fn census(&self, scores: RangeInclusive<u8>) -> Census {
        self.worst_first(0)
            .filter(|(score, _)| scores.contains(score))
            .map(|(_, shelf)| shelf.census)
            .sum()
    }
}
