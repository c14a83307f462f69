//! `GET /verify-key`.
//!
//! The answer says everything twice. A client in the field reads the second set of names, and
//! stops reporting if they are absent.

use axum::Extension;
use axum::extract::State;
use repute_core::account::{Feature, Role};
use repute_core::quota::Limit;
use repute_core::{Name, Timestamp};
use repute_engine::Caller;
use serde::Serialize;
use utoipa::ToSchema;

use super::envelope::Envelope;
use super::{Answer, Reply};
use crate::Api;

/// Describe a key
///
/// Its role, what it may do, and what its account has used today. Costs nothing. A key that is
/// not valid gets 401, never `valid: false`.
#[utoipa::path(
    get, path = "/verify-key", tag = "Account",
    responses((status = 200, description = "The key is valid", body = Envelope<KeyDetails>)),
)]
pub(super) async fn verify_key(
    State(api): State<Api>,
    Extension(caller): Extension<Caller>,
) -> Answer<KeyDetails> {
    let member = caller.member()?;
    let role = member.account.terms.role;
    let role_name = api.settings.role_name(role);
    let site_limit = api.engine.settings().sites.of(&member.account.terms);
    let [checks, reports] = api.engine.allowances(&caller).await;

    let details = KeyDetails {
        valid: true,
        role: role_name.clone(),
        permissions: Permissions {
            check: true,
            report: true,
            blacklist: role.has(Feature::Blacklist),
            bulk_check: role.has(Feature::BulkCheck),
            bulk_report: role.has(Feature::BulkReport),
            reports_detail: role.has(Feature::ReportDetails),
            trends: role.has(Feature::Trends),
        },
        rate_limits: RateLimits {
            checks_per_day: number(checks.limit),
            reports_per_day: number(reports.limit),
        },
        usage: Usage { checks_today: checks.used, reports_today: reports.used },
        key_name: member.key.as_ref().map(|key| key.name.clone()).unwrap_or_default(),
        user_role: role_name,
        is_honeypot_key: role == Role::Honeypot,
        limits: Limits {
            daily_api_limit: number(checks.limit),
            remaining_api_calls: number(checks.remaining()),
            daily_report_limit: number(reports.limit),
            remaining_reports: number(reports.remaining()),
            daily_report_usage: reports.used,
            reset_time: checks.resets_at,
        },
        domains: Domains {
            used: member.sites.len(),
            limit: number(site_limit),
            status: if site_limit.admits(member.sites.len() as u64, 0) {
                "ok"
            } else {
                "over_limit"
            },
        },
        features: Features {
            can_check: true,
            can_report: true,
            can_bulk_check: role.has(Feature::BulkCheck),
            has_white_label: role.has(Feature::WhiteLabel),
        },
    };
    Ok(Reply::new(details).saying("The key is valid.").leaving(checks))
}

pub(super) fn number(limit: Limit) -> i64 {
    match limit {
        Limit::Of(count) => count.try_into().unwrap_or(i64::MAX),
        Limit::Unlimited => -1,
    }
}

#[derive(Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub(super) struct KeyDetails {
    valid: bool,
    #[schema(example = "service_professional")]
    role: String,
    permissions: Permissions,
    rate_limits: RateLimits,
    usage: Usage,
    #[schema(value_type = String)]
    key_name: Name,
    /// The same as `role`.
    user_role: String,
    is_honeypot_key: bool,
    limits: Limits,
    features: Features,
    domains: Domains,
}

/// The account's sites, learnt from the header `X-Rip-Site` and from relay calls.
#[derive(Serialize, ToSchema)]
struct Domains {
    used: usize,
    /// -1 means unlimited.
    limit: i64,
    /// `ok` or `over_limit`.
    status: &'static str,
}

#[derive(Serialize, ToSchema)]
struct Permissions {
    check: bool,
    report: bool,
    blacklist: bool,
    bulk_check: bool,
    bulk_report: bool,
    reports_detail: bool,
    trends: bool,
}

/// -1 means unlimited.
#[derive(Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
struct RateLimits {
    checks_per_day: i64,
    reports_per_day: i64,
}

#[derive(Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
struct Usage {
    checks_today: u64,
    reports_today: u64,
}

/// -1 means unlimited.
#[derive(Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
struct Limits {
    daily_api_limit: i64,
    remaining_api_calls: i64,
    daily_report_limit: i64,
    remaining_reports: i64,
    daily_report_usage: u64,
    #[schema(value_type = String, format = DateTime)]
    reset_time: Timestamp,
}

#[derive(Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
struct Features {
    can_check: bool,
    can_report: bool,
    can_bulk_check: bool,
    has_white_label: bool,
}
