//! From what was validated to a verdict and advice.

use itertools::Itertools;
use repute_core::{Period, Timestamp};

use super::chain::Chain;
use super::walk::Walk;
use super::{
    DnssecBreak, DnssecFault, DnssecRecord, DnssecReport, DnssecSignature, DnssecVerdict,
    DnssecZone, spoken, written,
};
use crate::{Domain, Findings, Status};

/// Aliases can lead through many more.
const MOST_ZONES_SHOWN: usize = 16;

pub(super) fn report(domain: &Domain, walk: Walk, now: Timestamp) -> DnssecReport {
    let (verdict, own) = (verdict(&walk), DnssecZone::from(&walk.chain.own));
    let mut findings = Findings::default();
    match (verdict, &walk.broken) {
        (DnssecVerdict::NoSuchName, _) => findings.no_such_name(domain),
        (DnssecVerdict::Unsigned, _) => findings.fail(
            "dnssec_unsigned",
            format!("{} is not signed, so its answers can be forged.", own.zone),
            "Turn on DNSSEC at the DNS host, then give its DS record to the registrar.",
        ),
        (_, Some(broken)) => explain(broken, &walk, &mut findings),
        (_, None) if !walk.exists => findings.warn(
            "dnssec_dangling_alias",
            format!("{domain} is an alias of a name that does not exist."),
            "Remove the CNAME record, or correct its target.",
        ),
        (_, None) => {
            if let Some(DnssecRecord { name, zone, .. }) = walk.opted_out() {
                findings.warn(
                    "dnssec_opt_out",
                    format!("The answer for {name} rests on NSEC3 opt-out, so it can be forged."),
                    format!("Sign {zone} without opt-out, or give the name records of its own."),
                );
            }
        }
    }
    // The zones above are not the administrator's to improve.
    if verdict != DnssecVerdict::NoSuchName {
        review_keys(&own, &mut findings);
        let records = walk.records.iter().filter(|record| record.zone == own.zone);
        let signatures = records.filter_map(|record| record.signature).chain(own.signature);
        review_dates(&own.zone, signatures, now, &mut findings);
    }

    let (status, score) = match verdict {
        DnssecVerdict::Unsigned | DnssecVerdict::NoSuchName => (Status::Missing, 0),
        DnssecVerdict::Unverifiable => (Status::Error, 0),
        _ => (findings.status(), findings.score()),
    };
    let zones = walk.chain.zones().chain(walk.aliases.iter().flat_map(Chain::zones));
    let zones = zones.unique_by(|zone| &zone.apex).take(MOST_ZONES_SHOWN);
    let has_no_chain = matches!(verdict, DnssecVerdict::Unsigned | DnssecVerdict::NoSuchName);
    DnssecReport {
        domain: domain.clone(),
        status,
        score,
        verdict,
        zone: own.zone,
        chain: zones.map(DnssecZone::from).collect(),
        broken_link: walk.broken.filter(|_| !has_no_chain),
        records: walk
            .records
            .into_iter()
            .unique_by(|it| (it.name.clone(), it.record_type.clone()))
            .collect(),
        findings,
    }
}

fn verdict(walk: &Walk) -> DnssecVerdict {
    match walk.broken.as_ref().map(|broken| broken.fault) {
        Some(fault) if fault.is_ours() => DnssecVerdict::Unverifiable,
        Some(fault) if fault != DnssecFault::NoDs => DnssecVerdict::Bogus,
        _ if !walk.exists && walk.aliases.is_empty() => DnssecVerdict::NoSuchName,
        Some(_) if walk.chain.own.keys.is_empty() => DnssecVerdict::Unsigned,
        Some(_) => DnssecVerdict::Insecure,
        None if walk.opted_out().is_some() => DnssecVerdict::Insecure,
        None => DnssecVerdict::Secure,
    }
}

fn explain(broken: &DnssecBreak, walk: &Walk, findings: &mut Findings) {
    let (own, zone) = (written(&walk.chain.own.apex), spoken(&broken.zone));
    let latest = walk.aliases.last().unwrap_or(&walk.chain);
    let right_ds = latest.zones().find_map(|zone| zone.right_ds.as_ref());
    let ds = right_ds.and_then(|it| it.as_ref().ok()).map(ToString::to_string);
    let (code, message, fix) = (broken.fault.code(), broken.message(), broken.fix(ds.as_deref()));

    match broken.fault {
        DnssecFault::NoDs if !walk.aliases.is_empty() => findings.warn(
            "dnssec_alias_unsigned",
            format!("The alias is signed, but leads into {zone}, where answers can be forged."),
            format!("Ask the operator of {zone} for DNSSEC, or point the alias elsewhere."),
        ),
        DnssecFault::NoDs if broken.zone != own => findings.fail(
            "dnssec_parent_unsigned",
            format!(
                "{own} has keys, but the chain of trust ends above it: {zone} has no DS record."
            ),
            format!("Have {zone} signed and its DS record published, and so on down to {own}."),
        ),
        fault if fault.is_ours() => findings.warn(code, message, fix),
        DnssecFault::NoDs | DnssecFault::WrongDs => {
            findings.fail(code, message, fix);
            if let Some(Err(next)) = right_ds {
                let fix = format!("Before any DS record is published: {}", next.fix(None));
                findings.fail(next.fault.code(), next.message(), fix);
            }
        }
        _ => findings.fail(code, message, fix),
    }
}

fn review_keys(own: &DnssecZone, findings: &mut Findings) {
    let zone = &own.zone;
    if let Some(key) = own.keys.iter().find(|key| matches!(key.algorithm, 3 | 5 | 6 | 7)) {
        findings.warn(
            "dnssec_sha1_algorithm",
            format!("{zone} signs with {}, and resolvers are dropping SHA-1.", key.algorithm_name),
            "Roll the keys over to ECDSAP256SHA256 (13).",
        );
    }
    for ds in &own.ds {
        let tag = ds.key_tag;
        if ds.digest_type == 1 {
            findings.warn(
                "dnssec_sha1_digest",
                format!("A DS record for key {tag} has a SHA-1 digest."),
                "Publish the DS with a SHA-256 digest (type 2), and remove this one.",
            );
        }
        if own.trusted && ds.matches_key == Some(false) {
            findings.advise(
                "dnssec_spare_ds",
                format!("A DS record names key {tag}, which {zone} does not publish."),
                "Remove it, unless it is there for a key rollover.",
            );
        }
    }
    if let Some(bits) = own.keys.iter().filter_map(|key| key.bits).min().filter(|it| *it < 2_048) {
        findings.advise(
            "dnssec_short_key",
            format!("{zone} has an RSA key of only {bits} bits."),
            "Roll over to ECDSAP256SHA256 (13), or to RSA keys of 2048 bits.",
        );
    }
}

/// Signatures made on the fly live for hours, so "soon" is a share of a signature's life.
fn review_dates(
    zone: &str,
    signatures: impl Iterator<Item = DnssecSignature>,
    now: Timestamp,
    findings: &mut Findings,
) {
    let ending = signatures.filter(|it| {
        let tenth = it.valid_until.since(it.valid_from).as_seconds() / 10;
        it.valid_until.since(now).as_seconds() < tenth.min(Period::days(7).as_seconds())
    });
    if let Some(date) = ending.map(|signature| signature.valid_until).min() {
        findings.warn(
            "dnssec_expires_soon",
            format!(
                "A signature in {zone} expires at {date}, and should have been renewed by now."
            ),
            "Sign the zone again, and check that this happens by itself.",
        );
    }
}
