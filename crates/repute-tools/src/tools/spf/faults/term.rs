//! What can be wrong with one term.

use std::net::IpAddr;

use repute_core::text::Quoted;

use crate::Findings;
use crate::tools::spf::audit::Place;
use crate::tools::spf::record::{Meaning, Mechanism, Term};
use crate::tools::spf::{
    MOST_HOSTS, SpfResult, SpfTerm, SpfTermKind as Kind, SpfTermStatus as Status,
};

/// The shortest prefixes that a single organisation holds.
const WIDEST_IPV4: u8 = 8;
const WIDEST_IPV6: u8 = 16;

pub(in crate::tools::spf) fn judge_term(
    place: Place<'_>,
    term: &Term<'_>,
    shown: &SpfTerm,
    findings: &mut Findings,
) {
    let says = |what: &str| format!("{} at {} {what}.", Quoted::new(term.text), place.domain);
    if let Err(error) = term.meaning {
        findings.fail("spf_syntax", says(&format!("{error}: a permanent error")), error.fix());
    }
    // `include:example.org-all` is well-formed, so this is not a matter of syntax alone.
    if shown.status != Status::Ignored && has_glued_all(term.text) {
        let message = says("has 'all' joined to the term before it");
        let fix = "Put a space between them. The strings of a TXT record are joined without one.";
        findings.fail("spf_glued_all", message, fix);
    }
    match (shown.kind, shown.status) {
        (Kind::Redirect, Status::Ignored) => findings.warn(
            "spf_redirect_ignored",
            says("is ignored, because the record has 'all'"),
            "Remove 'all' to let the redirect apply, or turn the redirect into an include.",
        ),
        (Kind::Unknown, Status::Ignored) if is_mechanism_with_equals(term.text) => findings.warn(
            "spf_mechanism_as_modifier",
            says("is ignored, because '=' makes it an unknown modifier"),
            "Write ':' instead of '='.",
        ),
        (Kind::Unknown, Status::Ignored) => {
            findings.info("spf_unknown_modifier", says("is an unknown modifier, and is ignored"));
        }
        (_, Status::Ignored) => findings.warn(
            "spf_term_after_all",
            says("is ignored, because it follows 'all'"),
            "Move it before 'all', or remove it.",
        ),
        (_, Status::Loop) => findings.fail(
            "spf_loop",
            says("leads back to a record that led to it: a permanent error"),
            "Remove the term.",
        ),
        (Kind::A | Kind::Mx | Kind::Exists, Status::Void) => findings.warn(
            "spf_void_lookup",
            says("finds no record, so it matches no server"),
            "Remove the term, or publish the record that it asks for.",
        ),
        (Kind::Mx, _) if shown.found.len() > MOST_HOSTS => findings.fail(
            "spf_too_many_mx_hosts",
            says(&format!("finds more than {MOST_HOSTS} MX hosts: a permanent error")),
            "List the servers that send with ip4 and ip6 instead.",
        ),
        (Kind::Ptr, _) => findings.warn(
            "spf_ptr",
            says("relies on reverse DNS, which is slow and which some receivers skip"),
            "Replace it with ip4, ip6 or a.",
        ),
        (_, Status::Dynamic) => findings.info(
            "spf_macro",
            says("depends on the message, so it is counted as one look-up and not followed"),
        ),
        _ => {}
    }
    if let Some(Meaning::Mechanism(SpfResult::Pass, Mechanism::Ip(ip, prefixes))) = term.effect()
        && place.grants
    {
        let fix = "Narrow the range to the servers that send the domain's mail.";
        let (length, widest) = match ip {
            IpAddr::V4(_) => (prefixes.ipv4, WIDEST_IPV4),
            IpAddr::V6(_) => (prefixes.ipv6, WIDEST_IPV6),
        };
        if length == 0 {
            findings.fail("spf_allows_all", says("lets every server send"), fix);
        } else if length < widest {
            findings.warn("spf_wide_range", says("lets a large part of the internet send"), fix);
        }
    }
}

fn has_glued_all(term: &str) -> bool {
    let term = term.to_ascii_lowercase();
    let before = term.strip_suffix("all").and_then(|rest| rest.strip_suffix(['-', '~', '?', '+']));
    before.is_some_and(|before| !before.is_empty())
}

fn is_mechanism_with_equals(term: &str) -> bool {
    let name = term.split('=').next().unwrap_or_default().to_ascii_lowercase();
    ["include", "a", "mx", "ptr", "ip4", "ip6", "exists"].contains(&name.as_str())
}
