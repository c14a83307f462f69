//! Prints what the sites answered. All of it is their text, which a terminal must not obey.

use std::io;

use repute_core::text::cut;
use serde_json::{Value, json};

use super::wire::{Action, ByName, Failure};
use crate::output;

/// A table cuts longer cells. JSON has them whole.
const MOST_CELL_BYTES: usize = 300;

pub(super) struct Outcome {
    /// As it was listed.
    pub(super) site: String,
    pub(super) answer: Result<ByName, Failure>,
}

pub(super) fn print_json(action: &Action, outcomes: &[Outcome]) -> io::Result<()> {
    let results = outcomes.iter().map(|Outcome { site, answer }| match answer {
        Ok(found) => json!({"site": site, "ok": true, action.answer_field(): found}),
        Err(failure) => json!({"site": site, "ok": false, "error": failure}),
    });
    // JSON escapes only the controls below the space. The others can only be within its strings.
    let mut text = String::new();
    for character in json!({"results": Vec::from_iter(results)}).to_string().chars() {
        if character.is_control() {
            text += &format!("\\u{:04x}", u32::from(character));
        } else {
            text.push(character);
        }
    }
    output::line(text)
}

pub(super) fn print_table(action: &Action, outcomes: &[Outcome]) -> io::Result<()> {
    let rows = outcomes.iter().flat_map(|Outcome { site, answer }| {
        let (result, mut details) = match answer {
            Ok(found) => ("ok", settings(action, found)),
            Err(failure) => ("failed", causes(failure)),
        };
        if details.is_empty() {
            details.push(("-", "-".into()));
        }
        details.into_iter().map(move |(name, detail)| [site, result, name, &detail].map(shortened))
    });
    output::table(["SITE", "RESULT", "SETTING", "DETAIL"], rows)
}

/// Of the values that a site has after `apply`, only those that were sent are news.
fn settings<'f>(action: &Action, found: &'f ByName) -> Vec<(&'f str, String)> {
    let is_wanted = |name| action.values().is_none_or(|sent| sent.contains_key(name));
    let detail = |value: &Value| match action {
        Action::Schema => {
            let field = |name| value.get(name).unwrap_or(&Value::Null);
            let (label, kind) = (words(field("label")), words(field("type")));
            format!("{label} ({kind}, default {})", field("default"))
        }
        Action::Read | Action::Apply(_) => value.to_string(),
    };
    let wanted = found.iter().filter(|(name, _)| is_wanted(*name));
    wanted.map(|(name, value)| (name.as_str(), detail(value))).collect()
}

fn causes(failure: &Failure) -> Vec<(&str, String)> {
    let whole = ("-", format!("{}: {}", failure.code, failure.message));
    let parts = failure.errors.iter().map(|(name, cause)| (name.as_str(), words(cause)));
    [whole].into_iter().chain(parts).collect()
}

/// A string without its quotes, and anything else as JSON.
fn words(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), String::from)
}

fn shortened(cell: &str) -> String {
    let ellipsis = if cell.len() > MOST_CELL_BYTES { "…" } else { "" };
    format!("{}{ellipsis}", cut(cell, MOST_CELL_BYTES))
}
