//! The account of rows that were left out, or not taken quite as written.

use std::collections::BTreeMap;
use std::fmt;

const MOST_EXAMPLES: usize = 3;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum SkipReason {
    NoAddress,
    LeadingZeros,
    SeveralAddresses,
    /// Only single addresses take a label.
    Range,
    BrokenRow,
    BadConfidence,
    SpecialPurpose,
    /// Merged into the first row about the same range.
    Duplicate,
}

impl fmt::Display for SkipReason {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::NoAddress => "not an address or range",
            Self::LeadingZeros => "leading zeros",
            Self::SeveralAddresses => "several addresses on a line",
            Self::Range => "a range, which takes no label",
            Self::BrokenRow => "broken row",
            Self::BadConfidence => "unusable confidence",
            Self::SpecialPurpose => "special-purpose address or range",
            Self::Duplicate => "duplicate",
        })
    }
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Skipped {
    pub reason: SkipReason,
    pub count: usize,
    /// The first few, each as `line 7: cause`.
    pub examples: Vec<String>,
}

/// How a row that was kept differs from what it said.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Remark {
    UnnamedCells,
    NoConfidence,
    BadCategories,
    AmbiguousDate,
    BadDate,
    FutureDate,
    PartlySpecial,
}

impl Remark {
    /// Follows "1 row" and "3 rows" alike.
    fn words(self) -> &'static str {
        match self {
            Self::UnnamedCells => "had more than an address, which only a header could explain",
            Self::NoConfidence => "had no confidence and took the import's",
            Self::BadCategories => "had unreadable categories and took the import's",
            Self::AmbiguousDate => "had a date with two readings and took the import's",
            Self::BadDate => "had an unreadable date and took the import's",
            Self::FutureDate => "had a date in the future and took the import's",
            Self::PartlySpecial => "lost the special-purpose part of a range",
        }
    }
}

/// A cause is printed only if it becomes an example, so a million bad rows cost little.
#[derive(Default)]
pub(super) struct Tally {
    skipped: BTreeMap<SkipReason, Skipped>,
    /// How many rows, and the first of them.
    remarks: BTreeMap<Remark, (usize, String)>,
}

impl Tally {
    pub(super) fn skip(&mut self, reason: SkipReason, line: usize, cause: impl fmt::Display) {
        let none_yet = || Skipped { reason, count: 0, examples: Vec::new() };
        let skipped = self.skipped.entry(reason).or_insert_with(none_yet);
        skipped.count += 1;
        if skipped.examples.len() < MOST_EXAMPLES {
            skipped.examples.push(format!("line {line}: {cause}"));
        }
    }

    pub(super) fn remark(&mut self, remark: Remark, line: usize, cause: impl fmt::Display) {
        self.remarks.entry(remark).or_insert_with(|| (0, format!("line {line}: {cause}"))).0 += 1;
    }

    pub(super) fn count(&self, reason: SkipReason) -> usize {
        self.skipped.get(&reason).map_or(0, |skipped| skipped.count)
    }

    pub(super) fn has(&self, remark: Remark) -> bool {
        self.remarks.contains_key(&remark)
    }

    /// One example of each reason for skipping.
    pub(super) fn first_causes(&self) -> String {
        let firsts = self.skipped.values().filter_map(|skipped| skipped.examples.first().cloned());
        firsts.collect::<Vec<_>>().join("; ")
    }

    /// What was skipped, and the remarks as notes.
    pub(super) fn finish(self) -> (Vec<Skipped>, Vec<String>) {
        let note = |(remark, (count, first)): (Remark, (usize, String))| {
            let rows = if count == 1 { "row" } else { "rows" };
            format!("{count} {rows} {} ({first})", remark.words())
        };
        (self.skipped.into_values().collect(), self.remarks.into_iter().map(note).collect())
    }
}
