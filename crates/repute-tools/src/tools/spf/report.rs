//! What the check found, as data and as text.

use repute_core::Address;
use serde::Serialize;
use utoipa::ToSchema;

use super::{MOST_LOOKUPS, MOST_VOID_LOOKUPS, SpfNode};
use crate::tools::mail::describe_verdict;
use crate::{Condition, Domain, Findings, Report, Status, Text, ToolError};

#[derive(Debug, Clone, Serialize, ToSchema)]
pub struct SpfReport {
    #[schema(value_type = String)]
    pub domain: Domain,
    /// Of the policy, whatever the evaluation says. `error` if a look-up below the domain's own
    /// failed and no fault is certain.
    pub status: Status,
    /// 0 if the status is `missing` or `error`.
    #[schema(maximum = 100)]
    pub score: u8,
    /// The domain's SPF records, of which there must be one.
    pub records: Vec<String>,
    /// The DNS look-ups that the whole tree costs. Receivers allow 10.
    pub lookups: usize,
    /// How many of those find nothing. Receivers allow 2.
    pub void_lookups: usize,
    pub tree: SpfNode,
    /// Whether the tree is too large to be shown in full. The counts may then be too low.
    pub truncated: bool,
    /// Null unless `ip` was given.
    #[schema(required)]
    pub evaluation: Option<SpfEvaluation>,
    pub findings: Findings,
}

/// What a receiver concludes about one sending server.
#[derive(Debug, Clone, Serialize, ToSchema)]
pub struct SpfEvaluation {
    #[schema(value_type = String)]
    pub ip: Address,
    pub sender: String,
    pub helo: String,
    pub result: SpfResult,
    #[schema(example = "ip4:192.0.2.0/24 matches")]
    pub reason: String,
    /// The innermost term that matched. Null if none did.
    #[schema(required)]
    pub matched: Option<String>,
    /// The terms from the domain's record down to the one that matched or caused the error.
    pub path: Vec<SpfStep>,
    /// The domain's own words (`exp`) on a `fail`.
    #[schema(required)]
    pub explanation: Option<String>,
    /// Those spent on the way to the result.
    pub lookups: usize,
    pub void_lookups: usize,
    /// If there are any, a receiver whose look-ups work may reach another result.
    pub failed_lookups: Vec<String>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, ToSchema)]
pub struct SpfStep {
    /// Whose record has the term.
    pub domain: String,
    pub term: String,
}

/// The results of RFC 7208, section 2.6.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum SpfResult {
    Pass,
    Fail,
    Softfail,
    Neutral,
    None,
    Temperror,
    Permerror,
}

impl SpfResult {
    pub fn word(self) -> &'static str {
        match self {
            Self::Pass => "pass",
            Self::Fail => "fail",
            Self::Softfail => "softfail",
            Self::Neutral => "neutral",
            Self::None => "none",
            Self::Temperror => "temperror",
            Self::Permerror => "permerror",
        }
    }
}

impl Report for SpfReport {
    /// Whoever names a server expects it to pass.
    fn condition(&self) -> Condition {
        let policy = self.status.into();
        match &self.evaluation {
            Some(SpfEvaluation { result: SpfResult::Pass, .. }) | None => policy,
            Some(evaluation) if evaluation.failed_lookups.is_empty() => Condition::Critical,
            Some(_) => policy,
        }
    }

    fn failure(&self) -> Option<ToolError> {
        self.findings.failure(self.status)
    }

    fn describe(&self, text: &mut Text) {
        describe_verdict(text, "SPF", &self.domain, self.status, self.score);
        let count =
            |count, most| (!self.tree.terms.is_empty()).then(|| format!("{count} of {most}"));
        let records = self.records.iter().map(|record| ("Record", Some(record.clone())));
        text.facts(records.chain([
            ("Look-ups", count(self.lookups, MOST_LOOKUPS)),
            ("Void look-ups", count(self.void_lookups, MOST_VOID_LOOKUPS)),
        ]));
        if !self.tree.terms.is_empty() {
            text.gap();
            self.tree.describe(text);
        }
        if self.truncated {
            text.line("The tree is too large to be shown in full.");
        }
        self.evaluation.iter().for_each(|evaluation| evaluation.describe(text));
        text.findings(&self.findings);
    }
}

impl SpfEvaluation {
    fn describe(&self, text: &mut Text) {
        let Self { ip, sender, result, reason, .. } = self;
        text.gap();
        text.line(format_args!("Mail from {sender} through {ip}: {} ({reason})", result.word()));
        text.indented(|text| {
            text.table(self.path.iter().map(|step| [step.domain.clone(), step.term.clone()]));
            text.facts([("Explanation", self.explanation.clone())]);
        });
    }
}
