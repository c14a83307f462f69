//! What a check finds, and how it is shown.

use std::process::ExitCode;

use crate::output::{self, counted, printable};

repute_core::words! {
    pub(super) enum Level {
        Fine = "ok",
        Warning = "warning",
        Problem = "PROBLEM",
    }
}

#[derive(Debug)]
pub(super) struct Finding {
    pub(super) level: Level,
    pub(super) fact: String,
    pub(super) remedy: Option<String>,
}

impl Finding {
    pub(super) fn fine(fact: impl Into<String>) -> Self {
        Self { level: Level::Fine, fact: fact.into(), remedy: None }
    }

    /// The service works, though perhaps not as its operator wants.
    pub(super) fn warning(fact: impl Into<String>, remedy: impl Into<String>) -> Self {
        Self { level: Level::Warning, fact: fact.into(), remedy: Some(remedy.into()) }
    }

    /// Something does not work, or is not safe.
    pub(super) fn problem(fact: impl Into<String>, remedy: impl Into<String>) -> Self {
        Self { level: Level::Problem, fact: fact.into(), remedy: Some(remedy.into()) }
    }
}

/// Prints findings as they come. A reader that leaves early does not change the exit code.
#[derive(Default)]
pub(super) struct Chart {
    warnings: usize,
    problems: usize,
}

impl Chart {
    pub(super) fn add(&mut self, subject: &str, findings: Vec<Finding>) {
        for Finding { level, fact, remedy } in findings {
            self.warnings += usize::from(level == Level::Warning);
            self.problems += usize::from(level == Level::Problem);
            let _ =
                output::line(format_args!("{:9}{subject:10}{}", level.word(), printable(&fact)));
            if let Some(remedy) = remedy {
                let _ = output::line(format_args!("{:19}→ {}", "", printable(&remedy)));
            }
        }
    }

    pub(super) fn close(self) -> ExitCode {
        let problems = counted(self.problems, "problem", "problems");
        let warnings = counted(self.warnings, "warning", "warnings");
        let _ = output::line(format_args!("\n{problems}, {warnings}."));
        if self.problems == 0 { ExitCode::SUCCESS } else { ExitCode::FAILURE }
    }
}
