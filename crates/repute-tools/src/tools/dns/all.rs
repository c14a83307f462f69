//! Every record type of one name, from the ordinary resolver.

use futures_util::future::join_all;
use itertools::Itertools;
use repute_net::dns::Question;
use serde::Serialize;
use utoipa::ToSchema;

use super::reply::Heard;
use super::{DnsRecordType, DnsReply, DnsStatus};
use crate::{
    BadParameter, Condition, Domain, Finding, Findings, Params, Probe, Report, Text, Tool,
    ToolError, Toolbox,
};

#[derive(Debug, Clone, PartialEq, Eq, Serialize, ToSchema)]
pub struct DnsCheckAll {
    /// The name to resolve.
    #[schema(value_type = String, example = "example.org")]
    pub domain: Domain,
}

#[derive(Debug, Clone, Serialize, ToSchema)]
pub struct DnsAllReport {
    #[schema(value_type = String)]
    pub domain: Domain,
    /// One for each of the sixteen types.
    pub results: Vec<DnsTypeResult>,
    pub findings: Findings,
}

#[derive(Debug, Clone, Serialize, ToSchema)]
pub struct DnsTypeResult {
    pub record_type: DnsRecordType,
    #[serde(flatten)]
    pub reply: DnsReply,
}

impl Tool for DnsCheckAll {
    type Report = DnsAllReport;

    const PATH: &str = "/check/all";
    const SUMMARY: &str = "List a name's records of every type";

    fn read(params: &Params, _: &Toolbox) -> Result<Self, BadParameter> {
        Ok(Self { domain: params.required("domain")? })
    }

    async fn run(&self, probe: &Probe) -> Result<DnsAllReport, ToolError> {
        let domain = &self.domain;
        let results = join_all(DnsRecordType::ALL.iter().map(|&record_type| async move {
            let question = Question::new(domain.to_name(), record_type.into());
            let heard = Heard::ask(probe, &probe.toolbox.resolver, &question).await;
            DnsTypeResult { record_type, reply: heard.reply() }
        }))
        .await;
        let mut report =
            DnsAllReport { domain: domain.clone(), results, findings: Findings::default() };

        let failed = report.types(DnsStatus::Error);
        if failed.len() == report.results.len() {
            let causes = report.results.iter().filter_map(|it| it.reply.error.as_deref());
            let cause = causes.unique().join("; ");
            return Err(ToolError::Dns { question: format!("any record at {domain}"), cause });
        }
        if !failed.is_empty() {
            report.findings.warn(
                Finding::COULD_NOT_CHECK,
                format!("Nothing is known about {}: the look-up failed.", failed.iter().join(", ")),
                "Try again. If it lasts, check that the name servers answer for every type.",
            );
        }
        if failed.len() + report.types(DnsStatus::NoSuchName).len() == report.results.len() {
            report.findings.fail(
                Finding::NO_SUCH_NAME,
                format!("{domain} does not exist."),
                "Check the spelling, the zone, and that the domain is still registered.",
            );
        }
        Ok(report)
    }
}

impl DnsAllReport {
    fn types(&self, status: DnsStatus) -> Vec<DnsRecordType> {
        let results = self.results.iter().filter(|result| result.reply.status == status);
        results.map(|result| result.record_type).collect()
    }
}

impl Report for DnsAllReport {
    fn condition(&self) -> Condition {
        match self.findings.status().into() {
            Condition::Warning => Condition::Unknown,
            condition => condition,
        }
    }

    fn describe(&self, text: &mut Text) {
        // Every type but CNAME leads through the same aliases, so they are named once.
        let aliases = self.results.iter().flat_map(|result| &result.reply.aliases).unique();
        let via = String::from_iter(aliases.map(|alias| format!(", via {alias}")));
        text.line(format_args!("Records at {}{via}", self.domain));
        text.gap();
        let (shown, absent): (Vec<_>, Vec<_>) = self
            .results
            .iter()
            .partition(|it| matches!(it.reply.status, DnsStatus::Found | DnsStatus::Error));
        text.table(shown.iter().flat_map(|result| {
            let lines = result.reply.lines().into_iter().skip(result.reply.aliases.len());
            lines.map(|[ttl, value]| [result.record_type.to_string(), ttl, value])
        }));
        if !absent.is_empty() {
            text.gap();
            text.line(format_args!("None: {}", absent.iter().map(|it| it.record_type).join(", ")));
        }
        text.findings(&self.findings);
    }
}
