//! The audit trail and white-label.

use repute_core::AuditId;
use repute_core::account::{Account, Feature};
use repute_core::audit::{Action, Event, Filter};
use repute_core::brand::Brand;
use repute_store::Reader;

use super::Session;
use crate::Result;

impl Session {
    /// Newest first. Every account has a trail, so it is there on the day its plan shows it.
    pub async fn audit_trail(&self, filter: &Filter, most: usize) -> Result<Vec<(AuditId, Event)>> {
        self.caller().member_with(Feature::AuditTrail)?;
        self.events(filter, most).await
    }

    pub(super) async fn events(
        &self,
        filter: &Filter,
        most: usize,
    ) -> Result<Vec<(AuditId, Event)>> {
        Ok(self.engine.store.read().await?.audit_trail(self.account().id, filter, most).await?)
    }

    pub async fn set_brand(&self, brand: Option<&Brand>) -> Result<()> {
        self.caller().member_with(Feature::WhiteLabel)?;
        let mut transaction = self.engine.store.write().await?;
        transaction.set_brand(self.account().id, brand).await?;
        let detail = brand.map_or("removed".into(), |Brand { name, sender, colour, .. }| {
            format!("{name}, {colour}, sent as {sender}")
        });
        self.conclude(transaction, Action::BrandChanged, detail).await
    }
}

/// A brand outlasts a lower plan, unused.
pub(crate) async fn brand_in_effect(
    reader: &mut Reader,
    account: &Account,
) -> Result<Option<Brand>> {
    if !account.terms.role.has(Feature::WhiteLabel) {
        return Ok(None);
    }
    Ok(reader.brand_of(account.id).await?)
}
