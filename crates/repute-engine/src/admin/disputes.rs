//! The operator's queue of disputes.

use repute_core::DisputeId;
use repute_core::dispute::{Decision, Dispute, Remark, Ruling};
use repute_core::report::Vouch;

use super::{Admin, AdminError, Result};
use crate::disputes::ruling::{as_audited, audit_for_operator, rule};
use crate::settings::Disputes;

const MOST_VOUCHES_OF_A_CASE: usize = 10;

/// A dispute that waits, with what speaks for and against it.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Case {
    pub dispute: Dispute,
    /// The reports that a grant would set aside.
    pub reports: u64,
    /// Of those, the ones from after the dispute was filed: the abuse goes on.
    pub reports_since: u64,
    /// How the scope's earlier disputes ended, oldest first.
    pub earlier: Vec<Ruling>,
    pub vouches: Vec<Vouch>,
}

impl Admin {
    /// Up to `most` of the waiting disputes, oldest first, and how many wait in all.
    pub async fn dispute_queue(&self, most: usize) -> Result<(Vec<Case>, usize)> {
        let mut reader = self.store.read().await?;
        let mut cases = Vec::new();
        for dispute in reader.pending_disputes(most).await? {
            let scope = dispute.scope();
            let (reports, reports_since) =
                reader.count_reports_around(scope, dispute.filed_at).await?;
            let earlier = reader.disputes_of(scope).await?.into_iter();
            cases.push(Case {
                dispute,
                reports,
                reports_since,
                earlier: earlier.filter_map(|dispute| dispute.ruling).collect(),
                vouches: reader.vouches_in(scope, MOST_VOUCHES_OF_A_CASE).await?,
            });
        }
        Ok((cases, reader.count_pending_disputes().await?))
    }

    /// The last to be filed first.
    pub async fn decided_disputes(
        &self,
        before: Option<DisputeId>,
        most: usize,
    ) -> Result<Vec<Dispute>> {
        Ok(self.store.read().await?.decided_disputes(before, most).await?)
    }

    /// A decision is final. Returns the dispute as it was filed.
    pub async fn decide_dispute(
        &self,
        id: DisputeId,
        decision: Decision,
        note: Remark,
        settings: &Disputes,
    ) -> Result<Dispute> {
        let mut transaction = self.store.write().await?;
        let dispute = transaction.dispute(id).await?.ok_or(AdminError::NoSuchDispute(id))?;
        if let Some(ruling) = &dispute.ruling {
            return Err(AdminError::AlreadyDecided(id, ruling.decision));
        }
        let ruling = Ruling { decision, at: self.clock.now(), note };
        rule(&mut transaction, &dispute, &ruling, settings).await?;
        if self.acting.is_none() {
            audit_for_operator(&mut transaction, &dispute, &ruling).await?;
        }
        let (action, detail) = as_audited(&dispute, &ruling);
        self.conclude(transaction, None, action, detail).await?;
        Ok(dispute)
    }
}
