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
/// One that is behind leaves it, since it may still take a revoked key.
async fn readiness(State(api): State<Api>) -> (StatusCode, String) {
    match api.engine.health() {
        Health::Loading => (StatusCode::SERVICE_UNAVAILABLE, "loading\n".into()),
        Health::Ready => (StatusCode::OK, "ready\n".into()),
        Health::Degraded => (StatusCode::OK, "degraded: the database is unavailable\n".into()),
        Health::Behind(lag) => {
            (StatusCode::SERVICE_UNAVAILABLE, format!("behind: {lag} after the database\n"))
        }
    }
}
