//! A shelf's rows in address order, in small pages.
//!
//! The next ranking shares every page without a change, so amending a ranking does not double
//! its memory.

use std::sync::Arc;

use itertools::{EitherOrBoth, Itertools};
use repute_core::Address;

use super::Row;
use super::page::Page;

const PAGE: usize = 64;

/// No page is empty.
#[derive(Debug, Default)]
pub(super) struct Rows {
    pages: Vec<Page>,
    len: usize,
}

/// Collects rows that come in order.
#[derive(Default)]
pub(super) struct RowsBuilder {
    rows: Rows,
    open: Vec<Row>,
}

impl RowsBuilder {
    pub(super) fn push(&mut self, row: Row) {
        self.open.push(row);
        // Twice the usual size, so that a page with one more row is not split at once.
        if self.open.len() == 2 * PAGE {
            self.rows.append(Page::new(self.open.drain(..PAGE).as_slice()));
        }
    }

    fn close_page(&mut self) {
        if !self.open.is_empty() {
            self.rows.append(Page::new(self.open.drain(..).as_slice()));
        }
    }

    pub(super) fn finish(mut self) -> Rows {
        self.close_page();
        self.rows
    }
}

impl Rows {
    pub(super) fn len(&self) -> usize {
        self.len
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = Row> {
        self.pages.iter().flat_map(Page::iter)
    }

    /// Like [`Rows::iter`], for a reader that outlives the ranking.
    pub(super) fn into_shared_iter(self: Arc<Self>) -> impl Iterator<Item = Row> {
        let pages = (0..).map_while(move |number| self.pages.get(number).cloned());
        pages.flat_map(|page: Page| (0..).map_while(move |number| page.get(number)))
    }

    pub(super) fn starting_at(&self, first: Address) -> impl Iterator<Item = Row> {
        let earlier = self.pages.partition_point(|page| page.last_address() < first);
        self.pages
            .iter()
            .skip(earlier)
            .flat_map(Page::iter)
            .skip_while(move |row| row.address < first)
    }

    /// The rows of those `addresses` that have one. They must be in order.
    pub(super) fn among(&self, mut addresses: &[Address]) -> Vec<Row> {
        let mut found = Vec::new();
        for page in &self.pages {
            let last = page.last_address();
            let here = addresses.iter().take_while(|address| **address <= last).count();
            let here = addresses.split_off(..here).unwrap_or_default();
            found.extend(here.iter().filter_map(|address| page.find(*address)));
        }
        found
    }

    /// These rows without those of `leaving`, and with `arrivals`. Both are in order.
    pub(super) fn exchange(&self, mut leaving: &[Row], mut arrivals: &[Row]) -> Self {
        let mut next = RowsBuilder::default();
        for page in &self.pages {
            let last = page.last_address();
            let (gone, come);
            (gone, leaving) = leaving.split_at(leaving.partition_point(|row| row.address <= last));
            (come, arrivals) =
                arrivals.split_at(arrivals.partition_point(|row| row.address <= last));
            next.close_page();
            if gone.is_empty() && come.is_empty() {
                next.rows.append(page.clone());
            } else {
                let both =
                    page.iter().merge_join_by(gone, |row, gone| row.address.cmp(&gone.address));
                both.filter_map(EitherOrBoth::just_left)
                    .merge_by(come.iter().copied(), |a, b| a.address <= b.address)
                    .for_each(|row| next.push(row));
            }
        }
        arrivals.iter().for_each(|row| next.push(*row));
        next.finish()
    }

    fn append(&mut self, page: Page) {
        self.len += page.len();
        self.pages.push(page);
    }
}

impl PartialEq for Rows {
    fn eq(&self, other: &Self) -> bool {
        self.iter().eq(other.iter())
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use proptest::prelude::*;
    use repute_core::CategorySet;
    use repute_core::testing::seeded;

    use super::*;

    /// The first 500 are the last of IPv4.
    fn numbered(number: u128) -> Address {
        Address::from_bits((1 << 48) - 500 + number)
    }

    fn row(number: &u128) -> Row {
        Row {
            address: numbered(*number),
            categories: CategorySet::of(&[1 + (number % 58) as u8]),
            last_reported: Default::default(),
            has_reports: number.is_multiple_of(2),
            protected: number.is_multiple_of(3),
        }
    }

    proptest! {
        #![proptest_config(seeded(48))]

        #[test]
        fn agrees_with_a_sorted_set(rounds in prop::collection::vec(prop::collection::btree_set(0..900u128, 0..300), 1..8), first in 0..900u128) {
            let (mut rows, mut twin) = (Rows::default(), BTreeSet::new());
            for toggled in rounds {
                let leaving = rows.among(&toggled.iter().copied().map(numbered).collect_vec());
                rows = rows.exchange(&leaving, &toggled.difference(&twin).map(row).collect_vec());
                twin = &twin ^ &toggled;
                prop_assert!(rows.starting_at(numbered(first)).eq(twin.range(first..).map(row)));
            }
            prop_assert_eq!(rows.len(), twin.len());
            prop_assert!(Arc::new(rows).into_shared_iter().eq(twin.iter().map(row)));
        }
    }
}
