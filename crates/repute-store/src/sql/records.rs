//! Values that no query looks into, kept as one compact column.
//!
//! These bytes are a storage format. The tests pin them, so that a change to one of the types
//! cannot go out without a migration.

use repute_core::source::{Claim, SourceEntry};
use repute_core::{Address, Network};
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::Column;

/// A value in postcard's encoding.
pub(crate) struct Record<T>(pub(crate) T);

impl<T: Serialize + DeserializeOwned> Column for Record<T> {
    type Raw = Vec<u8>;

    fn to_raw(&self) -> Vec<u8> {
        postcard::to_stdvec(&self.0).unwrap_or_default()
    }

    fn from_raw(raw: Vec<u8>) -> Option<Self> {
        postcard::from_bytes(&raw).ok().map(Self)
    }
}

/// One chunk of an import.
pub(crate) struct Entries(pub(crate) Vec<SourceEntry>);

impl Column for Entries {
    type Raw = Vec<u8>;

    fn to_raw(&self) -> Vec<u8> {
        let flat = self.0.iter().map(|(range, claim)| {
            (range.first(), range.prefix_len(), claim.confidence, claim.categories, claim.seen_at)
        });
        Record(Vec::from_iter(flat)).to_raw()
    }

    fn from_raw(raw: Vec<u8>) -> Option<Self> {
        let Record::<Vec<(Address, _, _, _, _)>>(flat) = Record::from_raw(raw)?;
        let entries = flat.into_iter().map(|(first, length, confidence, categories, seen_at)| {
            Some((Network::new(first, length)?, Claim { confidence, categories, seen_at }))
        });
        entries.collect::<Option<_>>().map(Self)
    }
}

#[cfg(test)]
mod tests {
    use repute_core::account::Standing;
    use repute_core::report::Report;
    use repute_core::score::{Dossier, HalfLife, NetworkEvidence, Summary};
    use repute_core::testing::{address, network, time};
    use repute_core::totals::Contribution;
    use repute_core::{AccountId, CategorySet};

    use super::*;
    use crate::Change;
    use crate::testing::report;

    fn hex(value: &impl Column<Raw = Vec<u8>>) -> String {
        value.to_raw().iter().map(|byte| format!("{byte:02x}")).collect()
    }

    #[test]
    fn stored_formats_do_not_change() {
        let report = Report { standing: Standing::Sensor, ..report(7, "203.0.113.7") };
        let testimony =
            Dossier::from_history(vec![report.burst()]).testimony(HalfLife::default()).unwrap();
        let summary = Summary::of([(&report.witness(), &testimony)], HalfLife::default());
        let said = [((address("2001:db8::1"), report.witness()), testimony)];
        let hosts = NetworkEvidence::of(&said, HalfLife::default());
        let claim = Claim {
            confidence: 90,
            categories: CategorySet::of(&[14]),
            seen_at: time("2026-01-01T00:00:00Z"),
        };
        let changes = vec![
            Change::Summaries(vec![address("2001:db8::1")]),
            Change::Account(AccountId(3)),
            Change::Protection,
            Change::Sources,
            Change::HalfLife,
        ];

        insta::assert_snapshot!(
            [
                hex(&Record(testimony)),
                hex(&Record(summary)),
                hex(&Record(hosts.testimonies[&report.witness()])),
                hex(&Record(hosts.summary)),
                hex(&Record(Vec::from_iter(Contribution::of(&report)))),
                hex(&Entries(vec![(network("198.51.100.0/24"), claim)])),
                hex(&Record(changes)),
            ]
            .join("\n")
        );
    }
}
