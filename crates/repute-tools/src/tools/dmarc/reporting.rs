//! Where reports go, and whether they will arrive (RFC 9990 and 9991).

use futures_util::future::join_all;
use repute_core::text::Quoted;
use serde::Serialize;
use utoipa::ToSchema;

use super::{FORMAT, Walk};
use crate::tools::mail::{Audit, Exchangers, Tags, excerpt, mailbox_domain, texts_under};
use crate::{Domain, Findings, Probe, ToolError};

/// For each kind of report. One address can cost ten queries.
const MOST_ADDRESSES: usize = 5;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, ToSchema)]
pub struct DmarcAddress {
    pub uri: String,
    pub kind: DmarcReportKind,
    pub authorization: DmarcAuthorization,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum DmarcReportKind {
    /// From `rua`.
    Aggregate,
    /// From `ruf`.
    Failure,
}

/// Whether the address's domain agrees to receive the reports.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum DmarcAuthorization {
    /// The address is in the same organisation.
    NotNeeded,
    Granted,
    Missing,
    /// A look-up failed.
    Unknown,
}

/// Checks the valid addresses in the record that `owner` publishes.
pub(super) async fn addresses(
    probe: &Probe,
    owner: &Domain,
    tags: &Tags,
    audit: &mut Audit,
) -> Vec<DmarcAddress> {
    let mailboxes = mailboxes(tags, &mut audit.findings);
    let answers = join_all(mailboxes.iter().map(|(_, host)| async move {
        tokio::join!(authorization(probe, owner, host), Exchangers::of(probe, host))
    }))
    .await;

    let mut addresses = Vec::new();
    for ((address, host), (authorization, exchangers)) in mailboxes.into_iter().zip(answers) {
        let what = format!("whether {host} takes the reports");
        let authorization =
            audit.known(&what, authorization).unwrap_or(DmarcAuthorization::Unknown);
        if authorization == DmarcAuthorization::Missing {
            audit.findings.warn(
                "dmarc_report_unauthorized",
                format!(
                    "{host} has not agreed to receive reports about {owner}, so none are \
                     sent there."
                ),
                format!(
                    "Have its owner publish a TXT record at \
                     {owner}._report._dmarc.{host}: v=DMARC1;"
                ),
            );
        }
        if audit.known(&what, exchangers) == Some(Exchangers::Null) {
            audit.findings.warn(
                "dmarc_report_undeliverable",
                format!("Reports are addressed to {host}, which accepts no mail (null MX)."),
                "Use a mailbox at a domain that receives mail.",
            );
        }
        addresses.push(DmarcAddress { authorization, ..address });
    }
    addresses
}

pub(super) fn mailboxes(tags: &Tags, findings: &mut Findings) -> Vec<(DmarcAddress, Domain)> {
    let mut mailboxes = Vec::new();
    for (tag, kind) in [("rua", DmarcReportKind::Aggregate), ("ruf", DmarcReportKind::Failure)] {
        let items = tags.items(tag, ',');
        if items.len() > MOST_ADDRESSES {
            findings.warn(
                "dmarc_too_many_addresses",
                format!(
                    "{tag} has {} addresses. Only the first {MOST_ADDRESSES} were checked, and \
                     receivers may stop sooner.",
                    items.len()
                ),
                "Keep one or two, and forward the reports from there.",
            );
        }
        for item in items.into_iter().take(MOST_ADDRESSES) {
            let (uri, size) =
                item.split_once('!').map_or((item, None), |(uri, size)| (uri, Some(size)));
            if size.is_some() {
                findings.warn(
                    "dmarc_removed_tag",
                    format!(
                        "RFC 9989 has removed size limits such as the one in {}.",
                        Quoted::new(item)
                    ),
                    "Remove the ! and what follows it.",
                );
            }
            let authorization = DmarcAuthorization::Unknown;
            match mailbox_domain(uri) {
                Some(host) => {
                    mailboxes.push((DmarcAddress { uri: excerpt(uri), kind, authorization }, host))
                }
                None => findings.warn(
                    "dmarc_invalid_address",
                    format!(
                        "{} in {tag} is not an address that reports can be sent to.",
                        Quoted::new(uri)
                    ),
                    "Write each address as mailto:name@domain, with commas between them.",
                ),
            }
        }
    }
    mailboxes
}

async fn authorization(
    probe: &Probe,
    owner: &Domain,
    host: &Domain,
) -> Result<DmarcAuthorization, ToolError> {
    if is_same_organisation(probe, owner, host).await? {
        return Ok(DmarcAuthorization::NotNeeded);
    }
    let texts = texts_under(probe, &format!("{owner}._report._dmarc"), host).await?;
    let is_granted = texts.iter().any(|text| FORMAT.recognises(text));
    Ok(if is_granted { DmarcAuthorization::Granted } else { DmarcAuthorization::Missing })
}

async fn is_same_organisation(
    probe: &Probe,
    owner: &Domain,
    host: &Domain,
) -> Result<bool, ToolError> {
    if owner == host {
        return Ok(true);
    }
    let organisation = Walk::up_from(probe, owner).await?.organisation();
    Ok(host.is_within(&organisation)
        && Walk::up_from(probe, host).await?.organisation() == organisation)
}
