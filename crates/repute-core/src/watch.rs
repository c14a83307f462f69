//! An account's own networks, and what it is told when their addresses are listed or clear.

use std::fmt;

use serde::{Deserialize, Serialize};
use url::Url;

use crate::{Name, Network, RangeMap, Timestamp};

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Watch {
    pub range: Network,
    pub note: Option<Name>,
    /// Whether its changes go into the mailed digest.
    pub mail: bool,
}

/// An address or a range within a watched one. Its JSON is stored, and sent to webhooks.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Listed {
    pub ip: Network,
    /// When it became listed.
    pub score: u8,
}

/// What is listed in a watched range, in order and without overlaps.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Listing(pub Vec<Listed>);

/// How one listing led to the next. Its JSON is stored, and sent to webhooks.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Notice {
    pub range: Network,
    /// Each has an address that was not listed before.
    pub listed: Vec<Listed>,
    /// Exactly the addresses that are listed no more.
    pub clear: Vec<Network>,
}

impl Listing {
    /// With more entries than this, the watched range counts as listed whole.
    pub const MOST_ENTRIES: usize = 5_000;

    /// Takes the entries that touch `range`, in any order.
    pub fn of(range: Network, entries: impl IntoIterator<Item = Listed>) -> Self {
        let clipped =
            |it: Listed| if it.ip.contains(range) { Listed { ip: range, ..it } } else { it };
        let mut entries = Vec::from_iter(entries.into_iter().map(clipped));
        entries.sort_by_key(|it| (it.ip, u8::MAX - it.score));
        entries.dedup_by(|inner, outer| outer.ip.contains(inner.ip));
        if entries.len() > Self::MOST_ENTRIES {
            let score = entries.iter().map(|it| it.score).max().unwrap_or_default();
            entries = vec![Listed { ip: range, score }];
        }
        Self(entries)
    }

    /// `None` if both hold the same addresses.
    pub fn notice_of(&self, next: &Self, range: Network) -> Option<Notice> {
        let [before, after] =
            [self, next].map(|listing| RangeMap::from_iter(listing.0.iter().map(|it| (it.ip, ()))));
        let is_new = |entry: &&Listed| !before.cut_out_of(entry.ip).is_empty();
        let listed = Vec::from_iter(next.0.iter().filter(is_new).copied());
        let clear = Vec::from_iter(self.0.iter().flat_map(|entry| after.cut_out_of(entry.ip)));
        (!listed.is_empty() || !clear.is_empty()).then_some(Notice { range, listed, clear })
    }
}

/// Where an account's notices are posted.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Webhook {
    pub url: Url,
    pub secret: SigningSecret,
    pub delivered_at: Option<Timestamp>,
    /// Why the last try failed, if it did.
    pub problem: Option<String>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct SigningSecret(pub [u8; 32]);

impl fmt::Debug for SigningSecret {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("SigningSecret(…)")
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use proptest::prelude::*;

    use super::*;
    use crate::Address;
    use crate::testing::{address, network, seeded};

    fn hosts(ranges: impl IntoIterator<Item = Network>) -> BTreeSet<u128> {
        ranges.into_iter().flat_map(|it| it.first().to_bits()..=it.last().to_bits()).collect()
    }

    fn entries() -> impl Strategy<Value = Vec<Listed>> {
        let entry = (0..64u128, 25..=32u8).prop_map(|(host, length)| {
            let first = Address::from_bits(address("192.0.2.0").to_bits() + host);
            Listed { ip: Network::new(first, length).unwrap(), score: 80 }
        });
        prop::collection::vec(entry, 0..6)
    }

    proptest! {
        #![proptest_config(seeded(256))]

        #[test]
        fn a_notice_leads_from_one_set_of_addresses_to_the_next(old in entries(), new in entries()) {
            let range = network("192.0.2.0/26");
            let [was, is] = [&old, &new].map(|all| &hosts(all.iter().map(|it| it.ip)) & &hosts([range]));
            let notice = Listing::of(range, old).notice_of(&Listing::of(range, new), range);
            prop_assert_eq!(notice.is_none(), was == is);
            if let Some(Notice { listed, clear, .. }) = notice {
                prop_assert_eq!(hosts(clear), &was - &is);
                let named = hosts(listed.iter().map(|it| it.ip));
                prop_assert!(named.is_subset(&is) && named.is_superset(&(&is - &was)));
            }
        }
    }

    #[test]
    fn too_many_entries_stand_as_the_whole_range() {
        let range = network("2001:db8::/48");
        let entry =
            |number: usize| Listed { ip: network(&format!("2001:db8:0:{number:x}::1")), score: 80 };
        let count = |entries| Listing::of(range, (0..entries).map(entry)).0.len();
        assert_eq!(count(Listing::MOST_ENTRIES), Listing::MOST_ENTRIES);
        assert_eq!(count(Listing::MOST_ENTRIES + 1), 1);
    }
}
