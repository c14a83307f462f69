//! Long lists, newest first: a page at a time on screen, and all pages in a download.
//!
//! A page begins after the id where the one before ended, so its cost does not grow with depth.

use std::fmt::Display;
use std::sync::Arc;

use askama::Template;
use futures_util::{Stream, stream};
use repute_engine::{Error, Session};

use crate::Visit;

const ON_A_PAGE: usize = 50;
const IN_A_STEP: usize = 1_000;

/// How many rows to read for a page. The extra one shows that there is another.
pub(crate) const TO_READ: usize = ON_A_PAGE + 1;

/// Prints as the links to the neighbouring pages.
#[derive(Template)]
#[template(path = "partials/pager.html")]
pub(crate) struct Pager {
    newest: Option<String>,
    older: Option<String>,
}

impl askama::filters::HtmlSafe for Pager {}

impl Pager {
    /// Cuts the rows to a page.
    pub(crate) fn new<R, I: Display>(visit: &Visit, rows: &mut Vec<R>, id: fn(&R) -> I) -> Self {
        let has_more = rows.len() > ON_A_PAGE;
        rows.truncate(ON_A_PAGE);
        let start = format!("?{}", visit.query.encode_without(&["before", "done"]));
        Self {
            older: rows
                .last()
                .filter(|_| has_more)
                .map(|row| format!("{start}&before={}", id(row))),
            newest: (!visit.query.text("before").is_empty()).then_some(start),
        }
    }
}

/// Reads step by step, as fast as the download is taken.
pub(crate) fn all_rows<R, I, F>(
    session: Arc<Session>,
    id: fn(&R) -> I,
    read: impl Fn(Arc<Session>, Option<I>, usize) -> F,
) -> impl Stream<Item = Result<Vec<R>, Error>>
where
    F: Future<Output = Result<Vec<R>, Error>>,
{
    stream::try_unfold(None, move |before| {
        let reading = read(Arc::clone(&session), before, IN_A_STEP);
        async move {
            let rows = reading.await?;
            Ok(rows.last().map(id).map(|last| (rows, Some(last))))
        }
    })
}
