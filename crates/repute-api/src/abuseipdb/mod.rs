//! AbuseIPDB's API v2, under `/abuseipdb/api/v2`, so that its clients need only another base URL.

mod blacklist;
mod check;
mod check_block;
mod failure;
mod report;
mod reports;

use axum::Router;
use axum::extract::Request;
use axum::http::{HeaderName, StatusCode, Uri};
use axum::response::{IntoResponse, Response};
use axum::routing::{delete, get, post};
use repute_core::quota::Limit;
use repute_core::{Origin, Period, Timestamp};
use repute_engine::{Caller, Meter};
use serde::{Serialize, Serializer};

pub(crate) use self::failure::reword;
use crate::Api;
use crate::input::{BadInput, Query, presented_key};
use crate::native::Failure;
use crate::output::{json, write_rate_headers};

const BASE: &str = "/abuseipdb/api/v2";
const KEY: HeaderName = HeaderName::from_static("key");

/// What a handler returns. The refusals are the native ones, which `failure` words anew.
type Answer = Result<Response, Failure>;

pub(crate) struct AbuseIpDb {
    api: Api,
    router: Router,
}

impl AbuseIpDb {
    pub(crate) fn new(api: &Api) -> Self {
        let endpoints = Router::new()
            .route("/check", get(check::check))
            .route("/check-block", get(check_block::check_block))
            .route("/reports", get(reports::reports))
            .route("/blacklist", get(blacklist::blacklist))
            .route("/report", post(report::report))
            .route("/bulk-report", post(report::bulk_report))
            .route("/clear-address", delete(report::clear_address))
            .method_not_allowed_fallback(async || Failure::MethodNotAllowed);
        let router = Router::new().nest(BASE, endpoints).fallback(async || Failure::NotFound);
        Self { api: api.clone(), router: router.with_state(api.clone()) }
    }

    pub(crate) fn claims(uri: &Uri) -> bool {
        uri.path().split('/').nth(1) == Some("abuseipdb")
    }

    pub(crate) async fn answer(&self, origin: Origin, mut request: Request) -> Response {
        let (engine, query) = (&self.api.engine, Query(request.uri().clone()));
        let key = presented_key(request.headers(), KEY, &query).map(|key| key.map(String::from));
        let caller = match self.identify(origin, key).await {
            Ok(caller) => caller,
            Err(refusal) => return reword(refusal.into_response(), origin, engine.now()),
        };
        request.extensions_mut().insert(caller.clone());
        let response = crate::route(&self.router, request).await;
        let mut response = reword(response, origin, engine.now());

        let meter = match query.0.path().strip_prefix(BASE) {
            Some("/report" | "/bulk-report") => Meter::Reports,
            _ => Meter::Checks,
        };
        // These clients read the headers as numbers, and there is none for "unlimited".
        let allowance = engine.allowance(&caller, meter);
        if allowance.limit != Limit::Unlimited {
            write_rate_headers(response.headers_mut(), allowance);
        }
        response
    }

    async fn identify(
        &self,
        origin: Origin,
        key: Result<Option<String>, BadInput>,
    ) -> Result<Caller, Failure> {
        let caller = self.api.engine.identify(origin.address, key?.as_deref()).await?;
        caller.member()?;
        Ok(caller)
    }
}

fn reply(data: impl Serialize) -> Answer {
    #[derive(Serialize)]
    struct Envelope<T> {
        data: T,
    }
    Ok(json(StatusCode::OK, &Envelope { data }))
}

/// How far back a caller looks.
struct Window {
    days: u32,
    start: Timestamp,
}

impl Window {
    fn read(query: &Query, now: Timestamp) -> Result<Self, BadInput> {
        let days = query.number("maxAgeInDays", 1..=365)?.unwrap_or(30);
        Ok(Self { days, start: now.minus(Period::days(days)) })
    }
}

/// Written with `+00:00`, which is all that some clients read.
struct Time(Timestamp);

impl Serialize for Time {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(&self.0.with_offset())
    }
}
