//! Taking one's own reports back.

use repute_core::audit::{Action, Actor, Event};
use repute_core::{ReportId, Withdrawal};

use crate::jobs::withdraw;
use crate::{Caller, Engine, Result};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Withdrawn {
    pub reports: u64,
    /// Whether a job is still to remove some of them.
    pub pending: bool,
}

impl Engine {
    /// Needs any key. It costs no quota, and gives none back. Only the first step is taken here,
    /// so that a large withdrawal never holds the writer; it is durable all the same.
    pub async fn withdraw(&self, caller: &Caller, what: Withdrawal) -> Result<Withdrawn> {
        let member = caller.member()?;
        let (account, now) = (member.account.id, self.now());
        let reports = self.store.read().await?.count_withdrawable(account, what).await?;
        if reports == 0 {
            return Ok(Withdrawn { reports, pending: false });
        }

        let mut transaction = self.store.write().await?;
        let before = ReportId(transaction.last_report_id().0 + 1);
        let burst = self.settings.reports.burst;
        let rest = withdraw::step(&mut transaction, account, what, before, burst).await?;
        if let Some(rest) = rest {
            rest.schedule(&mut transaction, now).await?;
        }
        let (actor, detail) = match &member.key {
            Some(key) => (Actor::Key, format!("{what}; reports: {reports}; with {key}")),
            None => (Actor::Owner, format!("{what}; reports: {reports}")),
        };
        let action = Action::ReportsWithdrawn;
        let event = Event { at: now, actor, address: Some(caller.address), action, detail };
        transaction.audit(account, &event).await?;
        transaction.commit().await?;

        self.follow_log().await?;
        Ok(Withdrawn { reports, pending: rest.is_some() })
    }
}
