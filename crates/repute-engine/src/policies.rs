//! An account's say in what its keys enforce: their policies, and its allowlist.

use repute_core::audit::{Action, Actor, Event};
use repute_core::policy::{Allowed, Policy};
use repute_core::{KeyId, Network, Timestamp};
use repute_store::{StoreError, Transaction};

use crate::{Caller, Engine, Error, Result};

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum AllowError {
    #[error("the allowlist may have {0} entries; remove one first")]
    Full(usize),
    #[error("{0} is not in the future")]
    Expired(Timestamp),
    #[error(transparent)]
    Service(#[from] Error),
}

impl From<StoreError> for AllowError {
    fn from(error: StoreError) -> Self {
        Self::Service(error.into())
    }
}

impl Engine {
    /// Returns the new policy, or `None` if the caller's account has no such key.
    pub async fn change_policy(
        &self,
        caller: &Caller,
        key: KeyId,
        change: impl FnOnce(Policy) -> Policy,
    ) -> Result<Option<Policy>> {
        let account = caller.member()?.account.id;
        let mut transaction = self.store.write().await?;
        let keys = transaction.keys_of(account).await?;
        let Some(key) = keys.iter().find(|known| known.id == key) else { return Ok(None) };
        let policy = change(key.policy);
        if policy != key.policy {
            transaction.set_policy(key, policy).await?;
            self.enact(transaction, caller, Action::PolicyChanged, format!("{key}: {policy}"))
                .await?;
        }
        Ok(Some(policy))
    }

    /// The entries that have not expired, in address order.
    pub async fn allowlist(&self, caller: &Caller) -> Result<Vec<Allowed>> {
        let account = caller.member()?.account.id;
        Ok(self.store.read().await?.allowlist(account, self.now()).await?)
    }

    /// Adds an entry, or replaces the one for its range.
    pub async fn allow(
        &self,
        caller: &Caller,
        entry: &Allowed,
    ) -> std::result::Result<(), AllowError> {
        let (account, now) = (caller.member()?.account.id, self.now());
        if let Some(expiry) = entry.expires_at.filter(|_| !entry.holds_at(now)) {
            return Err(AllowError::Expired(expiry));
        }
        let mut transaction = self.store.write().await?;
        let (entries, most) =
            (transaction.allowlist(account, now).await?, self.settings.lists.most_allowed);
        if entries.iter().filter(|other| other.range != entry.range).count() >= most {
            return Err(AllowError::Full(most));
        }
        if !entries.contains(entry) {
            transaction.allow(account, entry, now).await?;
            self.enact(transaction, caller, Action::AllowlistAdded, entry.to_string()).await?;
        }
        Ok(())
    }

    /// Says whether exactly this range was on the allowlist.
    pub async fn disallow(&self, caller: &Caller, range: Network) -> Result<bool> {
        let account = caller.member()?.account.id;
        let mut transaction = self.store.write().await?;
        let was_listed = transaction.disallow(account, range).await?;
        if was_listed {
            self.enact(transaction, caller, Action::AllowlistRemoved, range.to_string()).await?;
        }
        Ok(was_listed)
    }

    /// Commits a change with its entry in the audit trail, and has the next poll see it.
    pub(crate) async fn enact(
        &self,
        mut transaction: Transaction,
        caller: &Caller,
        action: Action,
        detail: String,
    ) -> Result<()> {
        let member = caller.member()?;
        let actor = if member.key.is_some() { Actor::Key } else { Actor::Owner };
        let event = Event { at: self.now(), actor, address: Some(caller.address), action, detail };
        transaction.audit(member.account.id, &event).await?;
        transaction.commit().await?;
        self.follow_log().await
    }
}
