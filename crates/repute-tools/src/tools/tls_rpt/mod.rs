//! TLS-RPT (RFC 8460): where senders report their failures to reach a domain over TLS.

#[cfg(test)]
mod tests;

use repute_core::text::Quoted;
use serde::Serialize;
use utoipa::ToSchema;

use super::mail::{
    Audit, Dialect, Exchangers, Format, Tags, describe_verdict, excerpt, excerpts, https_url,
    mailbox_domain,
};
use crate::{
    BadParameter, Condition, Domain, Findings, Params, Probe, Report, Status, Text, Tool,
    ToolError, Toolbox,
};

const MOST_ADDRESSES_SHOWN: usize = 20;

static FORMAT: Format = Format {
    labels: "_smtp._tls",
    version: "TLSRPTv1",
    dialect: Dialect::Tls,
    multiple_code: "tls_rpt_multiple_records",
    ignored_code: "tls_rpt_record_ignored",
    syntax_code: "tls_rpt_syntax",
};

#[derive(Debug, Clone, Serialize, ToSchema)]
pub struct TlsRpt {
    /// The domain that receives mail.
    #[schema(value_type = String, example = "example.org")]
    domain: Domain,
}

#[derive(Debug, Clone, Serialize, ToSchema)]
pub struct TlsRptReport {
    #[schema(value_type = String)]
    pub domain: Domain,
    pub status: Status,
    #[schema(maximum = 100)]
    pub score: u8,
    /// The TLS-RPT records at `_smtp._tls`. There should be one.
    pub records: Vec<String>,
    /// The valid `mailto:` and `https:` addresses that reports go to.
    pub addresses: Vec<String>,
    pub findings: Findings,
}

impl TlsRpt {
    pub(crate) fn of(domain: Domain) -> Self {
        Self { domain }
    }
}

impl Tool for TlsRpt {
    type Report = TlsRptReport;

    const PATH: &str = "/security/tls-rpt";
    const SUMMARY: &str = "Check a domain's TLS reporting record";

    fn read(params: &Params, _: &Toolbox) -> Result<Self, BadParameter> {
        params.required("domain").map(Self::of)
    }

    async fn run(&self, probe: &Probe) -> Result<TlsRptReport, ToolError> {
        let (domain, mut audit) = (self.domain.clone(), Audit::default());
        let published = FORMAT.look_up(probe, &domain).await?;
        published.review(&mut audit.findings);
        if published.records.is_empty() {
            match Exchangers::of(probe, &domain).await? {
                Exchangers::Null => audit.findings.info(
                    "tls_rpt_not_needed",
                    format!("{domain} accepts no mail (null MX), so it needs no TLS reports."),
                ),
                Exchangers::Hosts(_) => audit.missing(
                    "tls_rpt_missing",
                    "There is no TLS-RPT record, so senders cannot tell you when TLS fails.",
                    format!(
                        "Publish a TXT record at {}: v=TLSRPTv1; rua=mailto:tls-reports@{domain}",
                        published.name()
                    ),
                ),
            }
        }
        let addresses = published.tags().map(|tags| addresses(&tags, &mut audit.findings));
        let (records, addresses) = (excerpts(&published.records), addresses.unwrap_or_default());
        let (status, score, findings) = audit.close_for(probe, &self.domain).await;
        Ok(TlsRptReport { domain, status, score, records, addresses, findings })
    }
}

fn addresses(tags: &Tags, findings: &mut Findings) -> Vec<String> {
    let (valid, invalid): (Vec<_>, Vec<_>) = tags
        .items("rua", ',')
        .into_iter()
        .partition(|uri| mailbox_domain(uri).is_some() || https_url(uri).is_some());
    for uri in invalid {
        findings.warn(
            "tls_rpt_invalid_address",
            format!("{} is not an address that reports can be sent to.", Quoted::new(uri)),
            "Write it as mailto:name@domain or https://host/path, with commas between addresses.",
        );
    }
    if valid.is_empty() {
        findings.fail(
            "tls_rpt_no_address",
            "The record has no valid address in rua, so no reports are sent.",
            "Add rua=mailto: followed by the mailbox that is to receive them.",
        );
    }
    valid.into_iter().take(MOST_ADDRESSES_SHOWN).map(excerpt).collect()
}

impl Report for TlsRptReport {
    fn condition(&self) -> Condition {
        self.status.into()
    }

    fn failure(&self) -> Option<ToolError> {
        self.findings.failure(self.status)
    }

    fn describe(&self, text: &mut Text) {
        describe_verdict(text, "TLS-RPT", &self.domain, self.status, self.score);
        let records = self.records.iter().map(|record| ("Record", Some(record.clone())));
        text.facts(
            records.chain(self.addresses.iter().map(|uri| ("Reports to", Some(uri.clone())))),
        );
        text.findings(&self.findings);
    }
}
