//! The keys that are valid now, with their accounts.

use std::sync::Arc;

use foldhash::HashMap;
use parking_lot::RwLock;
use repute_core::AccountId;
use repute_core::account::{Account, Key, KeyHash};

use crate::Member;

#[derive(Default)]
pub(crate) struct Directory(RwLock<HashMap<KeyHash, Arc<Member>>>);

impl Directory {
    pub(crate) fn find(&self, hash: &KeyHash) -> Option<Arc<Member>> {
        self.0.read().get(hash).cloned()
    }

    pub(crate) fn len(&self) -> usize {
        self.0.read().len()
    }

    pub(crate) fn replace_all(&self, accounts: Vec<Account>, keys: Vec<Key>) {
        *self.0.write() = members(accounts, keys).collect();
    }

    /// Replaces what is known of one account; `None` if it is gone.
    pub(crate) fn replace(&self, id: AccountId, account: Option<Account>, keys: Vec<Key>) {
        let mut known = self.0.write();
        known.retain(|_, member| member.account.id != id);
        known.extend(members(account, keys));
    }
}

fn members(
    accounts: impl IntoIterator<Item = Account>,
    keys: Vec<Key>,
) -> impl Iterator<Item = (KeyHash, Arc<Member>)> {
    let enabled: HashMap<_, _> = accounts
        .into_iter()
        .filter(|account| !account.terms.disabled)
        .map(|account| (account.id, account))
        .collect();
    keys.into_iter().filter(|key| key.revoked_at.is_none()).filter_map(move |key| {
        let account = enabled.get(&key.account)?.clone();
        Some((key.hash, Arc::new(Member { account, key })))
    })
}
