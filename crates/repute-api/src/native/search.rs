//! `GET /search-public`.

use axum::Extension;
use axum::extract::State;
use repute_core::{Address, Country};
use repute_engine::{Caller, Metered};
use serde::Serialize;
use utoipa::ToSchema;

use super::envelope::Envelope;
use super::{Answer, Reply};
use crate::Api;
use crate::input::Query;

/// Search the known addresses
///
/// Worst first. Costs one public call, or one check with a key.
#[utoipa::path(
    get, path = "/search-public", tag = "Check", security((), ("key" = [])),
    params(
        ("q" = String, Query, description = "An address, its first groups (`203.0.`, `2001:db8:`), a CIDR range, a country code or an AS number (`AS64500`)", example = "203.0."),
        ("limit" = Option<usize>, Query, description = "The most results: 20 by default, and never more than 50", minimum = 1),
    ),
    responses((status = 200, description = "What was found", body = Envelope<Found>), (status = 429)),
)]
pub(super) async fn search_public(
    State(api): State<Api>,
    Extension(caller): Extension<Caller>,
    query: Query,
) -> Answer<Found> {
    let most = query.count(
        "limit",
        api.settings.default_search_results,
        api.engine.settings().lists.most_search_results,
    )?;
    let Metered { answer, allowance } =
        api.engine.search(&caller, query.required("q")?, most).await?;
    let results = answer.iter().map(|check| SearchResult {
        ip: check.address,
        abuse_confidence_percentage: check.assessment.score,
        total_reports: check.summary.reports(),
        country_code: check.country,
    });
    Ok(Reply::new(Found { query: query.required("q")?, results: results.collect() })
        .leaving(allowance))
}

#[derive(Serialize, ToSchema)]
pub(super) struct Found {
    query: String,
    results: Vec<SearchResult>,
}

#[derive(Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
struct SearchResult {
    #[schema(value_type = String)]
    ip: Address,
    #[schema(maximum = 100)]
    abuse_confidence_percentage: u8,
    total_reports: u32,
    #[schema(value_type = Option<String>, required)]
    country_code: Option<Country>,
}
