//! Turns rows into entries, and accounts for each row that gives none.

use std::{fmt, mem};

use repute_core::Network;
use repute_core::source::{Claim, SourceEntry};
use repute_core::text::Quoted;

use super::rows::Row;
use super::tally::{Remark, Tally};
use super::{LimitError, ListOptions, SkipReason};
use crate::date::{DateError, parse_date};
use crate::range::is_range;
use crate::table::{Field, parse_categories};

struct Entry {
    range: Network,
    claim: Claim,
    line: usize,
}

pub(super) struct Collector<'a> {
    options: &'a ListOptions,
    /// Leading zeros are padding, and decimal.
    padding: bool,
    entries: Vec<Entry>,
    tally: Tally,
    /// The ranges of the current row; a field only to keep its memory.
    ranges: Vec<Network>,
}

impl<'a> Collector<'a> {
    pub(super) fn new(options: &'a ListOptions, padding: bool) -> Self {
        Self { options, padding, entries: Vec::new(), tally: Tally::default(), ranges: Vec::new() }
    }

    pub(super) fn add(&mut self, row: &Row) -> Result<(), LimitError> {
        let line = row.record.line;
        self.ranges.clear();
        if self.read_ranges(row).is_none() || !self.keep_routable(row)? {
            return Ok(());
        }
        if let Some(claim) = self.claim(row) {
            self.entries.extend(self.ranges.iter().map(|&range| Entry { range, claim, line }));
        }
        self.options.limits.check_count(self.entries.len(), line)
    }

    pub(super) fn finish(self) -> Result<(Vec<SourceEntry>, Tally), LimitError> {
        let Self { options, mut entries, mut tally, .. } = self;
        // The order of `Network`, with each key worked out once. The sort is stable, so the first
        // of equal ranges is the one from the earliest line.
        entries.sort_by_cached_key(|entry| (entry.range.first(), entry.range.prefix_len()));
        entries.dedup_by(|later, first| {
            let is_duplicate = later.range == first.range;
            if is_duplicate {
                first.claim = first.claim.merge(later.claim);
                let cause = format_args!("{} is on line {} too", first.range, first.line);
                tally.skip(SkipReason::Duplicate, later.line, cause);
            }
            is_duplicate
        });
        options.limits.check_cover(entries.iter().map(|entry| (entry.range, entry.line)))?;
        Ok((entries.into_iter().map(|entry| (entry.range, entry.claim)).collect(), tally))
    }

    fn skip<T>(&mut self, row: &Row, reason: SkipReason, cause: impl fmt::Display) -> Option<T> {
        self.tally.skip(reason, row.record.line, cause);
        None
    }

    /// Fills `self.ranges`, or skips the row.
    fn read_ranges(&mut self, row: &Row) -> Option<()> {
        if let Err(error) = row.shape {
            return self.skip(row, SkipReason::BrokenRow, error);
        }
        match row.range().read(self.padding, &mut self.ranges) {
            Err(error) if error.is_leading_zeros() => {
                self.skip(row, SkipReason::LeadingZeros, error)
            }
            Err(error) => self.skip(row, SkipReason::NoAddress, error),
            Ok(()) if self.options.label.is_some() && !self.is_one_address() => {
                self.skip(row, SkipReason::Range, quoted(row.cell(Field::Address)))
            }
            Ok(()) if row.columns.has_header() => Some(()),
            Ok(()) => self.check_unnamed_cells(row),
        }
    }

    fn is_one_address(&self) -> bool {
        matches!(self.ranges.as_slice(), [range] if range.single().is_some())
    }

    /// Without a header, a second address may be the end of a span, a target or another entry.
    fn check_unnamed_cells(&mut self, row: &Row) -> Option<()> {
        let unnamed = || row.record.filled().filter(|(at, _)| row.columns.field(*at).is_none());
        if unnamed().any(|(_, cell)| cell.contains(['.', ':']) && is_range(cell)) {
            let cause = "put each address on its own line, or name the columns start and end";
            return self.skip(row, SkipReason::SeveralAddresses, cause);
        }
        if let Some((_, cell)) = unnamed().next() {
            self.tally.remark(Remark::UnnamedCells, row.record.line, quoted(cell));
        }
        Some(())
    }

    /// Cuts the special-purpose parts out of `self.ranges`; false if nothing is left. Only a
    /// range with a public part can be too wide.
    fn keep_routable(&mut self, row: &Row) -> Result<bool, LimitError> {
        let is_public_address = |range: &Network| range.single().is_some_and(|a| a.is_routable());
        if self.ranges.iter().all(is_public_address) {
            return Ok(true);
        }
        let (line, written) = (row.record.line, mem::take(&mut self.ranges));
        for range in &written {
            let parts = range.routable_parts();
            if !parts.is_empty() {
                self.options.limits.check_width(*range, line)?;
            }
            self.ranges.extend(parts);
        }
        let cell = quoted(row.cell(Field::Address));
        if self.ranges.is_empty() {
            let cause = format_args!("{cell} is not routed on the public internet");
            self.tally.skip(SkipReason::SpecialPurpose, line, cause);
        } else if self.ranges != written {
            self.tally.remark(Remark::PartlySpecial, line, cell);
        }
        Ok(!self.ranges.is_empty())
    }

    /// The confidence decides who is blocked, so a row with a bad one is skipped. Categories and
    /// dates only describe, and fall back to the import's.
    fn claim(&mut self, row: &Row) -> Option<Claim> {
        let ListOptions { confidence, categories, now, date_order, .. } = *self.options;
        let mut claim = Claim { confidence, categories, seen_at: now };
        let line = row.record.line;
        let own = |field| Some(row.cell(field)).filter(|cell| !cell.is_empty());

        if let Some(cell) = own(Field::Confidence) {
            let Some(confidence) = parse_confidence(cell) else {
                let cause = format_args!("{} is not a whole number from 0 to 100", quoted(cell));
                return self.skip(row, SkipReason::BadConfidence, cause);
            };
            claim.confidence = confidence;
        } else if row.columns.place(Field::Confidence).is_some() {
            self.tally.remark(Remark::NoConfidence, line, quoted(row.cell(Field::Address)));
        }
        match own(Field::Categories).map(parse_categories) {
            Some(Ok(categories)) => claim.categories = categories,
            Some(Err(error)) => self.tally.remark(Remark::BadCategories, line, error),
            None => {}
        }
        match own(Field::Date).map(|cell| parse_date(cell, date_order)) {
            Some(Ok(date)) if date > now => self.tally.remark(Remark::FutureDate, line, date),
            Some(Ok(date)) => claim.seen_at = date,
            Some(Err(error @ DateError::Ambiguous(_))) => {
                self.tally.remark(Remark::AmbiguousDate, line, error);
            }
            Some(Err(error)) => self.tally.remark(Remark::BadDate, line, error),
            None => {}
        }
        Some(claim)
    }
}

/// Reads `87`, `87%` or `87.0`. A fraction is not rounded: `0.9` may be on a scale up to 1.
fn parse_confidence(cell: &str) -> Option<u8> {
    let cell = cell.strip_suffix('%').unwrap_or(cell).trim_end();
    let number: f64 = cell.parse().or_else(|_| cell.replace(',', ".").parse()).ok()?;
    ((0.0..=100.0).contains(&number) && number.fract() == 0.0).then_some(number as u8)
}

/// Copies the cell only if it is printed.
fn quoted(cell: &str) -> impl fmt::Display {
    fmt::from_fn(move |f| write!(f, "{}", Quoted::new(cell)))
}
