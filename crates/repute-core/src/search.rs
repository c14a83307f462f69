//! What a search asks for.

use std::str::FromStr;

use crate::text::Quoted;
use crate::{Address, Country, Network};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Search {
    /// An address, a CIDR range, or the start of an address in whole groups.
    Range(Network),
    Place(Place),
}

/// Where an address is, as the geo data has it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Place {
    Country(Country),
    AutonomousSystem(u32),
}

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error(
    "{0} is not an address, a prefix such as 203.0., a CIDR range, a country code or an AS number"
)]
pub struct SearchError(Quoted);

impl FromStr for Search {
    type Err = SearchError;

    /// A bare number is a first octet up to 255, and an AS number above that.
    fn from_str(text: &str) -> Result<Self, SearchError> {
        let text = text.trim();
        let range = ipv6_prefix(text).or_else(|| text.parse().ok()).or_else(|| ipv4_prefix(text));
        let country = || text.parse().ok().map(Place::Country);
        let place = || country().or_else(|| as_number(text).map(Place::AutonomousSystem));
        range
            .map(Self::Range)
            .or_else(|| place().map(Self::Place))
            .ok_or_else(|| SearchError(Quoted::new(text)))
    }
}

/// Reads `AS64500` or `64500`.
pub fn as_number(text: &str) -> Option<u32> {
    let digits = text.get(..2).filter(|start| start.eq_ignore_ascii_case("as")).and(text.get(2..));
    digits.unwrap_or(text).trim().parse().ok()
}

fn ipv4_prefix(text: &str) -> Option<Network> {
    let octets = text.strip_suffix('.').unwrap_or(text);
    let count = octets.split('.').count();
    let address: Address =
        format!("{octets}{}", ".0".repeat(4usize.checked_sub(count)?)).parse().ok()?;
    Network::new(address, 8 * count as u8).filter(|_| !text.contains(':'))
}

fn ipv6_prefix(text: &str) -> Option<Network> {
    let groups = text.trim_end_matches(':');
    let count = groups.split(':').count();
    if !text.contains(':') || groups.is_empty() || groups.contains("::") || count >= 8 {
        return None;
    }
    Network::new(format!("{groups}::").parse().ok()?, 16 * count as u8)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::testing::{network, seeded};

    #[test]
    fn addresses_and_their_beginnings_are_ranges() {
        for (text, range) in [
            ("203.0.113.7", "203.0.113.7"),
            ("::ffff:203.0.113.7", "203.0.113.7"),
            ("203.0.113.9/24", "203.0.113.0/24"),
            ("203.0.113", "203.0.113.0/24"),
            ("203.0.", "203.0.0.0/16"),
            ("203", "203.0.0.0/8"),
            ("2001:db8::1", "2001:db8::1"),
            ("2001:db8:", "2001:db8::/32"),
            ("2001:DB8:1::", "2001:db8:1::/48"),
        ] {
            assert_eq!(text.parse(), Ok(Search::Range(network(range))), "{text}");
        }
    }

    #[test]
    fn countries_and_as_numbers_are_places() {
        let country = |code: &str| Place::Country(code.parse().unwrap());
        for (text, place) in [
            ("de", country("DE")),
            ("AS", country("AS")),
            ("as 13", Place::AutonomousSystem(13)),
            ("64500", Place::AutonomousSystem(64_500)),
        ] {
            assert_eq!(text.parse(), Ok(Search::Place(place)), "{text}");
        }
    }

    #[test]
    fn anything_else_is_refused() {
        for text in ["", ".", "%", "203.999.", "203.040.", "Germany", "AS99999999999", "1.2.3.4.5"]
        {
            assert!(text.parse::<Search>().is_err(), "{text}");
        }
    }

    proptest! {
        #![proptest_config(seeded(512))]

        #[test]
        fn a_refusal_is_always_one_line(text in r"[0-9a-fAS:./ ]{0,60}|(?s).{0,6}") {
            if let Err(error) = text.parse::<Search>() {
                prop_assert_eq!(error.to_string().lines().count(), 1);
            }
        }
    }
}
