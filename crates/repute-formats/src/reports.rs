//! Tables of reports, one a row.

use repute_core::report::{Draft, DraftError};
use repute_core::text::cut;
use repute_core::{Address, AddressError, CategoryError};

use crate::date::{DateError, DateOrder, parse_date};
use crate::encoding::{ContentError, text_of};
use crate::table::{Columns, Field, Record, ShapeError, Table, parse_categories};

/// How much of an address cell is repeated to its sender, in bytes.
const LONGEST_INPUT: usize = 64;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Row {
    /// The row as a spreadsheet shows it: from 1, with the header, titles and empty rows counted.
    pub number: usize,
    /// The text of the address cell, cut short.
    pub input: String,
    /// Its comment is trimmed and has `\n` for line ends.
    pub report: Result<Draft, RowError>,
}

/// Why one row is no report.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum RowError {
    #[error("ip: {0}")]
    Address(AddressError),
    #[error("categories: {0}")]
    Categories(CategoryError),
    #[error("date: {0}")]
    Date(DateError),
    #[error(transparent)]
    Shape(ShapeError),
    /// An item of a JSON list that stands for a row, in its reader's words.
    #[error("{0}")]
    Item(String),
    /// It was read, and breaks a rule.
    #[error("{field}: {0}", field = .0.field())]
    Refused(DraftError),
}

/// Why a whole file is refused.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum TableError {
    #[error(transparent)]
    Content(#[from] ContentError),
    #[error("the table has no rows of data")]
    NoRows,
    #[error("the table has more than {most} rows; send it in parts")]
    TooManyRows { most: usize },
    #[error("no column of {0} was found; start with the header IP,Categories,ReportDate,Comment")]
    MissingColumn(&'static str),
}

/// Reads a table of at most `most_rows` reports. Titles, the header and empty rows do not count.
pub fn read_reports(
    bytes: &[u8],
    most_rows: usize,
    date_order: Option<DateOrder>,
) -> Result<Vec<Row>, TableError> {
    let text = text_of(bytes)?;
    let mut table = Table::delimited(&text);
    let address =
        table.columns.place(Field::Address).ok_or(TableError::MissingColumn("addresses"))?;

    let has_header = table.columns.has_header();
    let is_title = |record: &Record| !has_header && record.filled().count() == 1;
    let body = table.body.clone().skip_while(|record| is_title(record) && !is_data(record));
    let records: Vec<Record> = body.take(most_rows.saturating_add(1)).collect();
    if records.len() > most_rows {
        return Err(TableError::TooManyRows { most: most_rows });
    }
    if records.is_empty() {
        return Err(TableError::NoRows);
    }
    if !has_header {
        assign_by_content(&mut table.columns, &records);
    }
    table.columns.place(Field::Categories).ok_or(TableError::MissingColumn("categories"))?;

    let row = |record: &Record| Row {
        number: record.row,
        input: cut(record.cell(address), LONGEST_INPUT).to_owned(),
        report: report(&table, record, date_order),
    };
    Ok(records.iter().map(row).collect())
}

fn is_data(record: &Record) -> bool {
    record.unclosed || record.filled().any(|(_, cell)| cell.parse::<Address>().is_ok())
}

/// Without a header, each field takes the first free column in which half of the cells suit it.
fn assign_by_content(columns: &mut Columns, records: &[Record]) {
    let width = records.iter().map(|record| record.cells.len()).max().unwrap_or(0);
    let mut assign = |field, suits: fn(&str) -> bool| {
        let is_suited = |place: &usize| {
            let cells = || records.iter().map(|row| row.cell(*place)).filter(|c| !c.is_empty());
            let suited = cells().filter(|cell| suits(cell)).count();
            suited > 0 && 2 * suited >= cells().count()
        };
        let mut free = (0..width).filter(|place| columns.field(*place).is_none());
        if let Some(place) = free.find(is_suited) {
            columns.assign(field, place);
        }
    };
    assign(Field::Categories, |cell| parse_categories(cell).is_ok());
    assign(Field::Date, |cell| !matches!(parse_date(cell, None), Err(DateError::Malformed(_))));
    assign(Field::Comment, |_| true);
}

fn report(table: &Table, record: &Record, order: Option<DateOrder>) -> Result<Draft, RowError> {
    let columns = &table.columns;
    table.check_shape(record).map_err(RowError::Shape)?;
    let cell = |field| columns.cell(record, field);
    let date = Some(cell(Field::Date)).filter(|date| !date.is_empty());
    let report = Draft {
        address: cell(Field::Address).parse().map_err(RowError::Address)?,
        categories: parse_categories(cell(Field::Categories)).map_err(RowError::Categories)?,
        comment: cell(Field::Comment).to_owned(),
        timestamp: date.map(|date| parse_date(date, order)).transpose().map_err(RowError::Date)?,
    };
    // Where the columns were inferred, a cell that is left over may mean a wrong inference.
    let is_left_over = |place| !columns.has_header() && columns.field(place).is_none();
    match record.filled().find(|(place, _)| is_left_over(*place)) {
        Some((place, _)) => Err(RowError::Shape(ShapeError::Unnamed(place + 1))),
        None => Ok(report),
    }
}
