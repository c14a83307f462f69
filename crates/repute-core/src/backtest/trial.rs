//! The score under one half-life. It holds the witnesses of one address and of its network.

use std::collections::BTreeMap;
use std::mem::take;

use super::ranks::Ranks;
use super::{Method, Predictor};
use crate::score::{Burst, HalfLife, NetworkEvidence, Reach, Summary, Testimony, Witness};
use crate::{Address, Timestamp};

pub(super) struct Trial {
    as_of: Timestamp,
    half_life: HalfLife,
    testimonies: BTreeMap<Witness, Testimony>,
    network: NetworkEvidence,
    /// The own scores of the network's hosts, which the network's score may still raise.
    hosts: Ranks,
    scores: Ranks,
}

impl Trial {
    pub(super) fn new(as_of: Timestamp, half_life: HalfLife) -> Self {
        Self {
            as_of,
            half_life,
            testimonies: BTreeMap::new(),
            network: NetworkEvidence::default(),
            hosts: Ranks::default(),
            scores: Ranks::default(),
        }
    }

    pub(super) fn hear(&mut self, witness: Witness, burst: Burst) {
        self.testimonies
            .entry(witness)
            .and_modify(|testimony| *testimony = testimony.then(burst, self.half_life))
            .or_insert(burst.into());
    }

    /// Takes whether the address was seen again, or `None` if it is not judged.
    pub(super) fn close_address(&mut self, address: Address, outcome: Option<bool>) {
        let testimonies = take(&mut self.testimonies);
        let summary = Summary::of(&testimonies, self.half_life);
        if let Some(was_seen_again) = outcome {
            self.hosts.add(self.score(&summary), was_seen_again);
        }
        if address.home().is_some() {
            for (witness, testimony) in &testimonies {
                self.network.amend(witness, None, testimony, self.half_life);
            }
            self.network.count_host(Reach::Unreported, Reach::of(&summary));
        }
    }

    pub(super) fn close_network(&mut self) {
        let network = take(&mut self.network).summary.counted();
        let least = self.score(&network);
        self.scores.absorb(take(&mut self.hosts), least);
    }

    pub(super) fn judge(&self, in_use: HalfLife) -> Predictor {
        Predictor {
            half_life: Some(self.half_life),
            in_use: self.half_life == in_use,
            ..self.scores.judge(Method::Score)
        }
    }

    fn score(&self, summary: &Summary) -> u32 {
        summary.assess(self.as_of, self.half_life).score.into()
    }
}
