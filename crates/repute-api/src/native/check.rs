//! `GET /check` and `GET /check-public`.

use axum::Extension;
use axum::extract::State;
use repute_core::score::Constraint;
use repute_core::{Address, CategorySet, Country, Name, Network, Timestamp};
use repute_engine::{Caller, Check, Metered};
use serde::Serialize;
use utoipa::ToSchema;

use super::envelope::Envelope;
use super::reports::Report;
use super::{Answer, Reply};
use crate::Api;
use crate::input::Query;

const CHECKED: &str = "Address checked.";

/// Check an address without a key
///
/// Costs one public call, or one check with a key.
#[utoipa::path(
    get, path = "/check-public", tag = "Check", security((), ("key" = [])),
    params(
        ("ip" = String, Query, description = "An IPv4 or IPv6 address", example = "203.0.113.7"),
        ("verbose" = Option<bool>, Query, description = "Adds `confidenceBreakdown`"),
    ),
    responses((status = 200, description = "The address's score", body = Envelope<PublicCheck>), (status = 429)),
)]
pub(super) async fn check_public(
    State(api): State<Api>,
    Extension(caller): Extension<Caller>,
    query: Query,
) -> Answer<PublicCheck> {
    let (address, verbose) = (query.required("ip")?, query.flag("verbose")?);
    let Metered { mut answer, allowance } = api.engine.check(&caller, address).await?;
    Ok(Reply::new(PublicCheck::new(&mut answer, verbose)).saying(CHECKED).leaving(allowance))
}

/// Check an address
///
/// Costs one check.
#[utoipa::path(
    get, path = "/check", tag = "Check",
    params(
        ("ip" = String, Query, description = "An IPv4 or IPv6 address", example = "203.0.113.7"),
        ("verbose" = Option<bool>, Query, description = "Adds `confidenceBreakdown`"),
        ("include_reports" = Option<bool>, Query, description = "Adds the ten newest `reports`"),
    ),
    responses((status = 200, description = "All that is known of the address", body = Envelope<FullCheck>), (status = 429)),
)]
pub(super) async fn check(
    State(api): State<Api>,
    Extension(caller): Extension<Caller>,
    query: Query,
) -> Answer<FullCheck> {
    caller.member()?;
    let (address, verbose) = (query.required("ip")?, query.flag("verbose")?);
    // The database comes first, so that a check which it fails costs nothing.
    let mut reports = None;
    if query.flag("include_reports")? {
        let newest = Box::pin(api.engine.newest_reports_on(&caller, address)).await?;
        reports = Some(newest.into_iter().map(Report::from).collect());
    }
    let Metered { answer, allowance } = api.engine.check(&caller, address).await?;
    let check = FullCheck { reports, ..FullCheck::new(answer, verbose) };
    Ok(Reply::new(check).saying(CHECKED).leaving(allowance))
}

#[derive(Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub(super) struct PublicCheck {
    #[schema(value_type = String, example = "203.0.113.7")]
    ip: Address,
    /// The score. Firewalls usually block from 75.
    #[schema(maximum = 100, example = 77)]
    abuse_confidence_percentage: u8,
    total_reports: u32,
    #[schema(value_type = Option<String>, format = DateTime, required)]
    last_reported_at: Option<Timestamp>,
    #[schema(value_type = Vec<u16>, example = json!([18, 22]))]
    categories: CategorySet,
    #[schema(value_type = Option<String>, required, example = "NL")]
    country_code: Option<Country>,
    #[schema(required)]
    isp: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(nullable = false)]
    network: Option<ScoredNetwork>,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(nullable = false)]
    confidence_breakdown: Option<Breakdown>,
}

/// An IPv6 /64 with three or more reported hosts. Every address in it has at least its score.
#[derive(Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
struct ScoredNetwork {
    #[schema(value_type = String, example = "2001:db8:1:2::/64")]
    range: Network,
    reported_hosts: u32,
    #[schema(maximum = 100)]
    abuse_confidence_percentage: u8,
}

#[derive(Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub(super) struct FullCheck {
    #[serde(flatten)]
    public: PublicCheck,
    /// Whether the address is protected. It then scores 0 and is in no list.
    is_whitelisted: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(value_type = String, required = false, example = "Cloudflare")]
    whitelist_reason: Option<Name>,
    #[schema(required, example = 64500)]
    asn: Option<u32>,
    num_distinct_users: u32,
    /// Whether an imported list names it as a Tor exit. That is in no score.
    is_tor: bool,
    /// The imported sources that list the address.
    #[schema(value_type = Vec<String>)]
    listed_by: Vec<Name>,
    debug_info: DebugInfo,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(nullable = false)]
    reports: Option<Vec<Report>>,
}

/// The score is `min(maxConfidence, round(reportScore + diversityScore + honeypotBonus))`,
/// unless a source or its network lists the address higher.
#[derive(Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
struct Breakdown {
    report_score: f64,
    diversity_score: f64,
    honeypot_bonus: f64,
    /// The fade of the newest report, from 1 down to 0.
    recency_weight: f64,
    /// The weight of the most severe category, from 0.7 to 1.15.
    severity_weight: f64,
    max_confidence: u8,
    /// Every cap or override that took effect.
    #[schema(value_type = Vec<String>, example = json!(["single_witness"]))]
    constraint_reasons: Vec<Constraint>,
}

#[derive(Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
struct DebugInfo {
    report_count: u32,
    unique_reporters: u32,
    honeypot_reports_count: u32,
    /// The witnesses' faded volumes, summed and rounded up.
    effective_report_count: u32,
    /// The mean fade of all reports.
    time_dampening_factor: f64,
}

impl PublicCheck {
    fn new(check: &mut Check, verbose: bool) -> Self {
        let (assessment, evidence) = (&check.assessment, &check.evidence);
        Self {
            ip: check.address,
            abuse_confidence_percentage: assessment.score,
            total_reports: check.summary.reports(),
            last_reported_at: check.last_reported,
            categories: check.categories,
            country_code: check.country,
            isp: check.isp.take(),
            network: check.network.as_ref().map(|network| ScoredNetwork {
                range: network.range,
                reported_hosts: network.summary.hosts(),
                abuse_confidence_percentage: network.score,
            }),
            confidence_breakdown: verbose.then(|| Breakdown {
                report_score: shortened(assessment.report_score),
                diversity_score: shortened(assessment.diversity_score),
                honeypot_bonus: shortened(assessment.honeypot_bonus),
                recency_weight: shortened(evidence.recency_weight),
                severity_weight: shortened(evidence.severity_weight),
                max_confidence: assessment.max_confidence,
                constraint_reasons: assessment.constraints().collect(),
            }),
        }
    }
}

impl FullCheck {
    pub(super) fn new(mut check: Check, verbose: bool) -> Self {
        Self {
            public: PublicCheck::new(&mut check, verbose),
            is_whitelisted: check.protected_as.is_some(),
            whitelist_reason: check.protected_as,
            asn: check.asn,
            num_distinct_users: check.summary.witnesses(),
            is_tor: check.is_tor,
            listed_by: check.listed_by,
            debug_info: DebugInfo {
                report_count: check.summary.reports(),
                unique_reporters: check.summary.witnesses(),
                honeypot_reports_count: check.summary.sensor_reports(),
                effective_report_count: check.evidence.effective_reports,
                time_dampening_factor: shortened(check.evidence.time_dampening),
            },
            reports: None,
        }
    }
}

fn shortened(number: f64) -> f64 {
    (number * 10_000.0).round() / 10_000.0
}
