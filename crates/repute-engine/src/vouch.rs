//! Positive reports: a member's word that an address is harmless.

use repute_core::quota::{Allowance, Counter};
use repute_core::{Comment, PublicAddress};

use crate::{Caller, Engine, Error, Result};

impl Engine {
    /// Costs one report. It is stored for the operator to review, and changes no score.
    pub async fn vouch(
        &self,
        caller: &Caller,
        address: PublicAddress,
        reason: &str,
    ) -> Result<Allowance> {
        let (account, now) = (&caller.member()?.account, self.now());
        let (counter, limit) =
            (Counter::Reports(account.id), self.settings.quotas.of(&account.terms).reports);
        let reason = Comment::new(reason, self.settings.reports.most_comment_bytes);

        let mut transaction = self.store.write().await?;
        let usage = transaction.add_usage(now.day(), vec![(counter, 1)]).await?;
        let used = usage.first().map_or(1, |(_, used)| *used);
        if !limit.admits(used, 0) {
            return Err(Error::Exhausted(Allowance::daily(limit, used - 1, now)));
        }
        transaction.put_vouch(account.id, address.get(), &reason, now).await?;
        transaction.commit().await?;
        self.counters.learn(now.day(), &[], &usage);
        Ok(Allowance::daily(limit, used, now))
    }
}
