//! A score in a word and a colour.

use repute_core::score::{BLOCKING_THRESHOLD, Constraint};
use repute_engine::Check;

const SUSPICIOUS_FROM: u8 = 25;

pub(crate) fn tone(score: &u8) -> &'static str {
    match *score {
        BLOCKING_THRESHOLD.. => "bad",
        SUSPICIOUS_FROM.. => "warn",
        _ => "good",
    }
}

pub(super) fn verdict(check: &Check) -> &'static str {
    match check.assessment.score {
        _ if check.protected_as.is_some() => "Protected",
        _ if is_not_routable(check) => "Not a public address",
        _ if check.last_reported.is_none() => "Never reported",
        BLOCKING_THRESHOLD.. => "Abusive",
        SUSPICIOUS_FROM.. => "Suspicious",
        _ => "Low risk",
    }
}

pub(super) fn is_not_routable(check: &Check) -> bool {
    check.assessment.constraints().any(|constraint| constraint == Constraint::NotRoutable)
}
