//! The keys that are valid now, with their accounts.

use std::sync::Arc;

use foldhash::HashMap;
use itertools::Itertools;
use parking_lot::RwLock;
use repute_core::AccountId;
use repute_core::account::{Account, Key, KeyHash, Site};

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

    pub(crate) fn replace_all(
        &self,
        accounts: Vec<Account>,
        keys: Vec<Key>,
        sites: Vec<(AccountId, Site)>,
    ) {
        let mut sites = sites.into_iter().into_group_map();
        let accounts = accounts
            .into_iter()
            .map(|account| (sites.remove(&account.id).unwrap_or_default(), account));
        *self.0.write() = members(accounts, keys).collect();
    }

    /// Replaces what is known of one account; `None` if it is gone.
    pub(crate) fn replace(
        &self,
        id: AccountId,
        account: Option<Account>,
        keys: Vec<Key>,
        sites: Vec<Site>,
    ) {
        let mut known = self.0.write();
        known.retain(|_, member| member.account.id != id);
        known.extend(members(Some(sites).zip(account), keys));
    }
}

fn members(
    accounts: impl IntoIterator<Item = (Vec<Site>, Account)>,
    keys: Vec<Key>,
) -> impl Iterator<Item = (KeyHash, Arc<Member>)> {
    let enabled = accounts.into_iter().filter(|(_, account)| !account.terms.disabled);
    let enabled: HashMap<_, _> =
        enabled.map(|(sites, account)| (account.id, (Arc::from(sites), account))).collect();
    keys.into_iter().filter(|key| key.is_valid()).filter_map(move |key| {
        let (sites, account) = enabled.get(&key.account)?.clone();
        Some((key.hash, Arc::new(Member::new(account, Some(key), sites))))
    })
}
