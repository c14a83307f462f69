//! Comparing a policy with the hosts that really receive the mail.

use std::collections::BTreeSet;

use serde::Serialize;
use utoipa::ToSchema;

use super::{MtaStsMode, MtaStsPolicy};
use crate::Findings;
use crate::tools::mail::Exchangers;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, ToSchema)]
pub struct MtaStsHost {
    pub host: String,
    /// Whether one of the policy's `mx` lines matches it.
    pub covered: bool,
}

pub(super) fn compare(
    policy: &MtaStsPolicy,
    exchangers: &Exchangers,
    findings: &mut Findings,
) -> Vec<MtaStsHost> {
    let (Exchangers::Hosts(hosts), Some(mode @ (MtaStsMode::Enforce | MtaStsMode::Testing))) =
        (exchangers, policy.mode)
    else {
        return Vec::new();
    };
    let patterns = BTreeSet::from_iter(&policy.mx);
    let hosts = Vec::from_iter(hosts.iter().map(|host| {
        let wildcard = host.split_once('.').map(|(_, parent)| format!("*.{parent}"));
        let covered = patterns.contains(host) || wildcard.is_some_and(|it| patterns.contains(&it));
        MtaStsHost { host: host.clone(), covered }
    }));

    for MtaStsHost { host, .. } in hosts.iter().filter(|host| !host.covered) {
        let code = "mta_sts_mx_not_covered";
        let problem = format!("The policy does not cover the mail host {host}");
        let fix = format!("Add the line mx: {host} and change the record's id.");
        if mode == MtaStsMode::Enforce {
            findings.fail(code, format!("{problem}, so senders will not deliver to it."), fix);
        } else {
            findings.warn(code, format!("{problem}, so enforcing it would turn mail away."), fix);
        }
    }
    findings.info(
        "mta_sts_hosts_not_contacted",
        "The mail hosts were not contacted, so their STARTTLS and certificates are not verified.",
    );
    hosts
}
