//! From findings to a verdict, for a check that may find no record or be unable to finish.

use std::fmt::Display;

use super::excerpt;
use crate::{Domain, Findings, Status, Text, ToolError};

#[derive(Debug, Default)]
pub(crate) struct Audit {
    pub(crate) findings: Findings,
    is_missing: bool,
    is_incomplete: bool,
}

impl Audit {
    pub(crate) fn missing(
        &mut self,
        code: &'static str,
        message: impl Into<String>,
        fix: impl Into<String>,
    ) {
        self.is_missing = true;
        self.findings.fail(code, message, fix);
    }

    /// What a subordinate look-up found. If it failed, the audit goes on and can no longer pass.
    pub(crate) fn known<T>(
        &mut self,
        what: impl Display,
        outcome: Result<T, ToolError>,
    ) -> Option<T> {
        let note = |error: &ToolError| {
            self.is_incomplete = true;
            self.findings.advise(
                "could_not_check",
                format!("Could not check {what}: {}.", excerpt(&error.to_string())),
                "Try again. If it happens again, check that the servers for that name answer.",
            );
        };
        outcome.inspect_err(note).ok()
    }

    /// The status, the score and the findings. A failure stands whatever else is unknown.
    pub(crate) fn close(self) -> (Status, u8, Findings) {
        let (status, score) = match self.findings.status() {
            _ if self.is_missing => (Status::Missing, 0),
            Status::Pass | Status::Warn if self.is_incomplete => (Status::Error, 0),
            status => (status, self.findings.score()),
        };
        (status, score, self.findings)
    }
}

pub(crate) fn describe_verdict(
    text: &mut Text,
    check: &str,
    domain: &Domain,
    status: Status,
    score: u8,
) {
    match status {
        Status::Error => {
            text.line(format_args!("{check} of {domain}: could not be checked in full"))
        }
        _ => text.line(format_args!("{check} of {domain}: {} ({score}/100)", status.word())),
    }
    text.gap();
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_failure_outweighs_what_is_unknown() {
        let verdict = |note: fn(&mut Findings)| {
            let mut audit = Audit::default();
            audit.known::<()>("it", Err(ToolError::Exhausted("1s".into())));
            note(&mut audit.findings);
            let (status, score, _) = audit.close();
            (status, score)
        };
        assert_eq!(verdict(|_| ()), (Status::Error, 0));
        assert_eq!(verdict(|findings| findings.warn("a", "", "")), (Status::Error, 0));
        assert_eq!(verdict(|findings| findings.fail("a", "", "")), (Status::Fail, 30));
    }
}
