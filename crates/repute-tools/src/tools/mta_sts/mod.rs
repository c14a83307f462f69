//! MTA-STS (RFC 8461): a domain's demand that its mail be delivered over verified TLS.

mod coverage;
mod policy;
#[cfg(test)]
mod tests;

use repute_net::http::Redirects;
use serde::Serialize;
use utoipa::ToSchema;

pub use self::coverage::MtaStsHost;
pub use self::policy::{MtaStsMode, MtaStsPolicy};
use super::mail::{
    Audit, Dialect, Exchangers, Fetched, Format, Tags, describe_verdict, excerpts, retrieve,
};
use crate::{
    BadParameter, Condition, Domain, Findings, Params, Probe, Report, Status, Text, Tool,
    ToolError, Toolbox,
};

const MOST_POLICY_BYTES: u64 = 64 << 10;
/// Of patterns, and of hosts. All are compared.
const MOST_SHOWN: usize = 100;

static FORMAT: Format = Format {
    labels: "_mta-sts",
    version: "STSv1",
    dialect: Dialect::Tls,
    multiple_code: "mta_sts_multiple_records",
    ignored_code: "mta_sts_record_ignored",
    syntax_code: "mta_sts_syntax",
};

#[derive(Debug, Clone, Serialize, ToSchema)]
pub struct MtaSts {
    /// The domain that receives mail.
    #[schema(value_type = String, example = "example.org")]
    domain: Domain,
}

#[derive(Debug, Clone, Serialize, ToSchema)]
pub struct MtaStsReport {
    #[schema(value_type = String)]
    pub domain: Domain,
    pub status: Status,
    #[schema(maximum = 100)]
    pub score: u8,
    /// The MTA-STS records at `_mta-sts`. There should be one.
    pub records: Vec<String>,
    /// Where senders look for the policy.
    pub policy_url: String,
    /// Null if none was fetched.
    #[schema(required)]
    pub policy: Option<MtaStsPolicy>,
    /// The hosts that receive the domain's mail, if they were compared with a policy.
    pub hosts: Vec<MtaStsHost>,
    pub findings: Findings,
}

impl MtaSts {
    pub(crate) fn of(domain: Domain) -> Self {
        Self { domain }
    }
}

impl Tool for MtaSts {
    type Report = MtaStsReport;

    const PATH: &str = "/security/mta-sts";
    const SUMMARY: &str = "Check a domain's MTA-STS record and policy against its mail hosts";

    fn read(params: &Params, _: &Toolbox) -> Result<Self, BadParameter> {
        params.required("domain").map(Self::of)
    }

    async fn run(&self, probe: &Probe) -> Result<MtaStsReport, ToolError> {
        let (domain, mut audit) = (self.domain.clone(), Audit::default());
        let policy_url = format!("https://mta-sts.{domain}/.well-known/mta-sts.txt");
        let (published, exchangers) =
            tokio::join!(FORMAT.look_up(probe, &domain), Exchangers::of(probe, &domain));
        let published = published?;
        published.review(&mut audit.findings);

        let (mut policy, mut hosts) = (None, Vec::new());
        if let Some(tags) = published.tags() {
            review_id(&tags, &mut audit.findings);
            let fetched = retrieve(probe, &policy_url, Redirects::Never, MOST_POLICY_BYTES).await;
            policy = audit
                .known("the policy", fetched)
                .and_then(|fetched| read_policy(fetched, &policy_url, &mut audit.findings));
            if let Some(policy) = &policy
                && let Some(exchangers) = audit.known("the mail hosts", exchangers)
            {
                hosts = coverage::compare(policy, &exchangers, &mut audit.findings);
            }
        } else if published.records.is_empty() {
            match exchangers? {
                Exchangers::Null => audit.findings.info(
                    "mta_sts_not_needed",
                    format!("{domain} accepts no mail (null MX), so it needs no MTA-STS policy."),
                ),
                Exchangers::Hosts(_) => audit.missing(
                    "mta_sts_missing",
                    "There is no MTA-STS record, so senders may deliver mail without verified TLS.",
                    format!(
                        "Serve a policy at {policy_url}, then publish a TXT record at {}: \
                         v=STSv1; id=1",
                        published.name()
                    ),
                ),
            }
        }
        hosts.truncate(MOST_SHOWN);
        policy.iter_mut().for_each(|policy| policy.mx.truncate(MOST_SHOWN));
        let records = excerpts(&published.records);
        let (status, score, findings) = audit.close_for(probe, &self.domain).await;
        Ok(MtaStsReport { domain, status, score, records, policy_url, policy, hosts, findings })
    }
}

fn review_id(tags: &Tags, findings: &mut Findings) {
    let id = tags.get("id").unwrap_or_default();
    if !(1..=32).contains(&id.len()) || !id.bytes().all(|byte| byte.is_ascii_alphanumeric()) {
        findings.fail(
            "mta_sts_invalid_id",
            "The record has no valid id, so senders ignore it.",
            "Set id to 1 to 32 letters or digits, and change it whenever the policy changes.",
        );
    }
}

fn read_policy(fetched: Fetched, url: &str, findings: &mut Findings) -> Option<MtaStsPolicy> {
    let unavailable = |cause: &String| {
        findings.fail(
            "mta_sts_policy_unavailable",
            format!("Senders cannot get the policy: {cause}."),
            format!(
                "Serve it at {url} from a public address, with a valid certificate and status \
                 200. Senders follow no redirect."
            ),
        );
    };
    Some(MtaStsPolicy::read(&fetched.inspect_err(unavailable).ok()?, findings))
}

impl Report for MtaStsReport {
    fn condition(&self) -> Condition {
        self.status.into()
    }

    fn failure(&self) -> Option<ToolError> {
        self.findings.failure(self.status)
    }

    fn describe(&self, text: &mut Text) {
        describe_verdict(text, "MTA-STS", &self.domain, self.status, self.score);
        let records = self.records.iter().map(|record| ("Record", Some(record.clone())));
        let policy = self.policy.iter().flat_map(|policy| {
            [
                ("Policy", Some(self.policy_url.clone())),
                ("Mode", policy.mode.map(|mode| mode.word().into())),
                ("Kept for", policy.max_age.map(|seconds| format!("{seconds} seconds"))),
                ("Allows", Some(policy.mx.join(", ")).filter(|patterns| !patterns.is_empty())),
            ]
        });
        let hosts = self.hosts.iter().map(|MtaStsHost { host, covered }| {
            (
                "Mail host",
                Some(format!("{host} ({})", if *covered { "covered" } else { "not covered" })),
            )
        });
        text.facts(records.chain(policy).chain(hosts));
        text.findings(&self.findings);
    }
}
