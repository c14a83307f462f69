//! Addresses to look up, one a line.

/// What a header calls its first column, in lower case and without spaces.
const HEADERS: &[&str] = &["ip", "ips", "address", "ipaddress", "ip_address"];

/// The first cell of each line, for the caller to parse or refuse. Blank lines, comments and a
/// header are left out, so the first column of a spreadsheet or the lines of a list will do.
pub fn address_lines(text: &str) -> impl Iterator<Item = &str> {
    let lines = text
        .split(['\n', '\r'])
        .map(str::trim)
        .filter(|line| !line.starts_with("//") && !line.starts_with("sep="));
    let cells = lines
        .map(|line| first_cell(line).trim().trim_matches('"').trim())
        .filter(|cell| !cell.is_empty());
    let is_header = |cell: &str| HEADERS.contains(&cell.replace(' ', "").to_lowercase().as_str());
    cells
        .enumerate()
        .filter(move |(position, cell)| *position > 0 || !is_header(cell))
        .map(|(_, cell)| cell)
}

/// Further cells are dropped, but never a second address: that line is refused whole instead.
fn first_cell(line: &str) -> &str {
    let line = line.split('#').next().unwrap_or_default();
    let mut cells = line.split([',', ';', '\t']);
    let first = cells.next().unwrap_or_default();
    let is_address =
        |cell: &str| cell.trim().trim_matches('"').parse::<repute_core::Address>().is_ok();
    if cells.any(is_address) { line } else { first }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_first_cells_that_could_be_addresses_are_kept() {
        let text = "IP Address;Note\r\n\"203.0.113.7\";seen\r\n\r\n# note\r 2001:db8::1 # why\nnonsense\n; 1\n";
        assert_eq!(Vec::from_iter(address_lines(text)), ["203.0.113.7", "2001:db8::1", "nonsense"]);
    }

    #[test]
    fn a_second_address_on_a_line_is_not_silently_dropped() {
        assert_eq!(Vec::from_iter(address_lines("192.0.2.1,192.0.2.2")), ["192.0.2.1,192.0.2.2"]);
    }
}
