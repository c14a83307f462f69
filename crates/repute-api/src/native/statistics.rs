//! `GET /stats-public` and `GET /statistics`.

use axum::Extension;
use axum::extract::State;
use repute_core::Country;
use repute_core::totals::Counts;
use repute_engine::{Caller, Metered};
use serde::Serialize;
use utoipa::ToSchema;

use super::envelope::Envelope;
use super::{Answer, Reply};
use crate::Api;

const TOP_COUNTRIES: usize = 10;

/// Read the public statistics
///
/// Costs one public call, or one check with a key.
#[utoipa::path(
    get, path = "/stats-public", tag = "Statistics", security((), ("key" = [])),
    responses((status = 200, description = "Totals and breakdowns", body = Envelope<PublicStatistics>), (status = 429)),
)]
pub(super) async fn stats_public(
    State(api): State<Api>,
    Extension(caller): Extension<Caller>,
) -> Answer<PublicStatistics> {
    let Metered { answer: overview, allowance } = api.engine.public_statistics(&caller).await?;
    let totals = &overview.reports;
    let categories = totals.by_category.iter().map(|(category, counts)| CategoryCount {
        id: category.id,
        name: category.name,
        count: counts.reports,
    });
    let countries = totals
        .by_country
        .iter()
        .map(|(code, counts)| CountryCount { code: *code, count: counts.reports });
    let statistics = PublicStatistics {
        total_ips: overview.addresses,
        total_reports: totals.all_time.reports,
        last24h: totals.last_day.into(),
        last7d: totals.last_week.into(),
        category_breakdown: categories.collect(),
        top_countries: countries.take(TOP_COUNTRIES).collect(),
    };
    Ok(Reply::new(statistics).saying("Public statistics.").leaving(allowance))
}

/// Read the service's size
///
/// Costs nothing. Each address has 60 calls a minute.
#[utoipa::path(
    get, path = "/statistics", tag = "Statistics", security((), ("key" = [])),
    responses((status = 200, description = "Four totals", body = Envelope<ServiceStatistics>), (status = 429)),
)]
pub(super) async fn statistics(
    State(api): State<Api>,
    Extension(caller): Extension<Caller>,
) -> Answer<ServiceStatistics> {
    let overview = api.engine.service_statistics(&caller).await?;
    Ok(Reply::new(ServiceStatistics {
        total_ips: overview.addresses,
        total_reports: overview.reports.all_time.reports,
        reports_today: overview.reports.today.reports,
        active_api_keys: overview.active_keys,
    }))
}

#[derive(Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub(super) struct PublicStatistics {
    /// The single addresses that have a stored report or are in an imported source.
    #[serde(rename = "totalIPs")]
    total_ips: usize,
    total_reports: i64,
    last24h: Activity,
    last7d: Activity,
    /// The reports of all time in each category that has any, most first.
    category_breakdown: Vec<CategoryCount>,
    /// The ten countries with the most reports of all time.
    top_countries: Vec<CountryCount>,
}

#[derive(Serialize, ToSchema)]
struct Activity {
    /// Addresses reported for the first time.
    #[serde(rename = "newIPs")]
    new_ips: i64,
    #[serde(rename = "newReports")]
    new_reports: i64,
}

impl From<Counts> for Activity {
    fn from(counts: Counts) -> Self {
        Self { new_ips: counts.new_addresses, new_reports: counts.reports }
    }
}

#[derive(Serialize, ToSchema)]
struct CategoryCount {
    id: u8,
    name: &'static str,
    count: i64,
}

#[derive(Serialize, ToSchema)]
struct CountryCount {
    #[schema(value_type = String, example = "NL")]
    code: Country,
    count: i64,
}

#[derive(Serialize, ToSchema)]
pub(super) struct ServiceStatistics {
    total_ips: usize,
    total_reports: i64,
    /// Since 00:00 UTC.
    reports_today: i64,
    /// Keys that are not revoked, of accounts that are not disabled.
    active_api_keys: usize,
}
