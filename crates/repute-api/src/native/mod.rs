//! Repute's own API, under `/api/v2`.

mod allowlist;
mod attack_map;
mod bans;
mod blacklist;
mod bulk_check;
mod bulk_report;
mod categories;
mod check;
mod envelope;
mod etag;
mod failure;
mod gate;
mod group_list;
mod openapi;
mod policy;
mod relay;
mod report;
mod reports;
mod search;
mod statistics;
mod tor_exits;
mod trends;
mod verify_key;
mod watches;
mod whitelist;
mod withdraw;

use axum::extract::{Request, State};
use axum::http::header::CONTENT_TYPE;
use axum::http::{Method, Uri};
use axum::response::{IntoResponse, Response};
use axum::routing::get;
use axum::{Extension, Router};
use bytes::Bytes;
use repute_engine::Caller;
use utoipa::OpenApi;
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;

use self::envelope::Reply;
pub(crate) use self::failure::Failure;
use crate::Api;
use crate::input::Query;
use crate::output::JSON;

pub(crate) const BASE: &str = "/api/v2";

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
        .routes(routes!(withdraw::withdraw))
        .routes(routes!(whitelist::whitelist))
        .routes(routes!(reports::reports))
        .routes(routes!(categories::categories))
        .routes(routes!(blacklist::blacklist))
        .routes(routes!(blacklist::about::blacklist_categories))
        .routes(routes!(blacklist::about::blacklist_stats))
        .routes(routes!(group_list::group_list))
        .routes(routes!(tor_exits::tor_exits))
        .routes(routes!(bans::bans))
        .routes(routes!(bans::ban_changes))
        .routes(routes!(policy::policy, policy::change_policy))
        .routes(routes!(allowlist::allowlist, allowlist::allow))
        .routes(routes!(allowlist::disallow))
        .routes(routes!(watches::watches, watches::watch))
        .routes(routes!(watches::unwatch))
        .routes(routes!(statistics::stats_public))
        .routes(routes!(statistics::statistics))
        .routes(routes!(attack_map::attack_map_data))
        .routes(routes!(trends::trends))
        .routes(routes!(verify_key::verify_key))
        .routes(routes!(relay::quota::relay_quota))
        .routes(routes!(relay::mail::relay_mail))
        .routes(routes!(relay::sms::relay_sms))
        .merge(blacklist::deprecated::endpoints())
}

pub(crate) struct Native {
    api: Api,
    router: Router,
}

impl Native {
    pub(crate) fn new(api: &Api) -> Self {
        let (endpoints, document) = endpoints().split_for_parts();
        let document = Bytes::from(openapi::complete(document).to_json().unwrap_or_default());
        let endpoints = endpoints
            .route("/openapi.json", get(async move || ([(CONTENT_TYPE, JSON)], document)))
            .method_not_allowed_fallback(async || Failure::MethodNotAllowed);
        let router = Router::new().nest(BASE, endpoints).fallback(async || Failure::NotFound);
        Self { api: api.clone(), router: router.with_state(api.clone()) }
    }

    /// The path after the base, if the request is this dialect's.
    pub(crate) fn endpoint(uri: &Uri) -> Option<&str> {
        uri.path().strip_prefix(BASE).filter(|rest| rest.is_empty() || rest.starts_with('/'))
    }

    async fn dispatch(&self, caller: Caller, mut request: Request) -> Response {
        // Nearly all traffic is checks, and the router would add a fifth to their cost.
        if request.method() == Method::GET && Self::endpoint(request.uri()) == Some("/check") {
            let (api, query) = (State(self.api.clone()), Query(request.uri().clone()));
            return check::check(api, Extension(caller), query).await.into_response();
        }
        request.extensions_mut().insert(caller);
        Box::pin(crate::route(&self.router, request)).await
    }
}
