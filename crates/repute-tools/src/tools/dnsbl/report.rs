//! What the lists said, and what to do about it.

use itertools::Itertools;
use repute_core::Address;
use serde::Serialize;
use utoipa::ToSchema;

use super::{DnsblCode, DnsblCodeKind};
use crate::{Condition, Domain, Finding, Findings, Report, Status, Target, Text};

repute_core::words! {
    /// `not_applicable`: the list has no IPv6 zone. `unknown`: it gave no answer to rely on.
    #[derive(ToSchema)]
    #[schema(rename_all = "snake_case")]
    pub enum DnsblStatus {
        Listed = "listed",
        Clean = "clean",
        NotApplicable = "not_applicable",
        Unknown = "unknown",
    }
}

#[derive(Debug, Clone, Serialize, ToSchema)]
pub struct DnsblReport {
    #[schema(value_type = String)]
    pub query: Target,
    #[schema(value_type = String)]
    pub ip: Address,
    /// `fail` if it is listed, `warn` if only by policy or if a list is unknown, and `error` if no
    /// list gave a verdict.
    pub status: Status,
    pub counts: DnsblCounts,
    pub results: Vec<DnsblResult>,
    pub findings: Findings,
}

/// How many lists have each status.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, ToSchema)]
pub struct DnsblCounts {
    pub listed: usize,
    pub clean: usize,
    pub not_applicable: usize,
    pub unknown: usize,
}

#[derive(Debug, Clone, Serialize, ToSchema)]
pub struct DnsblResult {
    #[schema(value_type = String, example = "zen.spamhaus.org")]
    pub zone: Domain,
    pub name: String,
    /// Where to ask for removal.
    #[schema(required)]
    pub website: Option<String>,
    pub status: DnsblStatus,
    /// What the list answered, also if it is not believed.
    pub codes: Vec<DnsblCode>,
    /// The list's own words about a listing, from its TXT records.
    pub reasons: Vec<String>,
    /// Why the status is `unknown`.
    #[schema(required)]
    pub error: Option<String>,
}

impl DnsblReport {
    pub(super) fn new(query: Target, ip: Address, results: Vec<DnsblResult>) -> Self {
        let count = |status| results.iter().filter(|result| result.status == status).count();
        let counts = DnsblCounts {
            listed: count(DnsblStatus::Listed),
            clean: count(DnsblStatus::Clean),
            not_applicable: count(DnsblStatus::NotApplicable),
            unknown: count(DnsblStatus::Unknown),
        };
        let mut findings = Findings::default();
        results.iter().for_each(|result| result.judge(ip, &mut findings));
        let status =
            if counts.listed + counts.clean == 0 { Status::Error } else { findings.status() };
        Self { query, ip, status, counts, results, findings }
    }
}

impl DnsblResult {
    fn judge(&self, ip: Address, findings: &mut Findings) {
        let name = &self.name;
        let website = self.website.as_deref().unwrap_or("the list's website");
        if let Some(error) = &self.error {
            findings.warn(
                Finding::COULD_NOT_CHECK,
                format!("{name} gave no verdict: {error}."),
                format!("Look the address up at {website}."),
            );
        } else if let Some(meanings) = self.meanings(DnsblCodeKind::Listed) {
            findings.fail(
                "dnsbl_listed",
                format!("{name} lists {ip}: {meanings}."),
                format!("Find and stop the cause, then ask for removal at {website}."),
            );
        } else if let Some(meanings) = self.meanings(DnsblCodeKind::Policy) {
            findings.warn(
                "dnsbl_policy",
                format!("{name} lists {ip} by policy, and not for abuse: {meanings}."),
                format!(
                    "Send mail through the provider's relay. If this is a mail server with a \
                     fixed address, ask for removal at {website}."
                ),
            );
        }
    }

    fn meanings(&self, kind: DnsblCodeKind) -> Option<String> {
        let codes = self.codes.iter().filter(|code| code.kind == kind);
        let meanings = codes.map(|code| &code.meaning).unique().join("; ");
        (!meanings.is_empty()).then_some(meanings)
    }
}

impl Report for DnsblReport {
    fn condition(&self) -> Condition {
        self.status.into()
    }

    fn describe(&self, text: &mut Text) {
        let DnsblCounts { listed, clean, not_applicable, unknown } = self.counts;
        text.line(format_args!(
            "Blocklists for {}: {listed} listed, {clean} clean, {unknown} unknown, \
             {not_applicable} not applicable",
            self.ip
        ));
        text.gap();
        text.table(self.results.iter().map(|result| {
            let codes = result.codes.iter().filter_map(|code| code.code).join(", ");
            [result.zone.to_string(), result.status.to_string(), codes, result.reasons.join("; ")]
        }));
        text.findings(&self.findings);
    }
}
