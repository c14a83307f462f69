//! The summary of every reported address, packed small, and of every scored network.

use std::collections::BTreeMap;

use repute_core::account::Standing;
use repute_core::score::{NetworkSummary, Pool, Summary};
use repute_core::{Address, CategorySet, Network, Timestamp};

use super::sorted_map::SortedMap;

#[derive(Default)]
pub(crate) struct Summaries {
    addresses: SortedMap<Packed>,
    pub(crate) networks: BTreeMap<Network, NetworkSummary>,
}

impl Summaries {
    pub(crate) fn get(&self, address: Address) -> Summary {
        self.addresses.get(address).map(Packed::unpack).unwrap_or_default()
    }

    pub(crate) fn starting_at(&self, first: Address) -> impl Iterator<Item = (Address, Summary)> {
        self.addresses.starting_at(first).map(|(address, packed)| (*address, packed.unpack()))
    }

    /// An empty summary removes its address.
    pub(crate) fn update(&mut self, summaries: &[(Address, Summary)]) {
        for (address, summary) in summaries {
            self.addresses.set(*address, Packed::new(summary));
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
    use repute_core::testing::time;

    use super::*;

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
