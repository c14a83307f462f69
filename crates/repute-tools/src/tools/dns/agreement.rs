//! Standard mode: which resolvers give the same answer.

use std::cmp::Reverse;

use serde::Serialize;
use utoipa::ToSchema;

use super::check::Witness;
use super::{DnsCheck, DnsRecordType, DnsStatus};
use crate::{Finding, Findings};

/// Resolvers that gave the same records, whatever their order and TTL.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, ToSchema)]
pub struct DnsGroup {
    pub status: DnsStatus,
    pub values: Vec<String>,
    pub servers: Vec<String>,
}

/// The largest first. A resolver that failed is in none.
pub(super) fn groups(witnesses: &[Witness<'_>]) -> Vec<DnsGroup> {
    let mut groups: Vec<(Vec<String>, DnsGroup)> = Vec::new();
    for Witness { server, heard, .. } in witnesses {
        let (status, all) = (heard.status(), Vec::from_iter(heard.records().map(|it| it.value)));
        match groups.iter_mut().find(|(values, group)| group.status == status && *values == all) {
            Some((_, group)) => group.servers.push(server.id.clone()),
            None if status == DnsStatus::Error => {}
            None => {
                let values = heard.reply().records.into_iter().map(|it| it.value).collect();
                groups.push((all, DnsGroup { status, values, servers: vec![server.id.clone()] }));
            }
        }
    }
    groups.sort_by_key(|(_, group)| Reverse(group.servers.len()));
    groups.into_iter().map(|(_, group)| group).collect()
}

pub(super) fn judge(check: &DnsCheck, groups: &[DnsGroup], findings: &mut Findings) {
    use DnsRecordType::{A, Aaaa, Cname, Https, Svcb};
    let DnsCheck { domain, record_type, .. } = check;
    let all_are = |status| groups.iter().all(|group| group.status == status);
    let sides = Vec::from_iter(groups.iter().map(|group| group.servers.join(", "))).join(" / ");

    if all_are(DnsStatus::NoSuchName) {
        findings.fail(
            Finding::NO_SUCH_NAME,
            format!("{domain} does not exist, or is an alias of a name that does not."),
            "Check the spelling, the zone, and that the domain is still registered.",
        );
    } else if all_are(DnsStatus::NoRecords) {
        findings.warn(
            "dns_no_records",
            format!("{domain} has no {record_type} record."),
            "Add the record to the zone, if there should be one.",
        );
    } else if groups.len() == 1 {
        findings.info("dns_agreement", "Every resolver that answered gives the same records.");
    } else if all_are(DnsStatus::Found) && matches!(record_type, A | Aaaa | Cname | Https | Svcb) {
        findings.info(
            "dns_answers_vary",
            format!(
                "The records differ between resolvers ({sides}). That is normal behind a CDN or a \
                 load balancer; otherwise a change is still spreading."
            ),
        );
    } else {
        findings.warn(
            "dns_disagreement",
            format!("The resolvers disagree ({sides})."),
            "After a change, wait for the TTL to run out. If it lasts, check that all of the \
             domain's name servers have the same zone.",
        );
    }
}
