//! DMARC (RFC 9989): what receivers should do with mail that forges a domain.

mod discovery;
mod record;
mod reporting;
mod review;
#[cfg(test)]
mod tests;
mod walk;

use serde::Serialize;
use utoipa::ToSchema;

pub use self::record::DmarcPolicy;
pub(super) use self::record::{Record, Relation};
pub use self::reporting::{DmarcAddress, DmarcAuthorization, DmarcReportKind};
pub(super) use self::walk::Walk;
use super::mail::{Audit, Dialect, Format, describe_verdict, excerpts, is_parked};
use crate::{
    BadParameter, Condition, Domain, Findings, Params, Probe, Report, Status, Text, Tool,
    ToolError, Toolbox,
};

static FORMAT: Format = Format {
    labels: "_dmarc",
    version: "DMARC1",
    dialect: Dialect::Dmarc,
    multiple_code: "dmarc_multiple_records",
    ignored_code: "dmarc_record_ignored",
    syntax_code: "dmarc_syntax",
};

#[derive(Debug, Clone, Serialize, ToSchema)]
pub struct Dmarc {
    /// The domain in the From header.
    #[schema(value_type = String, example = "example.org")]
    domain: Domain,
}

#[derive(Debug, Clone, Serialize, ToSchema)]
pub struct DmarcReport {
    #[schema(value_type = String)]
    pub domain: Domain,
    pub status: Status,
    #[schema(maximum = 100)]
    pub score: u8,
    /// The record that applies, or the domain's own if it has several and none applies.
    pub records: Vec<String>,
    /// Whose record applies: the domain's own, or one that it inherits. Null if none does.
    #[schema(value_type = Option<String>, required)]
    pub policy_domain: Option<Domain>,
    /// What receivers apply to this domain, after `sp`, `np` and `t`. Null if nothing.
    #[schema(required)]
    pub policy: Option<DmarcPolicy>,
    /// The valid addresses that reports go to.
    pub addresses: Vec<DmarcAddress>,
    pub findings: Findings,
}

impl Dmarc {
    pub(crate) fn of(domain: Domain) -> Self {
        Self { domain }
    }
}

impl Tool for Dmarc {
    type Report = DmarcReport;

    const PATH: &str = "/security/dmarc";
    const SUMMARY: &str = "Check a domain's DMARC policy and report addresses";

    fn read(params: &Params, _: &Toolbox) -> Result<Self, BadParameter> {
        params.required("domain").map(Self::of)
    }

    async fn run(&self, probe: &Probe) -> Result<DmarcReport, ToolError> {
        let (domain, mut audit) = (self.domain.clone(), Audit::default());
        let (published, relation) = discovery::discover(probe, &domain, &mut audit).await?;
        let (mut policy_domain, mut policy, mut addresses) = (None, None, Vec::new());
        if let Some(record) = published.tags().map(Record) {
            review::review(&record, relation, &mut audit.findings);
            addresses = reporting::addresses(probe, &published.domain, &record.0, &mut audit).await;
            // A parked domain has no mail of its own that reports could help to get delivered.
            if record.0.items("rua", ',').is_empty()
                && audit.known("whether the domain has mail", is_parked(probe, &domain).await)
                    == Some(false)
            {
                audit.findings.warn(
                    "dmarc_no_reports",
                    "The record asks for no aggregate reports, so you cannot see which mail fails.",
                    format!("Add rua=mailto:dmarc@{}", published.domain),
                );
            }
            (policy_domain, policy) = (Some(published.domain), record.policy(relation));
        }
        let records = excerpts(&published.records);
        let (status, score, findings) = audit.close_for(probe, &self.domain).await;
        Ok(DmarcReport {
            domain,
            status,
            score,
            records,
            policy_domain,
            policy,
            addresses,
            findings,
        })
    }
}

impl Report for DmarcReport {
    fn condition(&self) -> Condition {
        self.status.into()
    }

    fn failure(&self) -> Option<ToolError> {
        self.findings.failure(self.status)
    }

    fn describe(&self, text: &mut Text) {
        describe_verdict(text, "DMARC", &self.domain, self.status, self.score);
        let records = self.records.iter().map(|record| ("Record", Some(record.clone())));
        let policy = [
            ("Found at", self.policy_domain.as_ref().map(|owner| format!("_dmarc.{owner}"))),
            ("Policy", self.policy.map(|policy| policy.word().into())),
        ];
        let addresses = self.addresses.iter().map(|address| {
            let label = match address.kind {
                DmarcReportKind::Aggregate => "Aggregate reports",
                DmarcReportKind::Failure => "Failure reports",
            };
            let remark = match address.authorization {
                DmarcAuthorization::NotNeeded => "",
                DmarcAuthorization::Granted => " (external, authorised)",
                DmarcAuthorization::Missing => " (external, not authorised)",
                DmarcAuthorization::Unknown => " (could not check)",
            };
            (label, Some(format!("{}{remark}", address.uri)))
        });
        text.facts(records.chain(policy).chain(addresses));
        text.findings(&self.findings);
    }
}
