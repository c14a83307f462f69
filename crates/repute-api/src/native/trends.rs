//! `GET /trends`.

use axum::Extension;
use axum::extract::State;
use repute_core::account::Feature;
use repute_core::totals::Interval;
use repute_core::{Category, Timestamp};
use repute_engine::{Caller, Trend};
use serde::Serialize;
use utoipa::ToSchema;

use super::envelope::Envelope;
use super::{Answer, Reply};
use crate::Api;
use crate::input::Query;

/// Read reports over time
///
/// The series ends with the present day or hour, in UTC, and includes empty ones. Needs
/// Professional or higher, and costs nothing.
#[utoipa::path(
    get, path = "/trends", tag = "Statistics",
    params(
        ("days" = Option<u32>, Query, description = "How far back; 30 by default", minimum = 1, maximum = 365),
        ("interval" = Option<String>, Query, description = "`day` (default) or `hour`", pattern = "^(day|hour)$"),
        ("ip" = Option<String>, Query, description = "Only reports on this address"),
        ("category" = Option<u8>, Query, description = "Only reports with this threat category", minimum = 1, maximum = 58),
        ("country" = Option<String>, Query, description = "Only reports on addresses in this country", pattern = "^[A-Za-z]{2}$"),
    ),
    responses((status = 200, description = "The series", body = Envelope<Series>), (status = 403)),
)]
pub(super) async fn trends(
    State(api): State<Api>,
    Extension(caller): Extension<Caller>,
    query: Query,
) -> Answer<Series> {
    caller.member_with(Feature::Trends)?;
    let most_days = api.engine.settings().statistics.most_trend_days;
    let trend = Trend {
        days: query
            .number("days", 1..=most_days)?
            .unwrap_or(api.settings.default_trend_days.min(most_days)),
        interval: query.optional("interval")?.unwrap_or(Interval::Day),
        address: query.optional("ip")?,
        category: query.optional_with("category", Category::find)?,
        country: query.optional("country")?,
    };
    let series = api.engine.trend(&caller, trend).await?.into_iter();
    let series = series.map(|(start, counts)| Point {
        start,
        reports: counts.reports,
        new_ips: counts.new_addresses,
    });
    Ok(Reply::new(Series { interval: trend.interval, series: series.collect() })
        .saying("Reports over time."))
}

#[derive(Serialize, ToSchema)]
pub(super) struct Series {
    #[schema(value_type = String, example = "day")]
    interval: Interval,
    series: Vec<Point>,
}

#[derive(Serialize, ToSchema)]
struct Point {
    #[schema(value_type = String, format = DateTime)]
    start: Timestamp,
    reports: i64,
    /// How many of them were the first on their address.
    #[serde(rename = "newIPs")]
    new_ips: i64,
}
