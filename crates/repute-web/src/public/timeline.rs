//! Reports over time, as a card.

use askama::Template;
use repute_core::account::Feature;
use repute_engine::Timeline;

use crate::chart::Columns;
use crate::filters;

#[derive(Template)]
#[template(path = "public/timeline.html")]
pub(super) struct TimelineCard<'a> {
    /// `None` while the database is away.
    timeline: Option<&'a Timeline>,
}

impl askama::filters::HtmlSafe for TimelineCard<'_> {}

impl<'a> TimelineCard<'a> {
    pub(super) fn new(timeline: Option<&'a Timeline>) -> Self {
        Self { timeline }
    }
}

/// `None` if it would be empty.
fn chart(timeline: &Timeline) -> Option<Columns> {
    let (caption, label) = if timeline.is_daily {
        ("Reports a day", "%-d %b")
    } else {
        ("Reports a week", "Week of %-d %b")
    };
    let reports = timeline.reports.iter();
    let columns = reports.clone().map(|(start, count)| (start.format(label).to_string(), *count));
    reports.clone().any(|(_, count)| *count > 0).then(|| Columns::new(caption, columns))
}
