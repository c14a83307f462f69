//! Every account's allowlist, so that no list needs the database to spare what it must.

use foldhash::HashMap;
use itertools::Itertools;
use parking_lot::RwLock;
use repute_core::policy::Allowed;
use repute_core::{AccountId, Timestamp};

#[derive(Default)]
pub(crate) struct Allowlists(RwLock<HashMap<AccountId, Vec<Allowed>>>);

impl Allowlists {
    /// The entries that have not expired.
    pub(crate) fn of(&self, account: AccountId, now: Timestamp) -> Vec<Allowed> {
        let all = self.0.read();
        all.get(&account).into_iter().flatten().filter(|it| it.holds_at(now)).cloned().collect()
    }

    pub(crate) fn replace(&self, account: AccountId, entries: Vec<Allowed>) {
        if entries.is_empty() {
            self.0.write().remove(&account);
        } else {
            self.0.write().insert(account, entries);
        }
    }

    pub(crate) fn replace_all(&self, entries: Vec<(AccountId, Allowed)>) {
        *self.0.write() = entries.into_iter().into_group_map().into_iter().collect();
    }
}
