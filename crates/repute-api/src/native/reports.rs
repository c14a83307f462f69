//! `GET /reports/{ip}`.

use axum::Extension;
use axum::extract::rejection::PathRejection;
use axum::extract::{Path, State};
use repute_core::account::{Feature, Standing};
use repute_core::{Address, CategorySet, Country, ReportId, Timestamp};
use repute_engine::{Caller, ReportPage, ShownReport};
use serde::Serialize;
use utoipa::ToSchema;

use super::envelope::Envelope;
use super::{Answer, Reply};
use crate::Api;
use crate::input::{BadInput, Query};

/// List the reports on an address
///
/// Newest first. Needs Professional or higher, and costs nothing.
#[utoipa::path(
    get, path = "/reports/{ip}", tag = "Report",
    params(
        ("ip" = String, Path, description = "An IPv4 or IPv6 address", example = "203.0.113.7"),
        ("page" = Option<u32>, Query, description = "From 1", minimum = 1),
        ("per_page" = Option<usize>, Query, description = "25 by default, and never more than 100", minimum = 1),
    ),
    responses((status = 200, description = "One page of reports", body = Envelope<Reports>), (status = 403), (status = 404)),
)]
pub(super) async fn reports(
    State(api): State<Api>,
    Extension(caller): Extension<Caller>,
    ip: Result<Path<String>, PathRejection>,
    query: Query,
) -> Answer<Reports> {
    caller.member_with(Feature::ReportDetails)?;
    let Path(ip) = ip.map_err(|_| BadInput::invalid("ip", "it is not text"))?;
    let ip = ip.parse().map_err(|cause| BadInput::invalid("ip", cause))?;
    let page = query.number("page", 1..=u32::MAX)?.unwrap_or(1);
    let per_page =
        query.count("per_page", api.settings.default_per_page, api.settings.most_per_page)?;

    let skip = (page as usize - 1).saturating_mul(per_page);
    let ReportPage { reports, total } = api.engine.reports_on(&caller, ip, skip, per_page).await?;
    let pagination =
        Pagination { page, per_page, total, total_pages: total.div_ceil(per_page.max(1)) };
    Ok(Reply::new(Reports {
        ip,
        reports: reports.into_iter().map(Report::from).collect(),
        pagination,
    })
    .saying("Reports on the address."))
}

#[derive(Serialize, ToSchema)]
pub(super) struct Reports {
    #[schema(value_type = String)]
    ip: Address,
    reports: Vec<Report>,
    pagination: Pagination,
}

#[derive(Serialize, ToSchema)]
struct Pagination {
    page: u32,
    per_page: usize,
    total: usize,
    total_pages: usize,
}

#[derive(Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub(super) struct Report {
    #[schema(value_type = i64)]
    id: ReportId,
    #[schema(value_type = String, format = DateTime)]
    reported_at: Timestamp,
    #[schema(value_type = Vec<u16>)]
    categories: CategorySet,
    /// Null unless you are its author or the operator, or the operator shares comments.
    #[schema(required)]
    comment: Option<String>,
    reporter: Reporter,
}

#[derive(Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
struct Reporter {
    /// A pseudonym, the same on all of an account's reports.
    id: u32,
    #[schema(value_type = Option<String>, required)]
    country_code: Option<Country>,
    /// `new`, `established` or `sensor`.
    #[schema(value_type = String)]
    standing: Standing,
}

impl From<ShownReport> for Report {
    fn from(report: ShownReport) -> Self {
        Self {
            id: report.id,
            reported_at: report.reported_at,
            categories: report.categories,
            comment: report.comment,
            reporter: Reporter {
                id: report.pseudonym,
                country_code: report.reporter_country,
                standing: report.standing,
            },
        }
    }
}
