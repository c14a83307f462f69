//! What a list can name: an address, a CIDR range, or a span from one address to another.

use std::str::FromStr;

use repute_core::{Address, AddressError, Network, NetworkError};

/// No span of two IPv6 addresses takes more bytes.
const LONGEST: usize = 100;

#[derive(Debug, thiserror::Error)]
pub(crate) enum RangeError {
    #[error(transparent)]
    Network(#[from] NetworkError),
    #[error("no span runs from {0} to {1}")]
    Span(Address, Address),
}

impl RangeError {
    pub(crate) fn is_leading_zeros(&self) -> bool {
        matches!(self, Self::Network(NetworkError::Address(AddressError::LeadingZeros(_))))
    }
}

/// A range as a row writes it.
#[derive(Clone, Copy)]
pub(crate) struct RangeText<'a> {
    first: &'a str,
    last: Option<&'a str>,
}

impl<'a> RangeText<'a> {
    /// `end` is the cell of a table's end column, or empty.
    pub(crate) fn new(cell: &'a str, end: &'a str) -> Self {
        // Without a digit after it, a dash belongs to a word, which an error should quote whole.
        let is_span = |(_, last): &(&str, &str)| last.contains(|c: char| c.is_ascii_digit());
        match cell.split_once(['-', '–']).filter(is_span) {
            _ if !end.is_empty() => Self { first: cell, last: Some(end) },
            Some((first, last)) => Self { first: first.trim_end(), last: Some(last.trim_start()) },
            None => Self { first: cell, last: None },
        }
    }

    /// Adds the range to `networks`. Leading zeros are refused unless they are known `padding`.
    pub(crate) fn read(self, padding: bool, networks: &mut Vec<Network>) -> Result<(), RangeError> {
        let Some(last) = self.last else {
            networks.push(parse(self.first, padding)?);
            return Ok(());
        };
        let address = |text| parse::<Address>(text, padding).map_err(NetworkError::from);
        let (first, last) = (address(self.first)?, address(last)?);
        let span = Network::spanning(first, last);
        if span.is_empty() {
            return Err(RangeError::Span(first, last));
        }
        networks.extend(span);
        Ok(())
    }

    /// Whether every IPv4 address in it, if any, has four groups of three digits.
    pub(crate) fn is_padded(self) -> bool {
        let addresses = [Some(self.first), self.last].into_iter().flatten().filter_map(octets);
        addresses.flatten().all(|octet| octet.len() == 3)
    }
}

/// Whether a cell was meant as an address or a range.
pub(crate) fn is_range(cell: &str) -> bool {
    cell.len() <= LONGEST && RangeText::new(cell, "").read(true, &mut Vec::new()).is_ok()
}

fn parse<T: FromStr>(text: &str, padding: bool) -> Result<T, T::Err> {
    let Some(octets) = padding.then(|| octets(text)).flatten() else {
        return text.parse();
    };
    let address = octets.map(|octet| match octet.trim_start_matches('0') {
        "" => "0",
        digits => digits,
    });
    let length = text.find('/').and_then(|slash| text.get(slash..)).unwrap_or_default();
    (address.join(".") + length).parse()
}

fn octets(text: &str) -> Option<[&str; 4]> {
    let mut groups = text.split('/').next()?.split('.');
    let octets = [groups.next()?, groups.next()?, groups.next()?, groups.next()?];
    let is_number = |octet: &&str| !octet.is_empty() && octet.bytes().all(|b| b.is_ascii_digit());
    (groups.next().is_none() && octets.iter().all(is_number)).then_some(octets)
}
