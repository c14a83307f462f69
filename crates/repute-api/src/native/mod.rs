//! Repute's own API, under `/api/v2`.

mod blacklist;
mod categories;
mod check;
mod envelope;
mod failure;
mod gate;
mod relay;
mod report;
mod verify_key;

use axum::extract::State;
use axum::response::Response;
use axum::routing::any;
use axum::{Extension, Router, middleware};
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
    OpenApiRouter::new()
        .routes(routes!(check::check_public))
        .routes(routes!(check::check))
        .routes(routes!(report::report))
        .routes(routes!(verify_key::verify_key))
        .routes(routes!(categories::categories))
        .routes(routes!(blacklist::blacklist))
}

pub(crate) fn routes(api: &Api) -> Router<Api> {
    let gate = middleware::from_fn_with_state(api.clone(), gate::gate);
    let endpoints = Router::from(endpoints())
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
