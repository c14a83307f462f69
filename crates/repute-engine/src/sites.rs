//! Learns an account's sites from its calls.

use std::time::Duration;

use repute_core::AccountId;
use repute_core::account::Site;
use repute_store::Transaction;

use crate::{Caller, Engine, Result};

/// Further sites of one account are not recorded.
const MOST_SITES: usize = 1_000;

impl Engine {
    /// Records the site if it is new, and returns the caller with it. A check matters more than
    /// the count of sites, so this gives up quickly and never fails.
    pub async fn note_site(&self, caller: Caller, site: &Site) -> Caller {
        let Ok(member) = caller.member() else { return caller };
        if member.sites.len() >= MOST_SITES
            || member.sites.contains(site)
            || self.follower.is_cut_off()
        {
            return caller;
        }
        let record = async {
            let mut transaction = self.store.write().await?;
            record_site(&mut transaction, member.account.id, site).await?;
            transaction.commit().await?;
            self.follow_log().await
        };
        let _ = tokio::time::timeout(Duration::from_millis(500), Box::pin(record)).await;
        let renewed = member.key.as_ref().and_then(|key| self.directory.find(&key.hash));
        renewed.map_or(caller.clone(), |member| Caller::of(caller.address, member))
    }
}

/// Returns how many of the account's sites came before this one.
pub(crate) async fn record_site(
    transaction: &mut Transaction,
    account: AccountId,
    site: &Site,
) -> Result<usize> {
    let sites = transaction.sites_of(account).await?;
    let known = sites.iter().position(|known| known == site);
    if known.is_none() && sites.len() < MOST_SITES {
        transaction.insert_site(account, site).await?;
    }
    Ok(known.unwrap_or(sites.len()))
}
