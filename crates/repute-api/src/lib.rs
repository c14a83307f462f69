//! The HTTP API. Each dialect is a folder; its handlers read a request, call one use case of the
//! engine and shape the answer. They hold no rule and no SQL.

mod abuseipdb;
mod crowdsec;
mod health;
mod input;
mod native;
mod output;
mod reference;
mod settings;
mod streamed;
mod tools;

use std::sync::Arc;

use axum::extract::{Request, State};
use axum::http::Uri;
use axum::response::{IntoResponse, Response};
use axum::{Extension, Router};
use repute_core::{Origin, RequestId};
use repute_engine::{Diagnostics, Engine, Error};
use tower::ServiceExt;

use self::abuseipdb::AbuseIpDb;
use self::native::{Failure, Native};
pub use self::settings::Settings;
use self::tools::Tools;

/// What every handler shares.
struct Context {
    engine: Arc<Engine>,
    settings: Settings,
}

type Api = Arc<Context>;

/// Every route, sorted into its dialect by the start of its path.
pub struct Routes {
    api: Api,
    native: Native,
    tools: Tools,
    abuseipdb: AbuseIpDb,
    others: Router,
}

impl Routes {
    pub fn new(engine: Arc<Engine>, diagnostics: Arc<Diagnostics>, settings: Settings) -> Self {
        let api = Arc::new(Context { engine, settings });
        let tools = Tools::new(&api, diagnostics);
        let others = health::routes()
            .merge(reference::routes(native::BASE, &tools.base, api.engine.is_demo()))
            .fallback(|api, origin| refuse(api, origin, Failure::NotFound))
            .method_not_allowed_fallback(|api, origin| {
                refuse(api, origin, Failure::MethodNotAllowed)
            });
        Self {
            native: Native::new(&api),
            tools,
            abuseipdb: AbuseIpDb::new(&api),
            others: others.with_state(api.clone()),
            api,
        }
    }

    /// Whether a program is asking. A wrong version or namespace is, too, and is refused in JSON.
    pub fn claims(uri: &Uri) -> bool {
        let (path, top) = (uri.path(), uri.path().split('/').nth(1).unwrap_or_default());
        matches!(top, "api" | "crowdsec" | "healthz" | "readyz")
            || top.eq_ignore_ascii_case("wp-json")
            || AbuseIpDb::claims(uri)
            || path.starts_with("/docs/api")
    }

    pub async fn answer(&self, origin: Origin, mut request: Request) -> Response {
        if Native::endpoint(request.uri()).is_some() {
            return self.native.answer(origin, request).await;
        }
        if crowdsec::endpoint(request.uri()).is_some() {
            return Box::pin(crowdsec::answer(&self.api, origin, request)).await;
        }
        if let Some(endpoint) = self.tools.endpoint(request.uri()) {
            return Box::pin(self.tools.answer(origin, &endpoint, request)).await;
        }
        if AbuseIpDb::claims(request.uri()) {
            return Box::pin(self.abuseipdb.answer(origin, request)).await;
        }
        request.extensions_mut().insert(origin);
        route(&self.others, request).await
    }

    /// Refuses a request for which there is no room, in the form of its dialect.
    pub fn turn_away(&self, origin: Origin, uri: &Uri) -> Response {
        let (failure, now) = (Failure::Refused(Error::Overloaded), self.api.engine.now());
        let mut response = if self.tools.endpoint(uri).is_some() {
            tools::Failure::Refused(Error::Overloaded).render(origin.request_id, now)
        } else if AbuseIpDb::claims(uri) {
            abuseipdb::reword(failure.into_response(), origin, now)
        } else {
            failure.render(origin.request_id, now)
        };
        output::allow_any_origin(response.headers_mut());
        response
    }
}

async fn route(router: &Router, request: Request) -> Response {
    let Ok(response) = router.clone().oneshot(request).await;
    response
}

/// Outside every dialect, refusals take the native one's form.
async fn refuse(
    State(api): State<Api>,
    Extension(origin): Extension<Origin>,
    failure: Failure,
) -> Response {
    failure.render(origin.request_id, api.engine.now())
}
