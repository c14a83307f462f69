//! The summary of every reported address, packed small, and of every scored network.

use std::collections::BTreeMap;
use std::net::{IpAddr, Ipv4Addr};

use repute_core::account::Standing;
use repute_core::score::{NetworkSummary, Pool, Summary};
use repute_core::{Address, CategorySet, Network, Timestamp};

use super::sorted_map::SortedMap;

#[derive(Default)]
pub(crate) struct Summaries {
    ipv4: SortedMap<u32, Packed>,
    /// Only routable addresses are reported, so these all sort after IPv4.
    ipv6: SortedMap<u128, Packed>,
    pub(crate) networks: BTreeMap<Network, NetworkSummary>,
}

impl Summaries {
    pub(crate) fn get(&self, address: Address) -> Summary {
        let packed = match address.ip() {
            IpAddr::V4(ip) => self.ipv4.get(ip.to_bits()),
            IpAddr::V6(ip) => self.ipv6.get(ip.to_bits()),
        };
        packed.map(Packed::unpack).unwrap_or_default()
    }

    pub(crate) fn starting_at(&self, first: Address) -> impl Iterator<Item = (Address, Summary)> {
        let first_ipv4 = match first.ip() {
            IpAddr::V4(ip) => Some(ip.to_bits()),
            IpAddr::V6(_) => (first < Ipv4Addr::UNSPECIFIED.into()).then_some(0),
        };
        let ipv4 = first_ipv4.into_iter().flat_map(|first| self.ipv4.starting_at(first));
        let ipv6 = self.ipv6.starting_at(first.to_bits());
        ipv4.map(|(bits, packed)| (Ipv4Addr::from_bits(bits).into(), packed))
            .chain(ipv6.map(|(bits, packed)| (Address::from_bits(bits), packed)))
            .map(|(address, packed)| (address, packed.unpack()))
    }

    /// An empty summary removes its address.
    pub(crate) fn update(&mut self, summaries: &[(Address, Summary)]) {
        for (address, summary) in summaries {
            match address.ip() {
                IpAddr::V4(ip) => self.ipv4.set(ip.to_bits(), Packed::new(summary)),
                IpAddr::V6(ip) => self.ipv6.set(ip.to_bits(), Packed::new(summary)),
            }
        }
    }
}

/// Most addresses have few reports, all from one standing, and fit in a fifth of a [`Summary`].
enum Packed {
    Small {
        standing: Standing,
        witnesses: u16,
        bursts: u32,
        volume: f32,
        presence: f32,
        faded_bursts: f32,
        newest: Timestamp,
        categories: CategorySet,
    },
    Whole(Box<Summary>),
}

impl Packed {
    fn new(summary: &Summary) -> Option<Self> {
        let mut pools = summary.pools();
        let (standing, pool) = pools.next()?;
        Some(match (pools.next(), u16::try_from(pool.witnesses)) {
            (None, Ok(witnesses)) => Self::Small {
                standing,
                witnesses,
                bursts: pool.bursts,
                volume: pool.volume as f32,
                presence: pool.presence as f32,
                faded_bursts: pool.faded_bursts as f32,
                newest: pool.newest,
                categories: summary.categories(),
            },
            _ => Self::Whole(Box::new(*summary)),
        })
    }

    fn unpack(&self) -> Summary {
        match *self {
            Self::Small {
                standing,
                witnesses,
                bursts,
                volume,
                presence,
                faded_bursts,
                newest,
                categories,
            } => {
                let pool = Pool {
                    volume: volume.into(),
                    presence: presence.into(),
                    faded_bursts: faded_bursts.into(),
                    bursts,
                    witnesses: witnesses.into(),
                    newest,
                };
                Summary::from_pools([(standing, pool)], categories)
            }
            Self::Whole(ref summary) => **summary,
        }
    }
}

#[cfg(test)]
mod tests {
    use repute_core::testing::{address, time};

    use super::*;

    #[test]
    fn both_families_are_walked_in_one_order() {
        let addresses = ["192.0.2.1", "203.0.113.7", "2001:db8::1", "2001:db8::2"].map(address);
        let pool = Pool { bursts: 1, witnesses: 1, ..Pool::default() };
        let summary = Summary::from_pools([(Standing::New, pool)], CategorySet::EMPTY);
        let mut summaries = Summaries::default();
        summaries.update(&addresses.map(|address| (address, summary)));

        for (first, skipped) in [("::", 0), ("192.0.2.2", 1), ("::1:0:0:0", 2), ("2001:db8::2", 3)]
        {
            let found = summaries.starting_at(address(first)).map(|(address, _)| address);
            assert_eq!(Vec::from_iter(found), addresses[skipped..], "{first}");
        }
    }

    #[test]
    fn a_summary_survives_packing() {
        let pool = |witnesses| Pool {
            volume: 2.5,
            presence: 1.25,
            faded_bursts: 3.0,
            bursts: 70_001,
            witnesses,
            newest: time("2026-06-01T12:00:00Z"),
        };
        for pools in [
            vec![(Standing::Sensor, pool(2))],
            vec![(Standing::New, pool(70_000))],
            vec![(Standing::New, pool(1)), (Standing::Established, pool(2))],
        ] {
            let summary = Summary::from_pools(pools, CategorySet::of(&[1, 58]));
            assert_eq!(Packed::new(&summary).unwrap().unpack(), summary);
        }
    }
}
