//! Three older paths, which redirect to `/blacklist`.

#![expect(deprecated, reason = "the attribute is what marks an operation in the OpenAPI document")]

use axum::http::StatusCode;
use axum::http::header::LOCATION;
use axum::response::{IntoResponse, Response};
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;

use crate::Api;
use crate::input::Query;
use crate::native::BASE;

pub(in crate::native) fn endpoints() -> OpenApiRouter<Api> {
    OpenApiRouter::new()
        .routes(routes!(blacklist_detailed))
        .routes(routes!(blacklist_combined))
        .routes(routes!(blacklist_export))
}

/// Moved to /blacklist
#[deprecated]
#[utoipa::path(get, path = "/blacklist-detailed", tag = "Blacklist", security((), ("key" = [])), responses((status = 301, description = "Moved")))]
async fn blacklist_detailed(query: Query) -> Response {
    moved(&query, None)
}

/// Moved to /blacklist?source=all
#[deprecated]
#[utoipa::path(get, path = "/blacklist-combined", tag = "Blacklist", security((), ("key" = [])), responses((status = 301, description = "Moved")))]
async fn blacklist_combined(query: Query) -> Response {
    moved(&query, Some(("source", "all")))
}

/// Moved to /blacklist?format=txt
#[deprecated]
#[utoipa::path(get, path = "/blacklist-export/git", tag = "Blacklist", security((), ("key" = [])), responses((status = 301, description = "Moved")))]
async fn blacklist_export(query: Query) -> Response {
    moved(&query, Some(("format", "txt")))
}

/// Keeps the caller's query, and adds the parameter that the old path implied unless the caller set it.
fn moved(query: &Query, implied: Option<(&'static str, &str)>) -> Response {
    let implied = implied
        .filter(|(name, _)| query.text(name) == Ok(None))
        .map(|(name, value)| format!("{name}={value}"));
    let parts = Vec::from_iter(
        implied.as_deref().into_iter().chain(query.0.query()).filter(|part| !part.is_empty()),
    );
    let mark = if parts.is_empty() { "" } else { "?" };
    (
        StatusCode::MOVED_PERMANENTLY,
        [(LOCATION, format!("{BASE}/blacklist{mark}{}", parts.join("&")))],
    )
        .into_response()
}
