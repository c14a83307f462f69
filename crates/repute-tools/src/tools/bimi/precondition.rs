//! Receivers show a logo only for a domain that cannot be forged.

use crate::Findings;
use crate::tools::dmarc::{DmarcPolicy, Record, Relation, Walk};
use crate::tools::mail::Published;

const CODE: &str = "bimi_dmarc_not_enforced";
const FIX: &str =
    "Enforce DMARC: set p, and sp if present, to quarantine or reject, without pct or t=y.";

/// The domain's DMARC record and its organisation's must both be enforced.
pub(super) fn review(walk: &Walk, findings: &mut Findings) {
    let Some(governing) = walk.governing() else {
        return findings.fail(CODE, "No logo is shown, because no DMARC record applies.", FIX);
    };
    for published in [governing].into_iter().chain(walk.at(&walk.organisation())) {
        if let Some(weakness) = weakness(published) {
            let message =
                format!("No logo is shown, because the record at {} {weakness}.", published.name());
            findings.fail(CODE, message, FIX);
        }
    }
}

fn weakness(published: &Published) -> Option<&'static str> {
    let record = Record(published.tags()?);
    let lets_through = |relation| record.policy(relation) < Some(DmarcPolicy::Quarantine);
    if record.is_testing() {
        Some("is in test mode")
    } else if lets_through(Relation::Own) {
        Some("neither quarantines nor rejects forged mail")
    } else if lets_through(Relation::Subdomain) {
        Some("leaves subdomains unprotected")
    } else {
        record.partial_percentage().map(|_| "covers less than 100% of mail")
    }
}
