//! From findings to a verdict, for a check that may find no record or be unable to finish.

use std::fmt::Display;

use hickory_proto::rr::RecordType;

use super::excerpt;
use crate::{Domain, Finding, Findings, Probe, Status, Text, ToolError};

const RETRY: &str = "Try again. If it happens again, check that the servers for that name answer.";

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
        self.mark_missing();
        self.findings.fail(code, message, fix);
    }

    /// For a check that words the finding itself.
    pub(crate) fn mark_missing(&mut self) {
        self.is_missing = true;
    }

    /// What a subordinate look-up found. If it failed, the audit goes on and can no longer pass.
    pub(crate) fn known<T>(
        &mut self,
        what: impl Display,
        outcome: Result<T, ToolError>,
    ) -> Option<T> {
        let note = |error: &ToolError| self.incomplete(unchecked(what, error), RETRY);
        outcome.inspect_err(note).ok()
    }

    /// The same for a look-up that the verdict does not rest on. Its failure is only a warning.
    pub(crate) fn aside<T>(
        &mut self,
        what: impl Display,
        outcome: Result<T, ToolError>,
    ) -> Option<T> {
        let note = |error: &ToolError| {
            self.findings.warn(Finding::COULD_NOT_CHECK, unchecked(what, error), RETRY)
        };
        outcome.inspect_err(note).ok()
    }

    /// Notes something unknown that may hide a fault.
    pub(crate) fn incomplete(&mut self, message: String, fix: &str) {
        self.is_incomplete = true;
        self.findings.advise(Finding::COULD_NOT_CHECK, message, fix);
    }

    /// Closes the audit. Where there is no such domain, advice to publish a record would mislead.
    pub(crate) async fn close_for(
        mut self,
        probe: &Probe,
        domain: &Domain,
    ) -> (Status, u8, Findings) {
        if self.is_missing
            && let Ok(answer) = probe.look_up(domain, RecordType::TXT).await
            && !answer.name_exists()
            && answer.aliases.is_empty()
        {
            self.findings = Findings::default();
            self.findings.no_such_name(domain);
        }
        self.close()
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

fn unchecked(what: impl Display, error: &ToolError) -> String {
    format!("Could not check {what}: {}.", excerpt(&error.to_string()))
}

/// The headline of every mail check, and of their combination.
pub(crate) fn describe_verdict(
    text: &mut Text,
    check: &str,
    domain: &Domain,
    status: Status,
    score: u8,
) {
    let verdict = match (status, score) {
        (Status::Error, 0) => "could not be checked in full".into(),
        (Status::Error, _) => format!("could not be checked in full ({score}/100 for the rest)"),
        _ => format!("{} ({score}/100)", status.word()),
    };
    text.line(format_args!("{check} of {domain}: {verdict}"));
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

    #[test]
    fn the_failure_names_the_look_up_that_the_verdict_needs() {
        let mut audit = Audit::default();
        audit.aside::<()>("an extra", Err(ToolError::Exhausted("1s".into())));
        audit.known::<()>("the policy", Err(ToolError::Exhausted("1s".into())));
        let (status, _, findings) = audit.close();
        assert_eq!(findings.failure(status).unwrap().to_string(), "the policy: gave up after 1s");
    }
}
