//! An IPv6 /64 as one subject, since whoever holds it can take a new address for each attack.
//!
//! ```text
//! a witness's testimonies on its hosts  →  NetworkTestimony  ┐
//! another's                             →  NetworkTestimony  ┴→  NetworkSummary
//! ```
//!
//! A witness stays one witness, with one witness's bounds, however many hosts it names.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::testimony::{MOST_BURSTS, Tally};
use super::{HalfLife, Summary, Testimony, Witness};
use crate::account::Standing;
use crate::{Address, Network};

/// From this many reported hosts on, a network is scored.
const ENOUGH_HOSTS: u32 = 3;

impl Address {
    /// The network that is scored with this address as one of its hosts. A /64 of Teredo
    /// (2001::/32) holds all clients of one server, who have nothing to do with one another.
    pub fn home(self) -> Option<Network> {
        let is_teredo = self.to_bits() >> 96 == 0x2001_0000;
        if self.is_ipv4() || is_teredo { None } else { Network::new(self, 64) }
    }
}

/// What one witness has said about all hosts. Its volume is their plain sum, capped on use.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct NetworkTestimony(Tally);

impl NetworkTestimony {
    /// Takes in the testimony on one host, which has grown from `old` to `new`.
    fn grown(self, old: Tally, new: Tally, half_life: HalfLife) -> Self {
        let Self(all) = self;
        let at = all.at.max(new.at);
        let exchange = half_life.exchange([all.at, old.at, new.at]);
        let faded = |tally: Tally| tally.presence * half_life.fade(tally.at, at);
        Self(Tally {
            volume: exchange(all.volume, old.volume, new.volume),
            presence: faded(all).max(faded(new)),
            faded_bursts: exchange(all.faded_bursts, old.faded_bursts, new.faded_bursts),
            bursts: (all.bursts + new.bursts).saturating_sub(old.bursts),
            categories: all.categories | new.categories,
            at,
        })
    }

    fn tally(self) -> Tally {
        Tally { volume: self.0.volume.min(MOST_BURSTS * self.0.presence), ..self.0 }
    }
}

/// All that the score needs to know about a network, in constant space.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct NetworkSummary {
    hosts: u32,
    /// Those that an established witness or a sensor has reported.
    trusted_hosts: u32,
    all: Summary,
}

impl NetworkSummary {
    pub fn hosts(&self) -> u32 {
        self.hosts
    }

    pub fn is_scored(&self) -> bool {
        self.hosts >= ENOUGH_HOSTS
    }

    /// What the network is scored by. Trusted witnesses count only once they have named enough
    /// hosts themselves, or a new account could spread one listed host's score over its neighbours.
    pub fn counted(&self) -> Summary {
        if self.trusted_hosts >= ENOUGH_HOSTS {
            return self.all;
        }
        let counts = |standing| self.is_scored() && standing == Standing::New;
        let pools = self.all.pools().filter(|(standing, _)| counts(*standing));
        Summary::from_pools(pools, self.all.categories())
    }
}

/// A network's summary, with the testimonies of those witnesses that are to be amended.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct NetworkEvidence {
    pub summary: NetworkSummary,
    pub testimonies: BTreeMap<Witness, NetworkTestimony>,
}

impl NetworkEvidence {
    /// Sums up all testimonies on a network's hosts, which is the only way to take one away.
    pub fn of<'a>(
        testimonies: impl IntoIterator<Item = &'a ((Address, Witness), Testimony)>,
        half_life: HalfLife,
    ) -> Self {
        let (mut evidence, mut hosts) = (Self::default(), BTreeMap::<_, Reach>::new());
        for ((host, witness), testimony) in testimonies {
            evidence.amend(witness, None, testimony, half_life);
            let reach = hosts.entry(*host).or_default();
            *reach = Reach::by(witness).max(*reach);
        }
        hosts.into_values().for_each(|reach| evidence.count_host(Reach::Unreported, reach));
        evidence
    }

    /// Takes in a testimony on one host that has grown from `before` to `after`. The cost depends
    /// on neither the number of hosts nor that of witnesses.
    pub fn amend(
        &mut self,
        witness: &Witness,
        before: Option<&Testimony>,
        after: &Testimony,
        half_life: HalfLife,
    ) {
        if !witness.has_weight() {
            return;
        }
        let old = before.map_or_else(Tally::default, |testimony| testimony.tally(half_life));
        let held = self.testimonies.get(witness).copied();
        let grown = held.unwrap_or_default().grown(old, after.tally(half_life), half_life);
        self.testimonies.insert(*witness, grown);
        let held = held.map(NetworkTestimony::tally);
        self.summary.all.exchange(witness.standing, held, grown.tally(), half_life);
    }

    /// Takes in a host whose reach has grown from `before` to `after`.
    pub fn count_host(&mut self, before: Reach, after: Reach) {
        let gained = |level| u32::from(before < level && level <= after);
        self.summary.hosts += gained(Reach::Reported);
        self.summary.trusted_hosts += gained(Reach::Trusted);
    }
}

/// How far a host counts towards the three that a network needs.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Reach {
    #[default]
    Unreported,
    Reported,
    Trusted,
}

impl Reach {
    pub fn of(summary: &Summary) -> Self {
        summary.pools().map(|(standing, _)| standing.into()).max().unwrap_or_default()
    }

    fn by(witness: &Witness) -> Self {
        if witness.has_weight() { witness.standing.into() } else { Self::Unreported }
    }
}

impl From<Standing> for Reach {
    fn from(standing: Standing) -> Self {
        match standing {
            Standing::Suspended => Self::Unreported,
            Standing::New => Self::Reported,
            Standing::Established | Standing::Sensor => Self::Trusted,
        }
    }
}
