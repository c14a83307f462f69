//! Lists of addresses and ranges, as feeds publish them.
//!
//! An import replaces what its source said before, and firewalls act on the result. So a file is
//! refused whole if it may be something else than the list: an error page, a notice, a part of
//! it, or a list that would block a large share of the internet.

mod collector;
mod json;
mod limits;
mod rows;
mod tally;
mod tor;

use std::fmt;

use repute_core::source::{Label, SourceEntry};
use repute_core::text::Quoted;
use repute_core::{CategorySet, Timestamp};

use self::collector::Collector;
pub use self::limits::{LimitError, ListLimits};
use self::rows::Rows;
use self::tally::Remark;
pub use self::tally::{SkipReason, Skipped};
use crate::date::DateOrder;
use crate::encoding::{ContentError, text_of};

/// Progress is told after this many rows.
const ROWS_PER_STEP: usize = 8192;

/// The share of the work that is done when the last row is read. Sorting is the rest.
const READING_SHARE: f64 = 0.8;

/// The most addresses that one file may label. Any key can ask for all of them in one answer.
const MOST_LABELLED: usize = 100_000;

#[derive(Debug, Clone)]
pub struct ListOptions {
    /// With a label, only single addresses are read.
    pub label: Option<Label>,
    /// For rows without their own.
    pub confidence: u8,
    /// For rows without their own.
    pub categories: CategorySet,
    /// The date of rows without one, and of rows with a later one.
    pub now: Timestamp,
    pub date_order: Option<DateOrder>,
    pub limits: ListLimits,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct List {
    pub layout: Layout,
    /// Sorted, never empty, and each range once. A range may lie within another.
    pub entries: Vec<SourceEntry>,
    pub skipped: Vec<Skipped>,
    /// What else the operator should know about how the file was read.
    pub notes: Vec<String>,
    /// Whether [`ListOptions::date_order`] would have made more dates readable.
    pub needs_date_order: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Layout {
    Plain,
    Table { delimiter: char },
    Json,
    JsonLines,
    TorExits,
}

impl fmt::Display for Layout {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Plain => f.write_str("plain list"),
            Self::Table { delimiter: ',' } => f.write_str("comma-separated table"),
            Self::Table { delimiter: ';' } => f.write_str("semicolon-separated table"),
            Self::Table { delimiter: '\t' } => f.write_str("tab-separated table"),
            Self::Table { delimiter } => write!(f, "table separated by '{delimiter}'"),
            Self::Json => f.write_str("JSON list"),
            Self::JsonLines => f.write_str("JSON lines"),
            Self::TorExits => f.write_str("list of Tor exits"),
        }
    }
}

/// Why a whole file is refused.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum ListError {
    #[error(transparent)]
    Content(#[from] ContentError),
    #[error(transparent)]
    Limit(#[from] LimitError),
    #[error("the file has no entries, only comments or a header")]
    NoRows,
    #[error("the file is not a list of addresses; it begins {0}")]
    Prose(Quoted),
    #[error("the file has no usable entry; {0}")]
    NothingUsable(String),
    #[error(
        "the file is Tor's list of exits, which is no evidence of abuse; give it the label tor"
    )]
    TorExits,
    #[error("line {0} lacks the exit's address or time, so the file may be cut short")]
    IncompleteExit(usize),
    #[error("the file has {0} addresses, and a label takes at most {MOST_LABELLED}")]
    TooManyToLabel(usize),
    #[error("the file is not valid JSON, and may be cut short: {0}")]
    InvalidJson(String),
    #[error("the file is a message in JSON rather than a list: {0}")]
    JsonMessage(Quoted),
    #[error("the file declares {declared} records and holds {found}")]
    RecordCount { declared: u64, found: usize },
}

/// Reads a list in any known layout, and tells `progress` the share that is done, from 0 to 1.
pub fn read_list(
    bytes: &[u8],
    options: &ListOptions,
    progress: &mut dyn FnMut(f64),
) -> Result<List, ListError> {
    let text = text_of(bytes)?;
    let rows = Rows::recognise(&text, options.label)?;

    // Zeros that fill every group to three digits are decimal; any others could be octal.
    let padding = rows.try_for_each(|row| row.range().is_padded().then_some(()).ok_or(())).is_ok();

    let mut collector = Collector::new(options, padding);
    let mut read = 0usize;
    rows.try_for_each(|row| {
        if read.is_multiple_of(ROWS_PER_STEP) {
            progress(READING_SHARE * row.offset as f64 / text.len() as f64);
        }
        read += 1;
        collector.add(row)
    })?;
    let (entries, tally) = collector.finish()?;

    let unreadable = tally.count(SkipReason::NoAddress);
    if read == 0 {
        return Err(ListError::NoRows);
    }
    if rows.is_prose(read, unreadable, entries.len()) {
        return Err(ListError::Prose(Quoted::new(text.trim())));
    }
    if entries.is_empty() {
        return Err(ListError::NothingUsable(tally.first_causes()));
    }
    if options.label.is_some() && entries.len() > MOST_LABELLED {
        return Err(ListError::TooManyToLabel(entries.len()));
    }
    let needs_date_order = tally.has(Remark::AmbiguousDate);
    let (skipped, row_notes) = tally.finish();
    let notes = rows.notes().into_iter().chain(row_notes).collect();
    progress(1.0);
    Ok(List { layout: rows.layout(), entries, skipped, notes, needs_date_order })
}
