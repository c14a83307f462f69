//! The HTTP API. Each dialect is a folder; its handlers read a request, call one use case of the
//! engine and shape the answer. They hold no rule and no SQL.

mod health;
mod input;
mod native;
mod origin;
mod reference;
mod settings;

use std::sync::Arc;

use axum::Router;
use repute_engine::Engine;

pub use origin::{Origin, RequestId};
pub use settings::Settings;

/// What every handler shares.
struct Context {
    engine: Arc<Engine>,
    settings: Settings,
}

type Api = Arc<Context>;

/// Every route. Each request must carry its [`Origin`] as an extension.
pub fn router(engine: Arc<Engine>, settings: Settings) -> Router {
    let api = Arc::new(Context { engine, settings });
    Router::new()
        .merge(health::routes())
        .merge(native::routes(&api))
        .merge(reference::routes())
        .fallback(native::not_found)
        .with_state(api)
}
