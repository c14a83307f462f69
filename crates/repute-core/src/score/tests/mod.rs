//! The score's scenarios and promises, on histories filed the way the service files them.

mod bursts;
mod networks;
mod promises;
mod scenarios;

use std::collections::BTreeMap;

use super::*;
use crate::account::Standing;
use crate::{AccountId, CATEGORIES, CategorySet, KeyId, ReportId};

const BURST: Period = Period::minutes(5);
const HALF_LIFE: HalfLife = HalfLife(Period::days(14));

fn now() -> Timestamp {
    crate::testing::time("2026-06-01T12:00:00Z")
}

#[derive(Debug, Clone, Copy)]
struct Report {
    witness: Witness,
    burst: Burst,
}

/// A report made `slot` burst lengths ago.
fn report(standing: Standing, witness: i64, severity: u8, slot: u32) -> Report {
    let category = CATEGORIES.iter().find(|category| category.severity == severity).unwrap();
    let account = AccountId(10 * witness + standing as i64);
    Report {
        witness: Witness::new(account, standing, KeyId(witness), false),
        burst: Burst {
            id: ReportId(slot.into()),
            at: now().minus(Period::minutes(5 * slot)),
            categories: category.into(),
        },
    }
}

/// The running summary: each report amends it, reading the history only where it must.
fn running(reports: &[Report]) -> Summary {
    let mut summary = Summary::default();
    let mut stored: BTreeMap<Witness, (Testimony, Dossier)> = BTreeMap::new();
    for Report { witness, burst } in reports {
        let (before, mut history) =
            stored.remove(witness).map(|(t, h)| (Some(t), h)).unwrap_or_default();
        let mut dossier = before.map(Dossier::from).unwrap_or_default();
        if !dossier.reaches(burst.at, BURST) {
            dossier = history.clone();
        }
        assert_eq!(dossier.file(*burst, BURST), history.file(*burst, BURST));
        let after = dossier.testimony(HALF_LIFE).unwrap();
        summary.amend(witness, before.as_ref(), &after, HALF_LIFE);
        stored.insert(*witness, (after, history));
    }
    summary
}

fn score(reports: &[Report]) -> u8 {
    running(reports).assess(now(), HALF_LIFE).score
}
