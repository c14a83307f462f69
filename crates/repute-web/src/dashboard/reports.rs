//! The reports that an account has sent.

use std::collections::HashMap;
use std::sync::Arc;

use askama::Template;
use futures_util::Stream;
use repute_core::report::Report;
use repute_core::{KeyId, Name};
use repute_engine::{Error, Session};

use crate::paging::{Pager, TO_READ, all_rows};
use crate::visit::render;
use crate::{Answer, Failure, Visit, download};

#[derive(Template)]
#[template(path = "dashboard/reports.html")]
struct ReportsPage<'a> {
    visit: &'a Visit,
    reports: Vec<Report>,
    senders: Senders,
    pager: Pager,
}

pub(super) async fn page(visit: Visit) -> Answer {
    let session = visit.session()?;
    let mut reports = session.reports(visit.query.optional("before")?, TO_READ).await?;
    let pager = Pager::new(&visit, &mut reports, |report| report.id);
    render(ReportsPage { visit: &visit, reports, senders: Senders::read(session).await?, pager })
}

/// Has the columns that an upload reads.
pub(super) async fn export(visit: Visit) -> Answer {
    let session = visit.session()?;
    let senders = Senders::read(session).await?;
    let header = ["IP", "Categories", "ReportDate", "Comment", "SentBy"];
    download::csv("repute-reports.csv", header, all_reports(session), move |report| {
        let sender = senders.of(&report).to_owned();
        let categories = report.categories.joined(',').to_string();
        [
            report.address.to_string(),
            categories,
            report.reported_at.to_string(),
            report.comment,
            sender,
        ]
    })
}

pub(super) fn all_reports(
    session: &Arc<Session>,
) -> impl Stream<Item = Result<Vec<Report>, Error>> + use<> {
    all_rows(
        Arc::clone(session),
        |report: &Report| report.id,
        |session, before, most| async move { session.reports(before, most).await },
    )
}

/// The names of an account's keys.
struct Senders(HashMap<KeyId, Name>);

impl Senders {
    async fn read(session: &Session) -> Result<Self, Failure> {
        Ok(Self(session.keys().await?.into_iter().map(|key| (key.id, key.name)).collect()))
    }

    fn of(&self, report: &Report) -> &str {
        match self.0.get(&report.key) {
            Some(name) => name.as_str(),
            None if report.key == Report::FROM_THE_WEBSITE => "the website",
            None => "a revoked key",
        }
    }
}
