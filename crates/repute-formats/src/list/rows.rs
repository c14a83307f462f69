//! The rows of a list, alike whether the file is a table or JSON.

use repute_core::source::Label;
use repute_core::text::Quoted;

use super::json::Json;
use super::tor::Exits;
use super::{Layout, ListError};
use crate::range::RangeText;
use crate::table::{Columns, Dialect, Field, Record, ShapeError, Table};

/// So many words beside a lone address make a sentence about it.
const WORDS_OF_A_NOTICE: usize = 3;

pub(super) struct Row<'a> {
    pub record: &'a Record<'a>,
    pub columns: &'a Columns,
    pub shape: Result<(), ShapeError>,
    /// How far into the text it is, in bytes.
    pub offset: usize,
}

impl Row<'_> {
    pub(super) fn cell(&self, field: Field) -> &str {
        self.columns.cell(self.record, field)
    }

    pub(super) fn range(&self) -> RangeText<'_> {
        RangeText::new(self.cell(Field::Address), self.cell(Field::End))
    }
}

pub(super) enum Rows<'a> {
    Table { table: Table<'a>, text: &'a str },
    Json(Json<'a>),
    Tor(Exits<'a>),
}

impl<'a> Rows<'a> {
    pub(super) fn recognise(text: &'a str, label: Option<Label>) -> Result<Self, ListError> {
        if text.trim_start().starts_with(['{', '[']) {
            return Json::read(text).map(Self::Json);
        }
        if let Some(exits) = Exits::recognise(text) {
            return match label {
                Some(Label::Tor) => exits.complete().map(Self::Tor),
                None => Err(ListError::TorExits),
            };
        }
        let mut table = Table::plain_or_delimited(text);
        // A file that shows no address at its start is still given the chance of a plain list.
        table.columns.assign(Field::Address, 0);
        Ok(Self::Table { table, text })
    }

    pub(super) fn try_for_each<E>(
        &self,
        mut visit: impl FnMut(&Row) -> Result<(), E>,
    ) -> Result<(), E> {
        let (table, text) = match self {
            Self::Json(json) => return json.try_for_each(visit),
            Self::Tor(exits) => return exits.try_for_each(visit),
            Self::Table { table, text } => (table, text),
        };
        let (mut body, mut record) = (table.body.clone(), Record::default());
        while body.read(&mut record) {
            let (shape, offset) = (table.check_shape(&record), text.len() - body.bytes_left());
            visit(&Row { record: &record, columns: &table.columns, shape, offset })?;
        }
        Ok(())
    }

    pub(super) fn layout(&self) -> Layout {
        match self {
            Self::Json(json) => json.layout,
            Self::Tor(_) => Layout::TorExits,
            Self::Table { table, .. } => match table.dialect {
                Dialect::Plain => Layout::Plain,
                Dialect::Delimited(delimiter) => Layout::Table { delimiter },
            },
        }
    }

    /// Whether the file is text that at most mentions addresses: most of its rows have none, or
    /// it says something about just one, as a rate-limit notice does about its caller's.
    pub(super) fn is_prose(&self, rows: usize, unreadable: usize, entries: usize) -> bool {
        let Self::Table { table, .. } = self else { return false };
        if table.dialect != Dialect::Plain && table.columns.has_header() {
            return false;
        }
        let words = |record: Record| {
            let words = record.cells.iter().flat_map(|cell| cell.split_whitespace());
            words.filter(|word| word.starts_with(char::is_alphabetic)).count()
        };
        2 * unreadable > rows
            || entries == 1 && table.body.clone().map(words).sum::<usize>() >= WORDS_OF_A_NOTICE
    }

    /// Says which columns were not read, so that a confidence under an odd name is missed aloud.
    pub(super) fn notes(&self) -> Vec<String> {
        let Self::Table { table: Table { columns, .. }, .. } = self else { return Vec::new() };
        let (mut notes, mut ignored) = (Vec::new(), Vec::new());
        for (place, name) in columns.names.iter().enumerate().filter(|(_, name)| !name.is_empty()) {
            let name = Quoted::new(name);
            match columns.field(place) {
                Some(Field::Count) => {
                    notes.push(format!("the column {name} is a count, not a confidence"));
                }
                Some(Field::Comment) | None => ignored.push(name.to_string()),
                Some(_) => {}
            }
        }
        if !ignored.is_empty() {
            notes.push(format!("columns that are not read: {}", ignored.join(", ")));
        }
        notes
    }
}
