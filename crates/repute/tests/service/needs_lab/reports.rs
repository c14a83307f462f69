//! Assertions about what a diagnostic answers.

use serde_json::{Value, json};

use crate::harness::Answer;

impl Answer {
    /// Asserts a report with these fields. An object may have others too; a list may not.
    #[track_caller]
    pub(super) fn assert_reports(&self, expected: Value) -> &Self {
        assert_holds(&self.data(), &expected);
        self
    }

    /// Asserts the codes of all findings that warn or fail.
    #[track_caller]
    pub(super) fn assert_faults(&self, codes: &[&str]) -> &Self {
        let report = self.data();
        let findings = report["findings"].as_array().unwrap();
        let faults = Vec::from_iter(findings.iter().filter(|finding| finding["level"] != "info"));
        let found = Vec::from_iter(faults.iter().map(|fault| &fault["code"]));
        assert_eq!(json!(found), json!(codes), "{report:#}");
        assert!(faults.iter().all(|fault| fault["fix"].is_string()), "no fix in {report:#}");
        self
    }

    /// Asserts a mail check's status, and the faults that lead to it.
    #[track_caller]
    pub(super) fn assert_verdict(&self, status: &str, codes: &[&str]) -> &Self {
        self.assert_faults(codes).assert_reports(json!({"status": status}))
    }

    /// Asserts that the report says these words somewhere.
    #[track_caller]
    pub(super) fn assert_mentions(&self, words: &str) -> &Self {
        let report = self.data();
        assert!(report.to_string().contains(words), "no {words:?} in {report:#}");
        self
    }

    /// Asserts that the check could not be made, and that the message holds `words`.
    #[track_caller]
    pub(super) fn assert_not_made(&self, code: &str, words: &str) {
        self.assert_error(500, code, words);
    }

    /// Asserts that the target is refused, and that the message holds `words`.
    #[track_caller]
    pub(super) fn assert_invalid(&self, words: &str) {
        self.assert_error(400, "rest_invalid_param", words);
    }

    #[track_caller]
    fn assert_error(&self, status: u16, code: &str, words: &str) {
        let body = self.json();
        assert_eq!(self.status, status, "{body:#}");
        assert_holds(&body, &json!({"success": false, "error": {"code": code}}));
        assert!(body["error"]["message"].as_str().unwrap().contains(words), "no {words:?}: {body}");
    }
}

#[track_caller]
pub(super) fn assert_holds(actual: &Value, expected: &Value) {
    assert!(holds(actual, expected), "expected {expected}\nin {actual:#}");
}

fn holds(actual: &Value, expected: &Value) -> bool {
    match (actual, expected) {
        (Value::Object(actual), Value::Object(expected)) => expected
            .iter()
            .all(|(name, field)| actual.get(name).is_some_and(|found| holds(found, field))),
        (Value::Array(actual), Value::Array(expected)) => {
            actual.len() == expected.len()
                && actual.iter().zip(expected).all(|(found, item)| holds(found, item))
        }
        _ => actual == expected,
    }
}
