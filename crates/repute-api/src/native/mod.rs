//! Repute's own API, under `/api/v2`.

mod attack_map;
mod blacklist;
mod bulk_check;
mod bulk_report;
mod categories;
mod check;
mod cors;
mod envelope;
mod failure;
mod gate;
mod openapi;
mod relay;
mod report;
mod reports;
mod search;
mod statistics;
mod trends;
mod verify_key;

use axum::extract::State;
use axum::http::header::CONTENT_TYPE;
use axum::response::Response;
use axum::routing::{any, get};
use axum::{Extension, Router, middleware};
use bytes::Bytes;
use utoipa::OpenApi;
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;

use self::envelope::Reply;
use self::failure::Failure;
use crate::{Api, Origin};

const BASE: &str = "/api/v2";

/// What a handler returns.
type Answer<T> = Result<Reply<T>, Failure>;

/// One registration gives both the route and its entry in the OpenAPI document.
fn endpoints() -> OpenApiRouter<Api> {
    OpenApiRouter::with_openapi(openapi::Frame::openapi())
        .routes(routes!(check::check_public))
        .routes(routes!(check::check))
        .routes(routes!(bulk_check::bulk_check))
        .routes(routes!(search::search_public))
        .routes(routes!(report::report))
        .routes(routes!(bulk_report::bulk_report))
        .routes(routes!(reports::reports))
        .routes(routes!(categories::categories))
        .routes(routes!(blacklist::blacklist))
        .routes(routes!(blacklist::about::blacklist_categories))
        .routes(routes!(blacklist::about::blacklist_stats))
        .routes(routes!(statistics::stats_public))
        .routes(routes!(statistics::statistics))
        .routes(routes!(attack_map::attack_map_data))
        .routes(routes!(trends::trends))
        .routes(routes!(verify_key::verify_key))
        .merge(blacklist::deprecated::endpoints())
}

pub(crate) fn routes(api: &Api) -> Router<Api> {
    let gate = middleware::from_fn_with_state(api.clone(), gate::gate);
    let (endpoints, document) = endpoints().split_for_parts();
    let document = Bytes::from(openapi::complete(document).to_json().unwrap_or_default());
    let endpoints = endpoints
        .route("/openapi.json", get(async move || ([(CONTENT_TYPE, envelope::JSON)], document)))
        .merge(relay::routes())
        .method_not_allowed_fallback(async || Failure::MethodNotAllowed)
        .fallback(async || Failure::NotFound)
        .layer(gate.clone());
    // Nesting leaves out the base with a final slash.
    let base = any(async || Failure::NotFound).layer(gate);
    Router::new().nest(BASE, endpoints).route(&format!("{BASE}/"), base)
}

/// The answer for a path outside every dialect.
pub(crate) async fn not_found(
    State(api): State<Api>,
    Extension(origin): Extension<Origin>,
) -> Response {
    Failure::NotFound.render(origin.request_id, api.engine.now())
}
