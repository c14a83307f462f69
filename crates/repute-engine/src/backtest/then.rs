//! Whose word counted at the cut-off, and about which addresses.

use std::collections::BTreeSet;

use foldhash::HashMap;
use repute_core::account::Standing;
use repute_core::backtest::PastReport;
use repute_core::score::Witness;
use repute_core::{AccountId, RangeMap, Timestamp};
use repute_store::{Reader, ReplayedReport, Result};

pub(super) struct Then {
    as_of: Timestamp,
    standings: HashMap<AccountId, Standing>,
    protected: RangeMap<()>,
}

impl Then {
    /// Takes the present, and undoes each change since `as_of`.
    pub(super) async fn read(reader: &mut Reader, as_of: Timestamp) -> Result<Self> {
        let accounts = reader.accounts().await?;
        let mut standings =
            HashMap::from_iter(accounts.iter().map(|it| (it.id, it.terms.standing())));
        standings.extend(reader.standings_ended_after(as_of).await?);

        let ranges = reader.protected_ranges().await?;
        let mut protected = BTreeSet::from_iter(ranges.iter().map(|it| it.range));
        for (range, was_protected) in reader.protection_ended_after(as_of).await? {
            if was_protected {
                protected.insert(range);
            } else {
                protected.remove(&range);
            }
        }
        Ok(Self {
            as_of,
            standings,
            protected: protected.into_iter().map(|range| (range, ())).collect(),
        })
    }

    /// The report as it counted.
    pub(super) fn recall(&self, report: &ReplayedReport) -> PastReport {
        let ReplayedReport { address, account, key, echo, burst, received_at, .. } = *report;
        // The week is judged by all that is known today, such as that a reporter was lying.
        let then = self.standings.get(&account).filter(|_| burst.at <= self.as_of);
        let witness = Witness::new(account, then.copied().unwrap_or(report.standing), key, echo);
        let is_protected = self.protected.covers(address);
        PastReport { address, is_protected, witness, burst, received_at }
    }
}
