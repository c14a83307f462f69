//! The group list: what one account reported lately, for all its sites to block.
//!
//! It is the account's own word, so scores play no part. Echoes are left out: they repeat our score.

use std::collections::BTreeMap;

use foldhash::HashMap;
use repute_core::{Address, CategorySet, Name, Period, Timestamp};

use crate::{Caller, Engine, Result};

/// How long a report keeps its address on the list.
const LIFETIME: Period = Period::DAY;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct GroupEntry {
    pub address: Address,
    /// The key that sent the latest report; `None` if that came from the website.
    pub reporter: Option<Name>,
    pub categories: CategorySet,
    /// The earliest report that still counts.
    pub start: Timestamp,
    pub end: Timestamp,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct GroupList {
    /// In address order.
    pub entries: Vec<GroupEntry>,
    /// Whether there were more reports than are read, so that the oldest are missing.
    pub truncated: bool,
}

impl Engine {
    /// Needs any key, and costs no quota.
    pub async fn group_list(&self, caller: &Caller) -> Result<GroupList> {
        let account = caller.member()?.account.id;
        let (since, most) = (self.now().minus(LIFETIME), self.settings.lists.most_group_reports);
        let mut reader = self.store.read().await?;
        let reports = reader.reports_by_since(account, since, most.saturating_add(1)).await?;
        let keys = reader.keys_of(account).await?;
        let names: HashMap<_, _> = keys.into_iter().map(|key| (key.id, key.name)).collect();

        let rules = self.index.rules();
        let mut entries = BTreeMap::new();
        for report in reports.iter().take(most).filter(|it| !rules.protected.covers(it.address)) {
            let entry = entries.entry(report.address).or_insert_with(|| GroupEntry {
                address: report.address,
                reporter: names.get(&report.key).cloned(),
                categories: CategorySet::EMPTY,
                start: report.reported_at,
                end: report.reported_at.plus(LIFETIME),
            });
            entry.categories |= report.categories;
            entry.start = entry.start.min(report.reported_at);
        }
        Ok(GroupList { entries: entries.into_values().collect(), truncated: reports.len() > most })
    }
}
