//! How much of the internet one list may claim.

use repute_core::Network;
use serde::{Deserialize, Serialize};

/// The host bits of an IPv6 /32, the usual allocation to a provider.
const IPV6_UNIT_BITS: u8 = 96;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct ListLimits {
    /// The shortest prefix of an IPv4 range.
    pub widest_ipv4: u8,
    /// The shortest prefix of an IPv6 range.
    pub widest_ipv6: u8,
    /// All that the list covers of IPv4.
    pub most_ipv4_addresses: u64,
    /// All that the list covers of IPv6, counted in /32s.
    pub most_ipv6_networks: u64,
    /// Counted before duplicates are merged, because it bounds the memory for reading.
    pub most_entries: usize,
}

impl Default for ListLimits {
    fn default() -> Self {
        Self {
            widest_ipv4: 10,
            widest_ipv6: 24,
            most_ipv4_addresses: 1 << 25,
            most_ipv6_networks: 1 << 14,
            most_entries: 20_000_000,
        }
    }
}

/// `limit` is the name of a field of [`ListLimits`].
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum LimitError {
    #[error("line {line}: {range} is wider than the /{widest} that {limit} allows")]
    TooWide { line: usize, range: Network, limit: &'static str, widest: u8 },
    #[error(
        "the list covers {cover} where {limit} allows {most}; its widest range is {range} on \
         line {line}"
    )]
    TooMuchCover { line: usize, range: Network, limit: &'static str, cover: u128, most: u64 },
    #[error("line {line}: the list has more than the {most} entries that most_entries allows")]
    TooManyEntries { line: usize, most: usize },
}

impl LimitError {
    /// The name of the limit that was passed.
    pub fn limit(&self) -> &'static str {
        match self {
            Self::TooWide { limit, .. } | Self::TooMuchCover { limit, .. } => limit,
            Self::TooManyEntries { .. } => "most_entries",
        }
    }
}

impl ListLimits {
    pub(super) fn check_width(&self, range: Network, line: usize) -> Result<(), LimitError> {
        let (limit, widest) = if range.is_ipv4() {
            ("widest_ipv4", self.widest_ipv4)
        } else {
            ("widest_ipv6", self.widest_ipv6)
        };
        if range.prefix_len() < widest {
            return Err(LimitError::TooWide { line, range, limit, widest });
        }
        Ok(())
    }

    pub(super) fn check_count(&self, entries: usize, line: usize) -> Result<(), LimitError> {
        if entries > self.most_entries {
            return Err(LimitError::TooManyEntries { line, most: self.most_entries });
        }
        Ok(())
    }

    /// Takes routable ranges in sorted order, each with its line.
    pub(super) fn check_cover(
        &self,
        ranges: impl Iterator<Item = (Network, usize)>,
    ) -> Result<(), LimitError> {
        let (mut ipv4, mut ipv6) = (Cover::default(), Cover::default());
        for (range, line) in ranges {
            if range.is_ipv4() { &mut ipv4 } else { &mut ipv6 }.add(range, line);
        }
        ipv4.check(0, "most_ipv4_addresses", self.most_ipv4_addresses)?;
        ipv6.check(IPV6_UNIT_BITS, "most_ipv6_networks", self.most_ipv6_networks)
    }
}

/// The addresses of one family that a list covers, each counted once.
#[derive(Default)]
struct Cover {
    addresses: u128,
    /// The last range counted. In sorted order, no earlier one can hold what follows.
    outer: Option<Network>,
    widest: Option<(Network, usize)>,
}

impl Cover {
    fn add(&mut self, range: Network, line: usize) {
        if self.outer.is_some_and(|outer| outer.contains(range)) {
            return;
        }
        self.outer = Some(range);
        self.addresses += 1 << range.host_bits();
        if self.widest.is_none_or(|(widest, _)| range.host_bits() > widest.host_bits()) {
            self.widest = Some((range, line));
        }
    }

    fn check(&self, unit_bits: u8, limit: &'static str, most: u64) -> Result<(), LimitError> {
        let cover = self.addresses.div_ceil(1 << unit_bits);
        match self.widest {
            Some((range, line)) if cover > most.into() => {
                Err(LimitError::TooMuchCover { line, range, limit, cover, most })
            }
            _ => Ok(()),
        }
    }
}
