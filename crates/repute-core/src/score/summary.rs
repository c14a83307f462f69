//! All that the score needs to know about an address, in constant space.

use serde::{Deserialize, Serialize};

use super::testimony::Tally;
use super::{HalfLife, Testimony, Witness};
use crate::account::Standing;
use crate::{CategorySet, Timestamp};

/// The sums over the witnesses of one standing, valued at the time of their newest burst.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct Pool {
    pub volume: f64,
    pub presence: f64,
    pub faded_bursts: f64,
    pub bursts: u32,
    pub witnesses: u32,
    pub newest: Timestamp,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct Summary {
    new: Option<Pool>,
    established: Option<Pool>,
    sensor: Option<Pool>,
    categories: CategorySet,
}

impl Summary {
    /// Sums up testimonies from nothing, which is the only way to take one away.
    pub fn of<'a>(
        testimonies: impl IntoIterator<Item = (&'a Witness, &'a Testimony)>,
        half_life: HalfLife,
    ) -> Self {
        let mut summary = Self::default();
        for (witness, testimony) in testimonies {
            summary.amend(witness, None, testimony, half_life);
        }
        summary
    }

    pub fn from_pools(
        pools: impl IntoIterator<Item = (Standing, Pool)>,
        categories: CategorySet,
    ) -> Self {
        let mut summary = Self { categories, ..Self::default() };
        for (standing, pool) in pools {
            if let Some(slot) = summary.slot(standing) {
                *slot = Some(pool);
            }
        }
        summary
    }

    /// Takes in a testimony that has grown from `before` to `after`. The cost does not depend
    /// on how many other witnesses there are.
    pub fn amend(
        &mut self,
        witness: &Witness,
        before: Option<&Testimony>,
        after: &Testimony,
        half_life: HalfLife,
    ) {
        if witness.has_weight() {
            let before = before.map(|testimony| testimony.tally(half_life));
            self.exchange(witness.standing, before, after.tally(half_life), half_life);
        }
    }

    pub(super) fn exchange(
        &mut self,
        standing: Standing,
        before: Option<Tally>,
        new: Tally,
        half_life: HalfLife,
    ) {
        let old = before.unwrap_or_default();
        self.categories |= new.categories;

        let Some(pool) = self.slot(standing).map(Option::get_or_insert_default) else {
            return;
        };
        let exchange = half_life.exchange([pool.newest, old.at, new.at]);
        *pool = Pool {
            volume: exchange(pool.volume, old.volume, new.volume),
            presence: exchange(pool.presence, old.presence, new.presence),
            faded_bursts: exchange(pool.faded_bursts, old.faded_bursts, new.faded_bursts),
            bursts: (pool.bursts + new.bursts).saturating_sub(old.bursts),
            witnesses: pool.witnesses + u32::from(before.is_none()),
            newest: pool.newest.max(new.at),
        };
    }

    /// The standings that have reported the address.
    pub fn pools(&self) -> impl Iterator<Item = (Standing, Pool)> + use<> {
        let pools = [
            (Standing::New, self.new),
            (Standing::Established, self.established),
            (Standing::Sensor, self.sensor),
        ];
        pools.into_iter().filter_map(|(standing, pool)| Some((standing, pool?)))
    }

    pub fn is_empty(&self) -> bool {
        self.pools().next().is_none()
    }

    pub fn categories(&self) -> CategorySet {
        self.categories
    }

    pub fn reports(&self) -> u32 {
        self.pools().map(|(_, pool)| pool.bursts).sum()
    }

    pub fn sensor_reports(&self) -> u32 {
        self.sensor.map_or(0, |pool| pool.bursts)
    }

    pub fn witnesses(&self) -> u32 {
        self.pools().map(|(_, pool)| pool.witnesses).sum()
    }

    pub fn last_reported(&self) -> Option<Timestamp> {
        self.pools().map(|(_, pool)| pool.newest).max()
    }

    fn slot(&mut self, standing: Standing) -> Option<&mut Option<Pool>> {
        match standing {
            Standing::New => Some(&mut self.new),
            Standing::Established => Some(&mut self.established),
            Standing::Sensor => Some(&mut self.sensor),
            Standing::Suspended => None,
        }
    }
}
