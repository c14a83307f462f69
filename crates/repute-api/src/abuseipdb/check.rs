//! `GET /check`.

use axum::Extension;
use axum::extract::State;
use repute_core::{Address, Country, PublicAddress};
use repute_engine::Caller;
use serde::Serialize;

use super::reports::Report;
use super::{Answer, Time, Window, reply};
use crate::Api;
use crate::input::Query;

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Checked<'a> {
    ip_address: Address,
    is_public: bool,
    ip_version: u8,
    is_whitelisted: bool,
    abuse_confidence_score: u8,
    country_code: Option<Country>,
    usage_type: &'static str,
    isp: Option<&'a str>,
    /// A check asks no resolver, so this and `hostnames` are empty.
    domain: Option<&'a str>,
    hostnames: [&'a str; 0],
    is_tor: bool,
    total_reports: u32,
    num_distinct_users: u32,
    last_reported_at: Option<Time>,
    #[serde(flatten)]
    details: Option<Details<'a>>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Details<'a> {
    country_name: Option<&'a str>,
    reports: Vec<Report>,
}

pub(super) async fn check(
    State(api): State<Api>,
    Extension(caller): Extension<Caller>,
    query: Query,
) -> Answer {
    let (engine, address) = (&api.engine, query.required("ipAddress")?);
    let window = Window::read(&query, engine.now())?;
    // Read first, so that a database that is away costs no check.
    let reports = if query.is_present("verbose") {
        Some(engine.newest_reports_on(&caller, address).await?)
    } else {
        None
    };
    let check = engine.check(&caller, address).await?.answer;
    let tally = engine.tally_since(address, window.start).await;

    let is_public = PublicAddress::try_from(address).is_ok();
    reply(Checked {
        ip_address: address,
        is_public,
        ip_version: if address.is_ipv4() { 4 } else { 6 },
        is_whitelisted: check.protected_as.is_some(),
        abuse_confidence_score: check.assessment.score,
        country_code: check.country,
        usage_type: if is_public { "Unknown" } else { "Reserved" },
        isp: check.isp.as_deref(),
        domain: None,
        hostnames: [],
        is_tor: check.is_tor,
        total_reports: tally.reports,
        num_distinct_users: tally.reporters,
        last_reported_at: check.last_reported.map(Time),
        details: reports.map(|reports| Details {
            country_name: check.country.as_ref().map(Country::name),
            reports: Report::all_in(&window, reports),
        }),
    })
}
