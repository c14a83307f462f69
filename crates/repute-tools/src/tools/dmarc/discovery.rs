//! Which record governs a domain's mail, and why none does.

use hickory_proto::rr::RecordType;

use super::{FORMAT, Relation, Walk};
use crate::tools::mail::{Audit, Published};
use crate::{Domain, Probe, ToolError};

/// The record that applies. Failing that, what the domain itself publishes: none, or several.
pub(super) async fn discover(
    probe: &Probe,
    domain: &Domain,
    audit: &mut Audit,
) -> Result<(Published, Relation), ToolError> {
    let own = FORMAT.look_up(probe, domain).await?;
    own.review(&mut audit.findings);
    if own.records.len() == 1 {
        return Ok((own, Relation::Own));
    }

    let (walk, apex) =
        tokio::join!(Walk::up_from(probe, domain), probe.look_up(domain, RecordType::TXT));
    let (walk, apex) = (walk?, audit.known("the domain's own TXT records", apex));
    if apex.iter().any(|answer| answer.texts().any(|text| FORMAT.recognises(&text))) {
        audit.findings.warn(
            "dmarc_misplaced",
            format!("There is a DMARC record at {domain} itself, where no receiver looks."),
            format!("Move it to {}.", own.name()),
        );
    }

    let Some(inherited) = walk.governing() else {
        walk.steps.iter().for_each(|step| step.review(&mut audit.findings));
        if walk.steps.iter().all(|step| step.records.is_empty()) {
            audit.missing(
                "dmarc_missing",
                format!(
                    "There is no DMARC record, so receivers have no rule for mail that \
                     forges {domain}."
                ),
                format!(
                    "Publish a TXT record at {} with v=DMARC1; p=none; rua=mailto:dmarc@{domain} \
                     and raise p once the reports are clean. If the domain sends no mail, publish \
                     v=DMARC1; p=reject",
                    own.name()
                ),
            );
        }
        return Ok((own, Relation::Own));
    };

    inherited.review(&mut audit.findings);
    let from = &inherited.domain;
    audit.findings.info("dmarc_inherited", format!("{domain} inherits its policy from {from}."));
    if let Some(nearer) = walk.with_records().next().filter(|step| step.domain != *from) {
        audit.findings.advise(
            "dmarc_parent_skipped",
            format!(
                "The record at {} is nearer, and does not apply to its subdomains.",
                nearer.name()
            ),
            "If it should, add psd=n to it.",
        );
    }
    let is_absent = apex.is_some_and(|answer| !answer.name_exists() && answer.aliases.is_empty());
    Ok((inherited.clone(), if is_absent { Relation::NonExistent } else { Relation::Subdomain }))
}
