//! The policy file: lines of `key: value`.

use itertools::Itertools;
use repute_core::text::Quoted;
use serde::Serialize;
use utoipa::ToSchema;

use crate::tools::mail::Document;
use crate::{Domain, Findings};

const DAY: u32 = 86_400;
const LONGEST_AGE: u32 = 31_557_600;

/// A value that is absent or invalid is null.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, ToSchema)]
pub struct MtaStsPolicy {
    #[schema(required)]
    pub mode: Option<MtaStsMode>,
    /// How many seconds senders may keep the policy.
    #[schema(required)]
    pub max_age: Option<u32>,
    /// The hosts that may receive mail. `*` stands for exactly one label.
    pub mx: Vec<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum MtaStsMode {
    Enforce,
    Testing,
    None,
}

impl MtaStsMode {
    pub fn word(self) -> &'static str {
        match self {
            Self::Enforce => "enforce",
            Self::Testing => "testing",
            Self::None => "none",
        }
    }
}

impl MtaStsPolicy {
    pub(super) fn read(document: &Document, findings: &mut Findings) -> Self {
        if document.media_type != "text/plain" {
            findings.fail(
                "mta_sts_content_type",
                format!(
                    "The policy is served as {}, which senders may refuse.",
                    Quoted::new(&document.media_type)
                ),
                "Serve it with Content-Type: text/plain.",
            );
        }
        let mut invalid = |what: &str, fix: &str| {
            findings.fail("mta_sts_invalid_policy", format!("The policy has {what}."), fix);
        };
        let text = String::from_utf8_lossy(&document.body);
        let (fields, malformed): (Vec<_>, Vec<_>) = text
            .lines()
            .filter(|line| !line.trim().is_empty())
            .map(|line| field(line).ok_or(line))
            .partition_result();
        if let Some(line) = malformed.first() {
            let what = format!("the line {}, which is not a key and a value", Quoted::new(line));
            invalid(&what, "Write each line as key: value, with nothing before the key.");
        }
        let values = |key: &'static str| {
            fields.iter().filter(move |(other, _)| *other == key).map(|(_, value)| *value)
        };

        if values("version").next() != Some("STSv1") {
            invalid("no valid version", "Start it with the line version: STSv1.");
        }
        let mode = [MtaStsMode::Enforce, MtaStsMode::Testing, MtaStsMode::None]
            .into_iter()
            .find(|mode| values("mode").next() == Some(mode.word()));
        if mode.is_none() {
            invalid("no valid mode", "Set mode to enforce, testing or none.");
        }
        let max_age = values("max_age").next().and_then(seconds);
        if max_age.is_none() {
            invalid("no valid max_age", &format!("Set max_age to at most {LONGEST_AGE} seconds."));
        }
        let (mx, bad_patterns): (Vec<_>, Vec<_>) =
            values("mx").map(|value| pattern(value).ok_or(value)).partition_result();
        let fix = "Give each mail host a line such as mx: mail.example.org or mx: *.example.org.";
        if let Some(value) = bad_patterns.first() {
            invalid(&format!("the mx value {}, which is not a host name", Quoted::new(value)), fix);
        } else if mx.is_empty() && mode != Some(MtaStsMode::None) {
            invalid("no mx line", fix);
        }

        let policy = Self { mode, max_age, mx };
        policy.review_strength(findings);
        policy
    }

    fn review_strength(&self, findings: &mut Findings) {
        match (self.mode, self.max_age) {
            (Some(MtaStsMode::Testing), _) => findings.warn(
                "mta_sts_testing",
                "The policy is in testing mode: senders report TLS failures, and deliver anyway.",
                "When the TLS reports are clean, set mode: enforce and change the record's id.",
            ),
            (Some(MtaStsMode::None), _) => findings.warn(
                "mta_sts_mode_none",
                "The policy's mode is none, which switches MTA-STS off.",
                "Unless you are withdrawing it, set mode: enforce and change the record's id.",
            ),
            (Some(MtaStsMode::Enforce), Some(seconds @ ..DAY)) => findings.warn(
                "mta_sts_short_max_age",
                format!(
                    "Senders forget the policy after {seconds} seconds, and can then be downgraded."
                ),
                "Set max_age to a week (604800) or more.",
            ),
            _ => {}
        }
    }
}

fn field(line: &str) -> Option<(&str, &str)> {
    let (key, value) = line.split_once(':')?;
    let is_key =
        !key.is_empty() && key.chars().all(|c| c.is_ascii_alphanumeric() || "_-.".contains(c));
    is_key.then(|| (key, value.trim_matches([' ', '\t'])))
}

fn seconds(value: &str) -> Option<u32> {
    value.parse().ok().filter(|seconds| *seconds <= LONGEST_AGE && !value.starts_with('+'))
}

fn pattern(value: &str) -> Option<String> {
    let host = value.strip_prefix("*.").unwrap_or(value);
    Domain::exact(host).filter(|_| !host.ends_with('.')).map(|_| value.to_ascii_lowercase())
}
