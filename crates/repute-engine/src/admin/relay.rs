//! Bundles and sites. Repute takes no payments: the operator credits what was paid elsewhere.

use repute_core::BundleId;
use repute_core::account::{Email, Site};
use repute_core::audit::Action;
use repute_core::relay::{Bundle, Channel};
use repute_store::Transaction;

use super::accounts::find;
use super::{Admin, AdminError, Result};

impl Admin {
    /// An account's bundles, and its balance on each channel.
    pub async fn bundles(&self, email: &Email) -> Result<(Vec<Bundle>, Vec<(Channel, i64)>)> {
        let mut snapshot = self.store.snapshot().await?;
        let account = find(&mut snapshot, email).await?.id;
        let mut balances = Vec::new();
        for &channel in Channel::ALL {
            balances.push((channel, snapshot.bundle_balance(account, channel).await?));
        }
        Ok((snapshot.bundles_of(account).await?, balances))
    }

    /// The bundles of all accounts, newest first.
    pub async fn ledger(
        &self,
        before: Option<BundleId>,
        most: usize,
    ) -> Result<Vec<(Bundle, Option<Email>)>> {
        Ok(self.store.read().await?.latest_bundles(before, most).await?)
    }

    /// Returns the bundle and the new balance.
    pub async fn credit_bundle(
        &self,
        email: &Email,
        channel: Channel,
        messages: u32,
    ) -> Result<(Bundle, i64)> {
        let mut transaction = self.store.write().await?;
        let account = find(&mut transaction, email).await?.id;
        let bundle =
            transaction.insert_bundle(account, channel, messages.into(), self.clock.now()).await?;
        self.settle(transaction, bundle, Action::BundleCredited).await
    }

    /// Returns the bundle and the new balance, which is negative if more was spent than is left.
    pub async fn refund_bundle(&self, id: BundleId) -> Result<(Bundle, i64)> {
        let mut transaction = self.store.write().await?;
        let bundle = transaction
            .refund_bundle(id, self.clock.now())
            .await?
            .ok_or(AdminError::NoSuchBundle(id))?;
        self.settle(transaction, bundle, Action::BundleRefunded).await
    }

    async fn settle(
        &self,
        mut transaction: Transaction,
        bundle: Bundle,
        action: Action,
    ) -> Result<(Bundle, i64)> {
        let balance = transaction.bundle_balance(bundle.account, bundle.channel).await?;
        let owner = transaction.account(bundle.account).await?;
        let detail = format!("bundle {}: {} {}", bundle.id, bundle.messages, bundle.channel);
        self.conclude(transaction, owner.as_ref(), action, detail).await?;
        Ok((bundle, balance))
    }

    /// Oldest first, which is the order in which they count against the limit.
    pub async fn sites(&self, email: &Email) -> Result<Vec<Site>> {
        let mut reader = self.store.read().await?;
        let account = find(&mut reader, email).await?.id;
        Ok(reader.sites_of(account).await?)
    }

    /// A site that calls again comes back, as the newest.
    pub async fn remove_site(&self, email: &Email, site: &Site) -> Result<()> {
        let mut transaction = self.store.write().await?;
        let account = find(&mut transaction, email).await?;
        if !transaction.delete_site(account.id, site).await? {
            return Err(AdminError::NoSuchSite(site.clone()));
        }
        self.conclude(transaction, Some(&account), Action::SiteRemoved, site).await
    }
}
