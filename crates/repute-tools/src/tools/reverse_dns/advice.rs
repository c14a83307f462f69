//! What a receiving mail server will make of an address's reverse DNS.

use std::net::IpAddr;

use itertools::Itertools;
use repute_core::Address;

use super::lookup::MOST_NAMES;
use super::{ReverseLookup, ReverseStatus};
use crate::{Domain, Finding, Findings};

/// `asked_for` is the host name through which the address was found.
pub(super) fn judge(lookup: &ReverseLookup, asked_for: Option<&Domain>, findings: &mut Findings) {
    let ReverseLookup { ip, names, .. } = lookup;
    let kind = if ip.is_ipv4() { "A" } else { "AAAA" };
    if let Some(error) = &lookup.error {
        findings.warn(
            Finding::COULD_NOT_CHECK,
            format!("The reverse DNS of {ip} is unknown: {error}."),
            "Try again. If it lasts, have the name servers of that zone checked: mail servers \
             defer mail while the look-up fails.",
        );
    }
    if lookup.status == ReverseStatus::Missing {
        findings.fail(
            "reverse_missing",
            format!("{ip} has no PTR record. Many mail servers refuse mail from such an address."),
            format!(
                "Ask the provider of the address to set a PTR record, to a name whose {kind} \
                 record is {ip}."
            ),
        );
    }
    for stray in names.iter().filter(|name| name.confirmed == Some(false)) {
        let message = match stray.addresses.iter().join(", ").as_str() {
            "" => format!("{ip} points to {}, which has no public {kind} record.", stray.name),
            others => format!("{ip} points to {}, which leads to {others} instead.", stray.name),
        };
        let fix = format!(
            "Add an {kind} record for {ip} at {}, or have the provider of the address change the \
             PTR record.",
            stray.name
        );
        if lookup.status == ReverseStatus::Mismatch {
            findings.fail("reverse_mismatch", message, fix);
        } else {
            findings.warn("reverse_stray_name", message, fix);
        }
    }
    if names.len() > 1 {
        let cut = if names.len() == MOST_NAMES { ", of which ten were checked" } else { "" };
        findings.advise(
            "reverse_several_names",
            format!("{ip} has several PTR records{cut}. Some mail servers try only one of them."),
            "Keep one PTR record.",
        );
    }

    let Some(hostname) = &lookup.hostname else { return };
    if spells_out(hostname, *ip) {
        findings.advise(
            "reverse_generic_name",
            format!(
                "{hostname} looks like a provider's default name, which spam filters distrust."
            ),
            "If the address sends mail, have the PTR record set to the mail server's own name.",
        );
    }
    if let Some(asked_for) = asked_for
        && !names.iter().any(|name| name.name == asked_for.as_str())
    {
        findings.advise(
            "reverse_other_name",
            format!("{ip} points to {hostname}, and not to {asked_for}."),
            format!("If the address sends mail, have the server greet with {hostname}."),
        );
    }
}

/// Whether the name holds the four octets of an IPv4 address, in either order.
fn spells_out(name: &str, address: Address) -> bool {
    let IpAddr::V4(ip) = address.ip() else { return false };
    let numbers = name.split(|c: char| !c.is_ascii_digit()).filter_map(|run| run.parse().ok());
    numbers.tuple_windows().any(|(a, b, c, d)| [[a, b, c, d], [d, c, b, a]].contains(&ip.octets()))
}
