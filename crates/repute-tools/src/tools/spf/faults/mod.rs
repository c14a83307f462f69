//! What can be wrong with a policy, and what to change: here its records and its totals.

mod ending;
mod term;

use std::cmp::Reverse;
use std::fmt::Display;

use itertools::Itertools;
use repute_core::text::Quoted;

pub(super) use self::ending::Ending;
pub(super) use self::term::judge_term;
use super::audit::{MOST_JUDGED, Place};
use super::record::VERSION;
use super::{MOST_LOOKUPS, MOST_VOID_LOOKUPS, SpfNode};
use crate::Findings;
use crate::tools::mail::Audit;

/// With more, the answer may not fit a plain UDP datagram (RFC 7208, section 3.4).
const ADVISED_BYTES: usize = 450;

/// Judges a name's SPF `records`, which were selected from its `texts`.
pub(super) fn judge_records(
    place: Place<'_>,
    records: &[&str],
    texts: &[String],
    findings: &mut Findings,
) {
    let domain = place.domain;
    match records {
        [] => judge_absence(place, texts, findings),
        [record] if place.above.is_some() || record.len() <= ADVISED_BYTES => {}
        [record] => findings.advise(
            "spf_long_record",
            format!("The record has {} bytes, so some receivers need TCP to get it.", record.len()),
            format!(
                "Keep it within {ADVISED_BYTES} bytes: merge ranges, or move some to an include."
            ),
        ),
        _ => findings.fail(
            "spf_multiple_records",
            format!("{domain} has {} SPF records, which is a permanent error.", records.len()),
            format!("Merge them into one TXT record at {domain}."),
        ),
    }
}

fn judge_absence(place: Place<'_>, texts: &[String], findings: &mut Findings) {
    let domain = place.domain;
    match place.above {
        None => findings.fail(
            "spf_missing",
            format!("{domain} has no SPF record, so receivers cannot tell who may send for it."),
            format!(
                "Publish a TXT record at {domain} that lists its mail servers, such as \
                 \"v=spf1 mx -all\", or \"v=spf1 -all\" if it sends no mail."
            ),
        ),
        Some(Place { domain: above, .. }) => findings.fail(
            "spf_target_missing",
            format!("{above} refers to {domain}, which has no SPF record: a permanent error."),
            format!("Correct or remove the term at {above}, or publish a record at {domain}."),
        ),
    }
    let is_meant = |text: &&String| text.to_ascii_lowercase().replace(' ', "").contains(VERSION);
    if let Some(text) = texts.iter().find(is_meant) {
        findings.fail(
            "spf_bad_version",
            format!("Receivers do not take {} at {domain} for an SPF record.", Quoted::new(text)),
            "Begin it with exactly v=spf1 and a space, with no blank or quotation mark before.",
        );
    }
}

pub(super) fn repeated(domain: &str, findings: &mut Findings) {
    findings.advise(
        "spf_repeated_include",
        format!("{domain} is included more than once, and costs its look-ups each time."),
        "Include it only once.",
    );
}

pub(super) fn lookup_failed(cause: impl Display, audit: &mut Audit) {
    audit.incomplete(
        format!("Could not check part of the policy: {cause}."),
        "Check again. If it lasts, receivers may defer mail: tell that name's operator.",
    );
}

pub(super) fn too_many_terms(findings: &mut Findings) {
    findings.warn(
        "spf_too_many_terms",
        format!("The policy has more than {MOST_JUDGED} terms, and the rest were not checked."),
        "Merge ranges, and remove the terms that are not needed.",
    );
}

pub(super) fn judge_totals(tree: &SpfNode, truncated: bool, findings: &mut Findings) {
    let SpfNode { lookups, void_lookups, .. } = *tree;
    let costliest = (tree.terms.iter().filter(|term| term.lookups > 0))
        .sorted_by_key(|term| Reverse(term.lookups))
        .take(3)
        .map(|term| format!("{} ({})", term.text, term.lookups))
        .join(", ");
    let fix = format!(
        "Remove services that no longer send, replace a and mx with ip4 and ip6, or move a \
         service to a subdomain. The costliest: {costliest}."
    );
    let needs = format!("The policy needs {}{lookups}", if truncated { "at least " } else { "" });
    if lookups > MOST_LOOKUPS {
        let message = format!(
            "{needs} DNS look-ups. After {MOST_LOOKUPS}, receivers end with a permanent error."
        );
        findings.fail("spf_too_many_lookups", message, fix);
    } else if lookups >= MOST_LOOKUPS - 1 {
        let message = format!(
            "{needs} of the {MOST_LOOKUPS} DNS look-ups allowed, so a small change could break it."
        );
        findings.advise("spf_near_lookup_limit", message, fix);
    }
    if void_lookups > MOST_VOID_LOOKUPS {
        findings.fail(
            "spf_too_many_void_lookups",
            format!(
                "{void_lookups} look-ups find nothing. After {MOST_VOID_LOOKUPS}, receivers end \
                 with a permanent error."
            ),
            "Remove the terms that find nothing, or publish the records that they ask for.",
        );
    }
    if matches!(&tree.terms[..], [only] if only.text.eq_ignore_ascii_case("-all")) {
        findings.info("spf_no_mail", "The record says that the domain sends no mail.");
    }
}
