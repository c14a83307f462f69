//! `GET /categories`.

use axum::Extension;
use axum::extract::State;
use repute_core::CATEGORIES;
use repute_engine::Caller;
use serde::Serialize;
use utoipa::ToSchema;

use super::envelope::Envelope;
use super::{Answer, Reply};
use crate::Api;

/// List the threat categories
///
/// Costs one public call, or nothing with a key.
#[utoipa::path(
    get, path = "/categories", tag = "Report", security((), ("key" = [])),
    responses((status = 200, description = "All categories", body = Envelope<Vec<ThreatCategory>>), (status = 429)),
)]
pub(super) async fn categories(
    State(api): State<Api>,
    Extension(caller): Extension<Caller>,
) -> Answer<Vec<ThreatCategory>> {
    let allowance = api.engine.charge_if_anonymous(&caller)?;
    let categories = CATEGORIES.iter().map(|category| ThreatCategory {
        id: category.id,
        name: category.name,
        description: category.description,
        severity_level: category.severity,
    });
    Ok(Reply::new(categories.collect()).saying("Threat categories.").leaving(allowance))
}

#[derive(Serialize, ToSchema)]
pub(super) struct ThreatCategory {
    id: u8,
    name: &'static str,
    description: &'static str,
    /// From 1 (low) to 10 (critical).
    severity_level: u8,
}
