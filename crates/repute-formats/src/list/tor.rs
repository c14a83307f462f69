//! The Tor Project's `exit-addresses`: a block of lines for each relay, among them one
//! `ExitAddress ADDRESS DATE TIME` for each address that its traffic leaves from.

use super::ListError;
use super::rows::Row;
use crate::table::{Columns, Dialect, Field, Record, Records};

/// How many lines are searched for the first exit.
const SAMPLE: usize = 10;

pub(super) struct Exits<'a>(&'a str);

impl<'a> Exits<'a> {
    pub(super) fn recognise(text: &'a str) -> Option<Self> {
        let mut start = Records::new(text, Dialect::Plain).take(SAMPLE);
        start.any(|record| is_exit(&record)).then_some(Self(text))
    }

    /// An address that was cut short is often another valid one, so a date must follow it.
    pub(super) fn complete(self) -> Result<Self, ListError> {
        let mut records = Records::new(self.0, Dialect::Plain);
        match records.find(|record| is_exit(record) && record.cell(2).is_empty()) {
            Some(record) => Err(ListError::IncompleteExit(record.line)),
            None => Ok(self),
        }
    }

    pub(super) fn try_for_each<E>(
        &self,
        mut visit: impl FnMut(&Row) -> Result<(), E>,
    ) -> Result<(), E> {
        let mut columns = Columns::default();
        columns.assign(Field::Address, 0);
        let (mut records, mut record) = (Records::new(self.0, Dialect::Plain), Record::default());
        while records.read(&mut record) {
            if is_exit(&record) {
                record.cells.truncate(2);
                record.cells.remove(0);
                let offset = self.0.len() - records.bytes_left();
                visit(&Row { record: &record, columns: &columns, shape: Ok(()), offset })?;
            }
        }
        Ok(())
    }
}

fn is_exit(record: &Record) -> bool {
    record.cell(0).eq_ignore_ascii_case("ExitAddress")
}
