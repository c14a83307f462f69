//! Reporting one address, or a file of them.

use std::sync::Arc;

use askama::Template;
use repute_core::account::Feature;
use repute_core::report::Draft;
use repute_core::{CATEGORIES, CategorySet};
use repute_engine::{Error, Rejected};
use repute_formats::read_reports;
use tokio::task::spawn_blocking;

use crate::done::Done;
use crate::form::Problem;
use crate::visit::render;
use crate::{Answer, Visit, filters};

/// The categories that are offered without unfolding the rest.
const COMMON: CategorySet = CategorySet::of(&[4, 7, 10, 11, 14, 15, 18, 19, 21, 22, 31, 39]);

#[derive(Template)]
#[template(path = "dashboard/report.html")]
struct ReportPage<'a> {
    visit: &'a Visit,
    common: CategorySet,
    others: CategorySet,
}

pub(super) async fn page(visit: Visit) -> Answer {
    let all = CATEGORIES.iter().fold(CategorySet::default(), |all, one| all | one.into());
    render(ReportPage { visit: &visit, common: COMMON, others: all.without(COMMON) })
}

pub(super) async fn report(visit: Visit) -> Answer {
    let address = visit.fields.required("ip")?;
    let chosen = Vec::from_iter(visit.fields.all("categories")).join(",");
    let draft = Draft {
        address,
        categories: chosen
            .parse()
            .map_err(|_| Problem::at("categories", "choose what the address did"))?,
        comment: visit.fields.text("comment").into(),
        timestamp: None,
    };
    let report = visit.engine().vet(&draft).map_err(|cause| Problem::at("ip", cause))?;
    let receipt = visit.session()?.report(report).await?;
    let done =
        if receipt.check.protected_as.is_some() { Done::ReportedProtected } else { Done::Reported };
    done.then_show("/dashboard/reports")
}

#[derive(Template)]
#[template(path = "dashboard/uploaded.html")]
struct UploadedPage<'a> {
    visit: &'a Visit,
    accepted: usize,
    rejected: Vec<Rejected>,
}

pub(super) async fn upload(visit: Visit) -> Answer {
    visit.caller.member_with(Feature::BulkReport)?;
    let (file, dates) = (visit.fields.required_file()?, visit.fields.optional("dates")?);
    let (engine, most) = (Arc::clone(visit.engine()), visit.settings().most_bulk_reports);
    let reading =
        spawn_blocking(move || read_reports(&file, most, dates).map(|rows| engine.vet_rows(rows)));
    let (reports, rejected) =
        reading.await.map_err(Error::from)?.map_err(|cause| Problem::at("file", cause))?;
    let accepted = visit.session()?.report_all(reports).await?;
    render(UploadedPage { visit: &visit, accepted, rejected })
}
