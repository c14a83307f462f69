//! The two probes for supervisors and load balancers.

use axum::Router;
use axum::extract::State;
use axum::http::StatusCode;
use axum::routing::get;
use repute_engine::Health;

use crate::Api;

pub(crate) fn routes() -> Router<Api> {
    Router::new().route("/healthz", get(async || "alive\n")).route("/readyz", get(readiness))
}

/// A degraded node stays in rotation: all nodes lose the database together, and checks still work.
async fn readiness(State(api): State<Api>) -> (StatusCode, &'static str) {
    match api.engine.health() {
        Health::Loading => (StatusCode::SERVICE_UNAVAILABLE, "loading\n"),
        Health::Ready => (StatusCode::OK, "ready\n"),
        Health::Degraded => (StatusCode::OK, "degraded: the database is unavailable\n"),
    }
}
