//! What every request of this dialect passes: its key on the way in, and on the way out the
//! rendering of failures, the rate headers and those for cross-origin reads.

use axum::extract::Request;
use axum::http::header::ALLOW;
use axum::http::{HeaderMap, HeaderName, Method};
use axum::response::{IntoResponse, Response};
use repute_engine::{Caller, Meter};

use super::{Failure, Native};
use crate::input::{Query, presented_key};
use crate::output::{RATE_LIMIT, allow_any_origin, preflight, write_rate_headers};
use crate::{Api, Origin};

const KEY: HeaderName = HeaderName::from_static("x-key");
const SITE: HeaderName = HeaderName::from_static("x-rip-site");

impl Native {
    pub(crate) async fn answer(&self, origin: Origin, request: Request) -> Response {
        let (api, query) = (&self.api, Query(request.uri().clone()));
        let endpoint = Self::endpoint(&query.0).unwrap_or_default();
        let is_public = is_public(endpoint);
        let (caller, mut response) = match identify(api, origin, request.headers(), &query).await {
            Ok(caller) if is_public && request.method() == Method::OPTIONS => {
                (caller, preflight("GET"))
            }
            Ok(caller) => (caller.clone(), self.dispatch(caller, request).await),
            Err(failure) => (Caller::anonymous(origin.address), failure.into_response()),
        };

        if let Some(failure) = response.extensions_mut().remove::<Failure>() {
            let allowed_methods = response.headers_mut().remove(ALLOW);
            response = failure.render(origin.request_id, api.engine.now());
            response.headers_mut().extend(allowed_methods.map(|methods| (ALLOW, methods)));
        }
        if !response.headers().contains_key(RATE_LIMIT) {
            // A client in the field stops reporting if these paths show it another counter.
            let meter = match endpoint {
                "/report" | "/bulk-report" | "/whitelist" => Meter::Reports,
                _ => Meter::Checks,
            };
            write_rate_headers(response.headers_mut(), api.engine.allowance(&caller, meter));
        }
        if is_public {
            allow_any_origin(response.headers_mut());
        }
        response
    }
}

async fn identify(
    api: &Api,
    origin: Origin,
    headers: &HeaderMap,
    query: &Query,
) -> Result<Caller, Failure> {
    let key = presented_key(headers, KEY, query)?;
    let caller = api.engine.identify(origin.address, key.as_deref()).await?;
    Ok(
        match headers.get(SITE).and_then(|site| str::from_utf8(site.as_bytes()).ok()?.parse().ok())
        {
            Some(site) => api.engine.note_site(caller, &site).await,
            None => caller,
        },
    )
}

/// Whether the endpoint needs no key, so that any web page may read it.
fn is_public(endpoint: &str) -> bool {
    matches!(
        endpoint,
        "/check-public"
            | "/stats-public"
            | "/search-public"
            | "/categories"
            | "/attack-map-data"
            | "/statistics"
            | "/openapi.json"
    )
}
