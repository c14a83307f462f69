//! Addresses to look up: one a line, or one column of a table.

use repute_core::Address;

use crate::table::{Field, Table};

/// What stands where an address should, for the caller to parse or refuse.
///
/// A table with a header gives its column of addresses. Without a header nothing can be taken
/// for a title, so every line counts but blank ones and comments.
pub fn address_cells(text: &str) -> Vec<String> {
    let table = Table::delimited(text);
    let cells: Vec<String> =
        match table.columns.place(Field::Address).filter(|_| table.columns.has_header()) {
            Some(column) => table.body.map(|record| record.cell(column).into()).collect(),
            None => text.split(['\n', '\r']).map(|line| first_cell(line).into()).collect(),
        };
    cells.into_iter().filter(|cell| !cell.is_empty()).collect()
}

/// Further cells are dropped, but never a second address: that line is refused whole instead.
fn first_cell<'l>(line: &'l str) -> &'l str {
    let bare = |cell: &'l str| cell.trim().trim_matches('"').trim();
    let line = line
        .split('#')
        .next()
        .filter(|line| !line.trim_start().starts_with("//"))
        .unwrap_or_default();
    let mut cells = line.split([',', ';', '\t']).map(bare);
    let first = cells.next().unwrap_or_default();
    if cells.any(|cell| cell.parse::<Address>().is_ok()) { line.trim() } else { first }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_line_counts_but_blank_ones_and_comments() {
        let text = "nonsense\n\"203.0.113.7\";seen\r\n\r\n# note\r 2001:db8::1 # why\n; 1\n";
        assert_eq!(address_cells(text), ["nonsense", "203.0.113.7", "2001:db8::1"]);
    }

    #[test]
    fn a_header_names_the_column() {
        let text = "Suspects\nNote;IP Address\n\"two\nlines\";203.0.113.7\n;;\nx;typo\n";
        assert_eq!(address_cells(text), ["203.0.113.7", "typo"]);
    }

    #[test]
    fn a_second_address_on_a_line_is_not_silently_dropped() {
        assert_eq!(address_cells("192.0.2.1,192.0.2.2"), ["192.0.2.1,192.0.2.2"]);
    }
}
