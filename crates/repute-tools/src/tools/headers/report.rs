//! What the check found, as data and as text.

use serde::Serialize;
use utoipa::ToSchema;

use crate::{Condition, Findings, Report, Status, Text};

/// Its URLs are shown without their queries, where tokens go.
#[derive(Debug, Clone, Serialize, ToSchema)]
pub struct HeadersReport {
    /// Where the fetch began.
    pub url: String,
    /// Whose reply is graded.
    pub final_url: String,
    #[schema(example = 200)]
    pub status_code: u16,
    /// From A+ to F.
    #[schema(example = "B+")]
    pub grade: &'static str,
    /// 100 less the penalties, and at least 0. Bonuses can take it above 100.
    #[schema(maximum = 155)]
    pub score: u8,
    /// Whether the penalties leave 90 or more, so that positive points count.
    pub bonuses_count: bool,
    pub redirects: Vec<HeadersRedirect>,
    pub headers: Vec<HeadersHeader>,
    pub plain_http: HeadersPlainHttp,
    /// What to know about the fetch itself. They do not change the score.
    pub findings: Findings,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, ToSchema)]
pub struct HeadersRedirect {
    pub from: String,
    #[schema(example = 301)]
    pub status_code: u16,
    pub to: String,
}

#[derive(Debug, Clone, Serialize, ToSchema)]
pub struct HeadersHeader {
    #[schema(example = "Strict-Transport-Security")]
    pub name: &'static str,
    /// Null if it was not sent. For cookies, only their names and flags.
    #[schema(required)]
    pub value: Option<String>,
    #[serde(flatten)]
    pub rating: HeadersRating,
}

/// Where a visitor gets who starts with plain http.
#[derive(Debug, Clone, Serialize, ToSchema)]
pub struct HeadersPlainHttp {
    /// The URLs passed on the way, beginning with the plain one.
    pub route: Vec<String>,
    #[serde(flatten)]
    pub rating: HeadersRating,
}

#[derive(Debug, Clone, Serialize, ToSchema)]
pub struct HeadersRating {
    /// A penalty if negative, a bonus if positive.
    pub points: i8,
    pub status: Status,
    pub message: String,
    /// What to change. Null if nothing needs to.
    #[schema(required)]
    pub fix: Option<String>,
}

impl HeadersRating {
    fn new(status: Status, points: i8, message: impl Into<String>) -> Self {
        Self { points, status, message: message.into(), fix: None }
    }

    pub(super) fn pass(points: i8, message: impl Into<String>) -> Self {
        Self::new(Status::Pass, points, message)
    }

    pub(super) fn warn(points: i8, message: impl Into<String>) -> Self {
        Self::new(Status::Warn, points, message)
    }

    pub(super) fn fail(points: i8, message: impl Into<String>) -> Self {
        Self::new(Status::Fail, points, message)
    }

    pub(super) fn missing(points: i8, message: impl Into<String>) -> Self {
        Self::new(Status::Missing, points, message)
    }

    pub(super) fn unknown(message: impl Into<String>) -> Self {
        Self::new(Status::Error, 0, message)
    }

    pub(super) fn fix(self, fix: impl Into<String>) -> Self {
        Self { fix: Some(fix.into()), ..self }
    }

    fn describe(&self, subject: &str, value: Option<&str>, text: &mut Text) {
        let points = if self.points == 0 { String::new() } else { format!(", {:+}", self.points) };
        text.line(format_args!("{subject}: {}{points}", self.status.word()));
        text.indented(|text| {
            value.iter().for_each(|value| text.line(value));
            text.line(&self.message);
            self.fix.iter().for_each(|fix| text.line(format_args!("Fix: {fix}")));
        });
    }
}

impl Report for HeadersReport {
    fn condition(&self) -> Condition {
        match self.grade.chars().next() {
            Some('A') if self.plain_http.rating.status == Status::Error => Condition::Unknown,
            Some('A') => Condition::Ok,
            Some('B' | 'C') => Condition::Warning,
            _ => Condition::Critical,
        }
    }

    fn describe(&self, text: &mut Text) {
        let Self { url, final_url, status_code, grade, score, plain_http, .. } = self;
        text.line(format_args!("Headers of {url}: grade {grade}, score {score}"));
        text.indented(|text| {
            self.redirects
                .iter()
                .for_each(|hop| text.line(format!("{}  {}", hop.status_code, hop.from)));
            text.line(format_args!("{status_code}  {final_url}"));
        });
        text.gap();
        for header in &self.headers {
            header.rating.describe(header.name, header.value.as_deref(), text);
        }
        plain_http.rating.describe("Plain http", Some(&plain_http.route.join(" -> ")), text);
        if !self.bonuses_count && self.headers.iter().any(|header| header.rating.points > 0) {
            text.gap();
            text.line("Bonuses count only once the penalties leave 90 or more.");
        }
        text.findings(&self.findings);
    }
}
