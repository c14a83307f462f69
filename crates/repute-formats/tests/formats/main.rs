#![cfg(test)]

mod dates;
mod layouts;
mod logs;
mod properties;
mod real_data;
mod refusals;
mod reports;
mod rows;
mod tor;

use repute_core::CategorySet;
use repute_core::testing::time;
use repute_formats::{List, ListError, ListLimits, ListOptions, SkipReason, read_list};

const NOW: &str = "2026-12-31T00:00:00Z";

fn options() -> ListOptions {
    ListOptions {
        label: None,
        confidence: 50,
        categories: CategorySet::of(&[15]),
        now: time(NOW),
        date_order: None,
        limits: ListLimits::default(),
    }
}

fn try_list(bytes: impl AsRef<[u8]>) -> Result<List, ListError> {
    read_list(bytes.as_ref(), &options(), &mut |_| ())
}

#[track_caller]
fn list(text: &str) -> List {
    try_list(text).unwrap_or_else(|error| panic!("{error}\n{text}"))
}

fn ranges(list: &List) -> Vec<String> {
    list.entries.iter().map(|(range, _)| range.to_string()).collect()
}

/// Each entry as `range confidence categories day`.
fn claims(list: &List) -> Vec<String> {
    let claims = list.entries.iter().map(|(range, claim)| {
        let (categories, day) = (claim.categories.joined(','), claim.seen_at.format("%F"));
        format!("{range} {} {categories} {day}", claim.confidence)
    });
    claims.collect()
}

fn skipped(list: &List) -> Vec<(SkipReason, usize)> {
    list.skipped.iter().map(|skipped| (skipped.reason, skipped.count)).collect()
}
