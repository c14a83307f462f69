//! Whether a server could start with the certificate files, and for how long they will do.

use repute_core::{Period, Timestamp};

use super::Finding;
use crate::server::TlsSettings;

const SOON: Period = Period::days(14);
const RENEW: &str = "Renew it. A running server reads the new files by itself.";

pub(super) fn examine(tls: &TlsSettings, now: Timestamp) -> Vec<Finding> {
    let finding = tls.is_on().then(|| match tls.try_out() {
        Ok(end) if end <= now => {
            Finding::problem(format!("the certificate expired at {end}"), RENEW)
        }
        Ok(end) if end <= now.plus(SOON) => {
            Finding::warning(format!("the certificate expires at {end}"), RENEW)
        }
        Ok(end) => Finding::fine(format!("the certificate holds until {end}")),
        Err(error) => Finding::problem(
            format!("{error:#}"),
            "Give the service's user a matching certificate and key that it can read.",
        ),
    });
    finding.into_iter().collect()
}
