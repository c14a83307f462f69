//! `GET /reports`, and the form of a report.

use axum::Extension;
use axum::extract::State;
use repute_core::account::Feature;
use repute_core::{Address, CategorySet, Country};
use repute_engine::{Caller, ShownReport};
use serde::Serialize;

use super::{Answer, BASE, Time, Window, reply};
use crate::Api;
use crate::input::Query;

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Page {
    total: usize,
    page: usize,
    count: usize,
    per_page: usize,
    last_page: usize,
    next_page_url: Option<String>,
    previous_page_url: Option<String>,
    results: Vec<Report>,
}

pub(super) async fn reports(
    State(api): State<Api>,
    Extension(caller): Extension<Caller>,
    query: Query,
) -> Answer {
    caller.member_with(Feature::ReportDetails)?;
    let (engine, address): (_, Address) = (&api.engine, query.required("ipAddress")?);
    let window = Window::read(&query, engine.now())?;
    let page = query.number("page", 1..=u32::MAX)?.unwrap_or(1) as usize;
    let per_page = query.count("perPage", 25, api.settings.most_per_page)?;

    let skip = (page - 1).saturating_mul(per_page);
    let reports = engine.reports_on(&caller, address, skip, per_page).await?.reports;
    let results = Report::all_in(&window, reports);
    let total = engine.tally_since(address, window.start).await.reports as usize;
    let last_page = total.div_ceil(per_page.max(1)).max(1);
    let (site, days) = (&engine.settings().public_url, window.days);
    let link = |page| {
        format!(
            "{site}{BASE}/reports?ipAddress={address}&maxAgeInDays={days}&perPage={per_page}&page={page}"
        )
    };
    reply(Page {
        total,
        page,
        count: results.len(),
        per_page,
        last_page,
        next_page_url: (page < last_page).then(|| link(page + 1)),
        previous_page_url: (page > 1).then(|| link(page - 1)),
        results,
    })
}

/// What is unknown or not the reader's to see is an empty string: typed clients take no null.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Report {
    reported_at: Time,
    comment: String,
    categories: CategorySet,
    reporter_id: u32,
    reporter_country_code: String,
    reporter_country_name: String,
}

impl Report {
    pub(super) fn all_in(window: &Window, reports: Vec<ShownReport>) -> Vec<Self> {
        let recent = reports.into_iter().filter(|report| report.reported_at >= window.start);
        recent.map(Self::from).collect()
    }
}

impl From<ShownReport> for Report {
    fn from(report: ShownReport) -> Self {
        let country = report.reporter_country.as_ref();
        Self {
            reported_at: Time(report.reported_at),
            comment: report.comment.unwrap_or_default(),
            categories: CategorySet::of(&Vec::from_iter(report.categories.ids().map(nearest))),
            reporter_id: report.pseudonym,
            reporter_country_code: country.map_or("", Country::code).into(),
            reporter_country_name: country.map_or("", Country::name).into(),
        }
    }
}

/// The nearest of the 23 categories that these clients know.
fn nearest(id: u8) -> u8 {
    match id {
        ..=23 => id,
        24..=27 => 20,
        28..=30 => 15,
        31..=33 => 18,
        39 | 42 => 12,
        40 | 41 | 47 => 10,
        45 => 16,
        48 | 49 => 19,
        _ => 21,
    }
}
