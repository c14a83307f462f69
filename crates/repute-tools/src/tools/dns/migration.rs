//! Migration mode: how far a new value has spread.

use serde::Serialize;
use utoipa::ToSchema;

use super::check::{Witness, ids};
use super::{DnsRecordType, DnsStatus, expected};
use crate::Findings;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, ToSchema)]
pub struct DnsMigration {
    /// As it was compared.
    pub expected_value: String,
    /// The resolvers that have the value.
    pub updated: Vec<String>,
    /// Those that answered without it.
    pub pending: Vec<String>,
    /// The updated ones among those that answered, rounded down.
    #[schema(maximum = 100)]
    pub percent: u8,
    /// Whether every resolver asked has the value. One that failed may not.
    pub complete: bool,
    /// The longest that a pending resolver will keep its answer. Null if none says.
    #[schema(required)]
    pub seconds_left: Option<u32>,
}

/// `None` if the resolver failed.
pub(super) fn has_value(witness: &Witness<'_>, kind: DnsRecordType, value: &str) -> Option<bool> {
    (witness.heard.status() != DnsStatus::Error)
        .then(|| witness.heard.records().any(|it| expected::is_met(kind, value, &it.value)))
}

impl DnsMigration {
    pub(super) fn new(witnesses: &[Witness<'_>], kind: DnsRecordType, value: &str) -> Self {
        let [updated, pending] = [true, false].map(|has| {
            Vec::from_iter(witnesses.iter().filter(|it| has_value(it, kind, value) == Some(has)))
        });
        let percent = (100 * updated.len()).checked_div(updated.len() + pending.len());
        Self {
            expected_value: value.into(),
            percent: percent.unwrap_or(0) as u8,
            complete: updated.len() == witnesses.len(),
            seconds_left: pending.iter().filter_map(|witness| witness.heard.lifetime()).max(),
            updated: ids(updated),
            pending: ids(pending),
        }
    }

    pub(super) fn judge(&self, findings: &mut Findings) {
        let Self { expected_value: value, updated, pending, percent, .. } = self;
        let wait = match self.seconds_left {
            Some(seconds) => format!("wait {seconds} seconds for the old answers to expire"),
            None => "wait for the old answers to expire".into(),
        };
        if pending.is_empty() {
            findings.info("dns_spread", format!("Every resolver that answered has {value}."));
        } else if updated.is_empty() {
            findings.fail(
                "dns_not_spread",
                format!("No resolver that answered has {value}."),
                format!("Check that the domain's name servers publish it, then {wait}."),
            );
        } else {
            findings.warn(
                "dns_spreading",
                format!(
                    "{value} has reached {percent}% of the resolvers that answered. Pending: {}.",
                    pending.join(", ")
                ),
                format!("Keep the old target in service, and {wait}."),
            );
        }
    }
}
