//! DKIM (RFC 6376, 8301 and 8463): the public keys that verify a domain's mail.

mod key;
mod rsa;
mod search;
mod selector;
#[cfg(test)]
mod tests;

use serde::Serialize;
use utoipa::ToSchema;

pub use self::key::{DkimKey, DkimKeyStatus, DkimKeyType};
use self::search::Search;
pub use self::selector::BUILT_IN;
pub(crate) use self::selector::{Selector, read_selectors};
use super::mail::{Audit, describe_verdict};
use crate::{
    BadParameter, Condition, Domain, Findings, Params, Probe, Report, Status, Text, Tool,
    ToolError, Toolbox,
};

const NOT_FOUND: &str = "dkim_not_found";

#[derive(Debug, Clone, Serialize, ToSchema)]
pub struct Dkim {
    /// The domain that signs, as in `d=` of a DKIM-Signature header.
    #[schema(value_type = String, example = "example.org")]
    domain: Domain,
    /// The selectors to read, instead of a list of common ones.
    #[schema(value_type = Vec<String>, required = false, max_items = 20)]
    #[schema(example = json!(["selector1"]))]
    selectors: Vec<Selector>,
}

#[derive(Debug, Clone, Serialize, ToSchema)]
pub struct DkimReport {
    #[schema(value_type = String)]
    pub domain: Domain,
    pub status: Status,
    #[schema(maximum = 100)]
    pub score: u8,
    /// Every selector that was looked up.
    pub selectors: Vec<String>,
    /// Those that have a record.
    pub keys: Vec<DkimKey>,
    pub findings: Findings,
}

impl Dkim {
    pub(crate) fn of(domain: Domain) -> Self {
        Self { domain, selectors: Vec::new() }
    }

    pub(super) fn selectors(self, selectors: Vec<Selector>) -> Self {
        Self { selectors, ..self }
    }
}

/// Whether the guesses found no key, and there may be one all the same.
pub(super) fn is_inconclusive(status: Status, findings: &Findings) -> bool {
    status != Status::Missing && findings.iter().any(|finding| finding.code == NOT_FOUND)
}

impl Tool for Dkim {
    type Report = DkimReport;

    const PATH: &str = "/security/dkim";
    const SUMMARY: &str = "Find and check a domain's DKIM keys";

    fn read(params: &Params, toolbox: &Toolbox) -> Result<Self, BadParameter> {
        let guessing = Self::of(params.required("domain")?);
        Ok(guessing.selectors(params.list("selectors", toolbox.settings.most_selectors)?))
    }

    async fn run(&self, probe: &Probe) -> Result<DkimReport, ToolError> {
        let (domain, mut audit) = (self.domain.clone(), Audit::default());
        let is_guess = self.selectors.is_empty();
        let selectors = if is_guess { &probe.toolbox.dkim_selectors } else { &self.selectors };
        let keys = Search { probe, domain: &domain, selectors, is_guess }.keys(&mut audit).await?;
        let selectors = selectors.iter().map(Selector::to_string).collect();
        let (status, score, findings) = audit.close_for(probe, &self.domain).await;
        Ok(DkimReport { domain, status, score, selectors, keys, findings })
    }
}

impl Report for DkimReport {
    fn condition(&self) -> Condition {
        self.status.into()
    }

    fn failure(&self) -> Option<ToolError> {
        self.findings.failure(self.status)
    }

    fn describe(&self, text: &mut Text) {
        describe_verdict(text, "DKIM", &self.domain, self.status, self.score);
        for key in &self.keys {
            text.line(format_args!("{}: {}", key.selector, key.summary()));
            let records = key.records.iter().map(|record| ("Record", Some(record.clone())));
            text.indented(|text| {
                text.facts([("Alias of", key.alias.clone())].into_iter().chain(records))
            });
        }
        text.findings(&self.findings);
    }
}
