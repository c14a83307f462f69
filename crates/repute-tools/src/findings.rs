//! What a check has to say, and the status and score that follow from it.

use serde::Serialize;
use utoipa::ToSchema;

use crate::{Condition, Domain, ToolError};

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Level {
    /// Worth knowing, and costs nothing.
    Info,
    Warn,
    Fail,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, ToSchema)]
pub struct Finding {
    pub level: Level,
    /// A word for the finding that never changes.
    #[schema(example = "spf_too_many_lookups")]
    pub code: &'static str,
    pub message: String,
    /// What to change. Null if nothing needs to.
    #[schema(required)]
    pub fix: Option<String>,
}

/// The codes that all diagnostics share.
impl Finding {
    /// A look-up or a fetch failed, and the report goes on without it.
    pub(crate) const COULD_NOT_CHECK: &str = "could_not_check";
    pub(crate) const NO_SUCH_NAME: &str = "no_such_name";
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Status {
    Pass,
    Warn,
    Fail,
    /// The look-up worked, and there is no record.
    Missing,
    /// The look-up failed, so nothing is known.
    Error,
}

/// Worst first, and each once.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, ToSchema)]
pub struct Findings(Vec<Finding>);

impl Findings {
    /// A broken or hostile record could otherwise have one for each of its thousands of terms.
    const MOST: usize = 50;

    pub fn info(&mut self, code: &'static str, message: impl Into<String>) {
        self.add(Finding { level: Level::Info, code, message: message.into(), fix: None });
    }

    /// Something that works, and could be better at no cost to the score.
    pub fn advise(
        &mut self,
        code: &'static str,
        message: impl Into<String>,
        fix: impl Into<String>,
    ) {
        self.add(Finding {
            level: Level::Info,
            code,
            message: message.into(),
            fix: Some(fix.into()),
        });
    }

    pub fn warn(&mut self, code: &'static str, message: impl Into<String>, fix: impl Into<String>) {
        self.add(Finding {
            level: Level::Warn,
            code,
            message: message.into(),
            fix: Some(fix.into()),
        });
    }

    pub fn fail(&mut self, code: &'static str, message: impl Into<String>, fix: impl Into<String>) {
        self.add(Finding {
            level: Level::Fail,
            code,
            message: message.into(),
            fix: Some(fix.into()),
        });
    }

    pub(crate) fn no_such_name(&mut self, domain: &Domain) {
        self.fail(
            Finding::NO_SUCH_NAME,
            format!("{domain} does not exist."),
            "Check the spelling, and that the domain is still registered.",
        );
    }

    pub fn add(&mut self, finding: Finding) {
        if !self.0.contains(&finding) {
            self.0.insert(self.0.partition_point(|other| other.level >= finding.level), finding);
            self.0.truncate(Self::MOST);
        }
    }

    pub fn iter(&self) -> impl Iterator<Item = &Finding> {
        self.0.iter()
    }

    /// What kept a mail check with this status from a verdict.
    pub(crate) fn failure(&self, status: Status) -> Option<ToolError> {
        let unknown = self.iter().filter(|it| it.code == Finding::COULD_NOT_CHECK);
        // Those that warn are about look-ups that the verdict does not rest on.
        let first = unknown.min_by_key(|it| it.level).filter(|_| status == Status::Error)?;
        let cause = first.message.trim_start_matches("Could not check ").trim_end_matches('.');
        Some(ToolError::Unfinished(cause.into()))
    }

    /// For a check that found its record.
    pub fn status(&self) -> Status {
        match self.0.first().map(|worst| worst.level) {
            Some(Level::Fail) => Status::Fail,
            Some(Level::Warn) => Status::Warn,
            Some(Level::Info) | None => Status::Pass,
        }
    }

    /// 100 when nothing warns or fails. Warnings alone leave at least 55, a failure at most 30.
    pub fn score(&self) -> u8 {
        let kinds = |level| {
            let codes =
                self.0.iter().filter(|finding| finding.level == level).map(|finding| finding.code);
            std::collections::BTreeSet::from_iter(codes).len().min(4) as u8
        };
        match kinds(Level::Fail) {
            0 => 100 - 15 * kinds(Level::Warn).min(3),
            failures => 40 - 10 * failures,
        }
    }
}

impl Status {
    pub fn word(self) -> &'static str {
        match self {
            Self::Pass => "pass",
            Self::Warn => "warn",
            Self::Fail => "fail",
            Self::Missing => "missing",
            Self::Error => "error",
        }
    }
}

impl From<Status> for Condition {
    fn from(status: Status) -> Self {
        match status {
            Status::Pass => Self::Ok,
            Status::Warn => Self::Warning,
            Status::Fail | Status::Missing => Self::Critical,
            Status::Error => Self::Unknown,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_worst_finding_decides() {
        let mut findings = Findings::default();
        findings.advise("a", "fine", "could be finer");
        assert_eq!((findings.status(), findings.score()), (Status::Pass, 100));
        findings.warn("b", "one", "fix");
        findings.warn("b", "another of its kind", "fix");
        assert_eq!((findings.status(), findings.score()), (Status::Warn, 85));
        findings.fail("c", "broken", "fix");
        assert_eq!((findings.status(), findings.score()), (Status::Fail, 30));
        assert!(findings.iter().map(|finding| finding.code).eq(["c", "b", "b", "a"]));
    }
}
