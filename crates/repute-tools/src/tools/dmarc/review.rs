//! What is wrong or weak in a DMARC record.

use repute_core::text::Quoted;

use super::{DmarcPolicy, Record, Relation};
use crate::Findings;
use crate::tools::mail::Tags;

pub(super) fn review(record: &Record, relation: Relation, findings: &mut Findings) {
    match record.invalid_policy_tag() {
        Some(tag) => review_invalid_policy(record, tag, findings),
        None => review_strength(record, relation, findings),
    }
    review_tags(&record.0, findings);
}

fn review_invalid_policy(record: &Record, tag: &str, findings: &mut Findings) {
    let (code, problem) = ("dmarc_invalid_policy", format!("The record has no valid {tag}"));
    let fix =
        format!("Set {tag} to none, quarantine or reject, with a semicolon before the next tag.");
    if record.policy(Relation::Own).is_some() {
        findings.warn(
            code,
            format!("{problem}, so it counts as p=none and protects nothing."),
            fix,
        );
    } else {
        findings.fail(code, format!("{problem}, so receivers ignore it."), fix);
    }
}

fn review_strength(record: &Record, relation: Relation, findings: &mut Findings) {
    let tag = record.policy_tag(relation);
    if record.0.says(tag, "none") {
        findings.warn(
            "dmarc_policy_none",
            format!("The policy is {tag}=none, so forged mail is still delivered."),
            format!(
                "When the reports show that all your mail passes, set {tag}=quarantine or \
                 {tag}=reject."
            ),
        );
    } else if relation == Relation::Own {
        for tag in ["sp", "np"].into_iter().filter(|tag| record.0.says(tag, "none")) {
            findings.warn(
                "dmarc_subdomains_unprotected",
                format!("With {tag}=none, forged mail from subdomains is still delivered."),
                format!("Remove {tag}, or set it to quarantine or reject."),
            );
        }
    }
    if record.is_testing() {
        findings.warn(
            "dmarc_testing",
            "The record is in test mode (t=y), which lowers the policy by one step.",
            "Remove t=y when the test is over.",
        );
    } else if record.policy(relation) == Some(DmarcPolicy::Quarantine) {
        findings.advise(
            "dmarc_policy_quarantine",
            "Forged mail is treated as spam, where people can still open it.",
            format!("Set {tag}=reject to have it refused."),
        );
    }
    if let Some(percent) = record.partial_percentage() {
        findings.warn(
            "dmarc_partial",
            format!(
                "Older receivers apply the policy to only {percent}% of forged mail; newer \
                 ones to all."
            ),
            "Remove pct. To try a policy out, use t=y.",
        );
    }
    if record.0.names().nth(1) != Some("p") {
        findings.warn(
            "dmarc_policy_not_second",
            "Older receivers ignore a record whose second tag is not p.",
            "Move p to directly after v=DMARC1;",
        );
    }
}

fn review_tags(tags: &Tags, findings: &mut Findings) {
    for name in tags.names() {
        let allowed: &[&str] = match name {
            "v" | "p" | "sp" | "np" | "rua" | "ruf" => continue,
            "adkim" | "aspf" => &["r", "s"],
            "t" => &["y", "n"],
            "psd" => &["y", "n", "u"],
            "fo" => &["0", "1", "d", "s"],
            "pct" | "rf" | "ri" => {
                let message = format!("RFC 9989 has removed the tag {name} from DMARC.");
                findings.warn("dmarc_removed_tag", message, format!("Remove {name}."));
                continue;
            }
            _ => {
                let message = format!("Receivers ignore the unknown tag {}.", Quoted::new(name));
                findings.advise(
                    "dmarc_unknown_tag",
                    message,
                    "Correct its spelling, or remove it.",
                );
                continue;
            }
        };
        let value = tags.get(name).unwrap_or_default();
        let is_allowed =
            |item: &str| allowed.iter().any(|word| word.eq_ignore_ascii_case(item.trim()));
        // Only `fo` is a list.
        if !value.split(|c| c == ':' && name == "fo").all(is_allowed) {
            findings.warn(
                "dmarc_invalid_value",
                format!(
                    "{} is not a value of {name}, so receivers use the default.",
                    Quoted::new(value)
                ),
                format!("Use one of {}.", allowed.join(", ")),
            );
        }
    }
}
