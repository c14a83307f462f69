//! The answers side by side, and what the mode makes of them.

use itertools::Itertools;
use serde::Serialize;
use utoipa::ToSchema;

use super::check::Witness;
use super::{
    DnsCheck, DnsFiltering, DnsGroup, DnsMigration, DnsMode, DnsRecordType, DnsReply, DnsSecurity,
    DnsStatus, DnsValidation, agreement, migration,
};
use crate::{Condition, Domain, Finding, Findings, Report, Text, ToolError};

#[derive(Debug, Clone, Serialize, ToSchema)]
pub struct DnsReport {
    /// The name that was asked for.
    #[schema(value_type = String)]
    pub domain: Domain,
    pub record_type: DnsRecordType,
    pub mode: DnsMode,
    /// Whether the resolvers that answered all said the same.
    pub consistent: bool,
    /// The different answers, the most common first.
    pub groups: Vec<DnsGroup>,
    /// Null outside migration mode, and without an `expected_value`.
    #[schema(required)]
    pub migration: Option<DnsMigration>,
    /// Null outside security mode.
    #[schema(required)]
    pub security: Option<DnsSecurity>,
    pub results: Vec<DnsResult>,
    pub findings: Findings,
}

#[derive(Debug, Clone, Serialize, ToSchema)]
pub struct DnsResult {
    /// The resolver's id.
    #[schema(example = "google")]
    pub server: String,
    pub operator: String,
    /// The operator's home, which need not be where the answer came from.
    #[schema(required)]
    pub region: Option<String>,
    /// Whether the resolver has a malware filter.
    pub filters: bool,
    #[serde(flatten)]
    pub reply: DnsReply,
    pub time_ms: u32,
    /// In migration mode, whether it has the expected value. Null if it failed.
    #[schema(required)]
    pub matches: Option<bool>,
    /// Null outside security mode, as is `dnssec`.
    #[schema(required)]
    pub filtering: Option<DnsFiltering>,
    #[schema(required)]
    pub dnssec: Option<DnsValidation>,
}

impl DnsReport {
    pub(super) fn new(check: &DnsCheck, witnesses: &[Witness<'_>]) -> Result<Self, ToolError> {
        let DnsCheck { domain, record_type, mode, expected_value, .. } = check;
        let results = Vec::from_iter(witnesses.iter().map(|it| result(check, it, witnesses)));
        // A failure that DNSSEC or a filter explains is a verdict.
        let failed = Vec::from_iter(results.iter().filter(|result| {
            result.reply.status == DnsStatus::Error
                && result.dnssec != Some(DnsValidation::Bogus)
                && result.filtering != Some(DnsFiltering::Blocked)
        }));
        if failed.len() == results.len() {
            let causes = failed.iter().filter_map(|it| it.reply.error.as_deref()).unique();
            return Err(ToolError::Dns {
                question: format!("{record_type} at {domain}"),
                cause: format!("every resolver failed: {}", causes.format("; ")),
            });
        }

        let (groups, mut findings) = (agreement::groups(witnesses), Findings::default());
        let migration =
            expected_value.as_ref().map(|value| DnsMigration::new(witnesses, *record_type, value));
        let security = (*mode == DnsMode::Security)
            .then(|| DnsSecurity::judge(domain, &results, &mut findings));
        let is_missing =
            !groups.is_empty() && groups.iter().all(|it| it.status == DnsStatus::NoSuchName);
        match &migration {
            Some(migration) => migration.judge(&mut findings),
            // Advice on filters and signatures would mislead.
            None if is_missing => findings = Findings::default(),
            None => {}
        }
        if is_missing || migration.is_none() && security.is_none() {
            agreement::judge(check, &groups, &mut findings);
        }
        note_failures(&failed, results.len(), &mut findings);
        Ok(Self {
            domain: domain.clone(),
            record_type: *record_type,
            mode: *mode,
            consistent: groups.len() == 1,
            groups,
            migration,
            security,
            results,
            findings,
        })
    }
}

fn result<'t>(check: &DnsCheck, witness: &Witness<'t>, all: &[Witness<'t>]) -> DnsResult {
    let (server, is_security) = (witness.server, check.mode == DnsMode::Security);
    let expected = check.expected_value.as_ref();
    DnsResult {
        server: server.id.clone(),
        operator: server.operator.clone(),
        region: server.region.clone(),
        filters: server.filters(),
        reply: witness.heard.reply(),
        time_ms: witness.milliseconds,
        matches: expected.and_then(|it| migration::has_value(witness, check.record_type, it)),
        filtering: is_security.then(|| witness.filtering(all)),
        dnssec: is_security.then(|| witness.validation()),
    }
}

/// SERVFAIL is how a broken domain looks. Silence or a refusal is between us and the resolver.
fn note_failures(failed: &[&DnsResult], asked: usize, findings: &mut Findings) {
    let [servfail, other] = [true, false].map(|wanted| {
        let is_servfail = |it: &DnsResult| it.reply.response_code.as_deref() == Some("SERVFAIL");
        failed.iter().filter(|it| is_servfail(it) == wanted).map(|it| &it.server).join(", ")
    });
    if !servfail.is_empty() {
        findings.warn(
            "dns_servfail",
            format!("The look-up fails with SERVFAIL at {servfail}."),
            "Check that all of the domain's name servers answer, and run the DNSSEC check.",
        );
    }
    if !other.is_empty() {
        findings.info(Finding::COULD_NOT_CHECK, format!("No usable answer came from {other}."));
    }
    let answered = asked - failed.len();
    if 2 * answered < asked {
        findings.warn(
            "dns_few_answers",
            format!("Only {answered} of {asked} resolvers answered, so the verdict says little."),
            "Try again. If it lasts, check that the domain's name servers answer, and that this \
             server may reach other resolvers on port 53.",
        );
    }
}

impl Report for DnsReport {
    fn condition(&self) -> Condition {
        self.findings.status().into()
    }

    fn describe(&self, text: &mut Text) {
        let answered = self.groups.iter().map(|group| group.servers.len()).sum::<usize>();
        let Self { record_type, domain, results, .. } = self;
        let asked = results.len();
        text.line(format_args!(
            "{record_type} at {domain}: {answered} of {asked} resolvers answered"
        ));
        text.gap();
        let verdict =
            if self.migration.is_some() || self.security.is_some() { "Verdict" } else { "" };
        let heading = ["Resolver", "Time", verdict, "TTL", "Answer"].map(String::from);
        let rows = results.iter().flat_map(|result| {
            let mut lead =
                [result.server.clone(), format!("{} ms", result.time_ms), result.verdict()];
            result.reply.lines().into_iter().map(move |[ttl, value]| {
                let [server, time, verdict] = std::mem::take(&mut lead);
                [server, time, verdict, ttl, value]
            })
        });
        text.table(std::iter::once(heading).chain(rows));
        text.findings(&self.findings);
    }
}

impl DnsResult {
    fn verdict(&self) -> String {
        let matches = self.matches.map(|matches| if matches { "updated" } else { "pending" });
        let dnssec = self.dnssec.filter(|it| *it != DnsValidation::Unknown);
        let words =
            [matches, self.filtering.map(DnsFiltering::word), dnssec.map(DnsValidation::word)];
        words.into_iter().flatten().join(", ").replace('_', " ")
    }
}
