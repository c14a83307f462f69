//! Tells a header from the titles above it and the data below.

use super::{Columns, Dialect, Field, Record, Records};
use crate::range::is_range;

/// The columns that a header names, and how many records of `sample` precede the data. `likely`
/// is the column that holds the most addresses.
pub(super) fn find(
    sample: &[Record],
    likely: Option<usize>,
    dialect: Dialect,
) -> Option<(usize, Columns)> {
    let candidates = sample.iter().enumerate().filter_map(|(index, record)| {
        let columns = names(record)?;
        let place =
            columns.place(Field::Address).or_else(|| unknown_name(record, &columns, likely))?;
        let (above, below) = sample.split_at(index);
        let is_data = |other: &Record| is_range(other.cell(place));
        // Split at blanks, the title `Bad IP list` has three cells; its data has not.
        let spans = |other: &Record| is_data(other) && other.cells.len() >= record.cells.len();
        let is_title =
            dialect == Dialect::Plain && record.cells.len() > 1 && !below.iter().any(spans);
        (!is_title && !above.iter().any(is_data)).then_some((index + 1, columns))
    });
    let best = candidates.max_by_key(|(_, columns)| columns.fields_found());
    best.or_else(|| Some((0, commented(sample.first()?, likely?, dialect)?)))
}

/// The columns of a record that has a known name and no address.
fn names(record: &Record) -> Option<Columns> {
    if record.filled().any(|(_, cell)| is_range(cell)) {
        return None;
    }
    Some(Columns::named(record.cells.iter().cloned())).filter(|found| found.fields_found() > 0)
}

/// Addresses under an unknown name must not cost a table its other columns. A title has one
/// cell, and a row with a mistyped address has cells that start with a digit.
fn unknown_name(record: &Record, columns: &Columns, likely: Option<usize>) -> Option<usize> {
    let is_name = |(_, cell): (usize, &str)| !cell.starts_with(|c: char| c.is_ascii_digit());
    let is_header = record.filled().count() > 1 && record.filled().all(is_name);
    likely.filter(|place| is_header && columns.field(*place).is_none())
}

/// Feeds often name their columns in the last comment above the data. Other comments rarely have
/// as many cells as the data and a known name in the right place.
fn commented(first: &Record, likely: usize, dialect: Dialect) -> Option<Columns> {
    let comment = Records::new(first.comment?, dialect).next()?;
    let columns = names(&comment)?;
    let place = columns.place(Field::Address).or(unknown_name(&comment, &columns, Some(likely)));
    (place == Some(likely) && comment.cells.len() == first.cells.len()).then_some(columns)
}
