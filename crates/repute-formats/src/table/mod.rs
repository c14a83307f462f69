//! The one reader of rows and columns, behind lists and report tables alike.
//!
//! The start of a file is read in each dialect, and the dialect that makes the most sense of it
//! reads the rest.

mod columns;
mod header;
mod quotes;
mod records;

use std::cmp::Reverse;

use repute_core::{CategoryError, CategorySet};

pub(crate) use self::columns::{Columns, Field};
pub(crate) use self::records::{Dialect, Record, Records};
use crate::range::is_range;

const LINE_ENDS: [char; 2] = ['\n', '\r'];
const DELIMITERS: [char; 4] = [',', ';', '\t', '|'];

/// How many records are searched for a header and for the column of addresses.
const SAMPLE: usize = 100;

/// Why the cells of a row cannot be trusted to be in their columns.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
pub enum ShapeError {
    #[error("column {0}: a quote is not closed; write a quote within a cell as \"\"")]
    UnclosedQuote(usize),
    #[error("column {0}: no header names it; add one, or quote the cell that holds a delimiter")]
    Unnamed(usize),
}

pub(crate) struct Table<'a> {
    pub dialect: Dialect,
    pub columns: Columns,
    /// The records below the header, or all if there is none.
    pub body: Records<'a>,
    /// How many sampled records have an address in its column.
    addresses: usize,
}

impl<'a> Table<'a> {
    /// Reads `text` as CSV.
    pub(crate) fn delimited(text: &'a str) -> Self {
        let table = |delimiter| Self::survey(text, Dialect::Delimited(delimiter));
        if let Some(delimiter) = declared_delimiter(text) {
            return table(delimiter);
        }
        let [usual, others @ ..] = DELIMITERS;
        others.into_iter().map(table).fold(table(usual), Self::or_better)
    }

    /// Reads `text` as a plain list, unless CSV makes more sense of it.
    pub(crate) fn plain_or_delimited(text: &'a str) -> Self {
        let (plain, csv) = (Self::survey(text, Dialect::Plain), Self::delimited(text));
        // Unless a header says so, `; 192.0.2.1` is commented out, not a row's second cell.
        let has_comments = csv.dialect == Dialect::Delimited(';')
            && !csv.columns.has_header()
            && csv.body.clone().take(SAMPLE).any(|record| record.cell(0).is_empty());
        if has_comments { plain } else { plain.or_better(csv) }
    }

    fn or_better(self, other: Self) -> Self {
        if other.sense() > self.sense() { other } else { self }
    }

    /// A header that a delimiter splits is the best evidence; addresses are the next best.
    fn sense(&self) -> (usize, usize) {
        let splits_header = self.dialect != Dialect::Plain && self.columns.names.len() > 1;
        (if splits_header { self.columns.fields_found() } else { 0 }, self.addresses)
    }

    fn survey(text: &'a str, dialect: Dialect) -> Self {
        let mut body = Records::new(text, dialect);
        if declared_delimiter(text).is_some() {
            body = body.without_first_line();
        }
        let sample: Vec<Record> = body.clone().take(SAMPLE).collect();
        let count = |place| sample.iter().filter(|record| is_range(record.cell(place))).count();

        // An address later in a line of words is prose, not a column.
        let width = sample.iter().map(|record| record.cells.len()).max().unwrap_or(0);
        let likely = (0..if dialect == Dialect::Plain { 1 } else { width })
            .map(|place| (count(place), Reverse(place)))
            .max()
            .and_then(|(count, Reverse(place))| (count > 0).then_some(place));

        let (above, mut columns) = header::find(&sample, likely, dialect).unwrap_or_default();
        if let Some(place) = likely {
            columns.assign(Field::Address, place);
        }
        body.by_ref().take(above).for_each(drop);
        if columns.field(0) == Some(Field::Comment) {
            body = body.without_comments();
        }
        let addresses = columns.place(Field::Address).map_or(0, count);
        Self { dialect, columns, body, addresses }
    }

    /// Fails if the cells of `record` may have slipped out of their columns.
    pub(crate) fn check_shape(&self, record: &Record) -> Result<(), ShapeError> {
        if record.unclosed {
            return Err(ShapeError::UnclosedQuote(record.cells.len()));
        }
        let has_width = self.dialect != Dialect::Plain && self.columns.has_header();
        match record.filled().find(|(place, _)| has_width && *place >= self.columns.names.len()) {
            Some((place, _)) => Err(ShapeError::Unnamed(place + 1)),
            None => Ok(()),
        }
    }
}

/// Excel's `sep=;`.
fn declared_delimiter(text: &str) -> Option<char> {
    let (key, rest) = text.trim_start_matches('"').split_at_checked(4)?;
    rest.chars().next().filter(|c| key.eq_ignore_ascii_case("sep=") && DELIMITERS.contains(c))
}

/// Reads a cell of categories, also as data frames write them: `[18, 22]`, or `18.0`.
pub(crate) fn parse_categories(cell: &str) -> Result<CategorySet, CategoryError> {
    let cell = cell.trim_matches(['[', ']', '{', '}']);
    cell.strip_suffix(".0").unwrap_or(cell).parse()
}
