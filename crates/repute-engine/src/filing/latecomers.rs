//! Reports that arrive after a dispute was granted, and are dated before that.
//!
//! They are stored, but set aside like those of their time. They form bursts only with those, so
//! one that is sent again finds its first copy, and none mixes with a report that counts.

use std::collections::BTreeMap;

use itertools::Itertools;
use repute_core::dispute::{Clearance, scope};
use repute_core::score::{Dossier, Witness};
use repute_core::{Address, Network, Timestamp};
use repute_store::Reader;

use super::recount::into_dossiers;
use crate::Result;

pub(super) struct Latecomers {
    clearances: BTreeMap<Network, Clearance>,
    pub(super) dossiers: BTreeMap<(Address, Witness), Dossier>,
}

impl Latecomers {
    /// Takes the subject and the date of each report. A batch without old dates reads nothing.
    pub(super) async fn among(
        reader: &mut Reader,
        mut dated: Vec<((Address, Witness), Timestamp)>,
        now: Timestamp,
    ) -> Result<Self> {
        dated.retain(|(_, at)| *at < now);
        let scopes = dated.iter().map(|((address, _), _)| scope(*address)).unique().collect_vec();
        let clearances = reader.clearances_of(&scopes).await?.into_iter().collect();
        let found = Self { clearances, dossiers: BTreeMap::new() };

        let late =
            dated.iter().filter(|((address, _), at)| found.set_aside(*address, *at).is_some());
        let pairs = late.map(|((address, witness), _)| (*address, witness.account));
        let histories = reader.histories_set_aside(&pairs.unique().collect_vec()).await?;
        Ok(Self { dossiers: into_dossiers(histories), ..found })
    }

    /// The time of the grant that sets a report of this date aside.
    pub(super) fn set_aside(&self, address: Address, at: Timestamp) -> Option<Timestamp> {
        let clearance = self.clearances.get(&scope(address))?;
        clearance.sets_aside(at).then_some(clearance.granted_at)
    }
}
