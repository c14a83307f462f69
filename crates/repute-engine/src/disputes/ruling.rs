//! Deciding a dispute, whether the operator does it or a setting.

use repute_core::audit::{Action, Actor, Event};
use repute_core::dispute::{Clearance, Decision, Dispute, Ruling};
use repute_store::Transaction;

use crate::Result;
use crate::filing::recount;
use crate::settings::Disputes;

/// A grant takes effect whole, with the one log entry of its transaction.
pub(crate) async fn rule(
    transaction: &mut Transaction,
    dispute: &Dispute,
    ruling: &Ruling,
    settings: &Disputes,
) -> Result<()> {
    transaction.set_ruling(dispute.id, ruling).await?;
    if ruling.decision == Decision::Granted {
        let sources_until = ruling.at.plus(settings.overrule_sources);
        let clearance = Clearance { granted_at: ruling.at, sources_until };
        let accusers = transaction.clear(dispute.scope(), clearance).await?;
        recount(transaction, &accusers).await?;
    }
    Ok(())
}

/// How the audit trail tells of a ruling.
pub(crate) fn as_audited(dispute: &Dispute, ruling: &Ruling) -> (Action, String) {
    let action = match ruling.decision {
        Decision::Granted => Action::DisputeGranted,
        Decision::Refused => Action::DisputeRefused,
    };
    let detail = format!("{} (dispute {}) {}", dispute.scope(), dispute.id, ruling.note);
    (action, detail.trim_end().into())
}

/// A ruling that no administrator made on the website goes into the trail of the first one.
pub(crate) async fn audit_for_operator(
    transaction: &mut Transaction,
    dispute: &Dispute,
    ruling: &Ruling,
) -> Result<()> {
    if let Some(operator) = transaction.first_administrator().await? {
        let (action, detail) = as_audited(dispute, ruling);
        let event = Event { at: ruling.at, actor: Actor::Operator, address: None, action, detail };
        transaction.audit(operator, &event).await?;
    }
    Ok(())
}
