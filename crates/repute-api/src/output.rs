//! The parts of an answer that dialects share.

use axum::body::Body;
use axum::http::header::{
    ACCESS_CONTROL_ALLOW_HEADERS, ACCESS_CONTROL_ALLOW_METHODS, ACCESS_CONTROL_ALLOW_ORIGIN,
    ACCESS_CONTROL_EXPOSE_HEADERS, ACCESS_CONTROL_MAX_AGE, CONTENT_TYPE,
};
use axum::http::{HeaderMap, HeaderName, HeaderValue, StatusCode};
use axum::response::{IntoResponse, Response};
use repute_core::quota::{Allowance, Limit};
use serde::Serialize;

pub(crate) const JSON: HeaderValue = HeaderValue::from_static("application/json");

pub(crate) const RATE_LIMIT: HeaderName = HeaderName::from_static("x-ratelimit-limit");
const RATE_REMAINING: HeaderName = HeaderName::from_static("x-ratelimit-remaining");
const RATE_RESET: HeaderName = HeaderName::from_static("x-ratelimit-reset");

pub(crate) fn json(status: StatusCode, body: &impl Serialize) -> Response {
    let mut bytes = Vec::with_capacity(1_024);
    if serde_json::to_writer(&mut bytes, body).is_err() {
        return StatusCode::INTERNAL_SERVER_ERROR.into_response();
    }
    let mut response = (status, Body::from(bytes)).into_response();
    // Room for the rate headers and the request's id.
    response.headers_mut().reserve(8);
    response.headers_mut().insert(CONTENT_TYPE, JSON);
    response
}

pub(crate) fn write_rate_headers(headers: &mut HeaderMap, allowance: Allowance) {
    let value = |limit| match limit {
        Limit::Of(count) => HeaderValue::from(count),
        Limit::Unlimited => HeaderValue::from_static("unlimited"),
    };
    headers.insert(RATE_LIMIT, value(allowance.limit));
    headers.insert(RATE_REMAINING, value(allowance.remaining()));
    headers.insert(RATE_RESET, allowance.resets_at.unix().into());
}

/// Lets any web page read the answer.
pub(crate) fn allow_any_origin(headers: &mut HeaderMap) {
    const EXPOSED: &str =
        "X-RateLimit-Limit, X-RateLimit-Remaining, X-RateLimit-Reset, Retry-After";
    headers.insert(ACCESS_CONTROL_ALLOW_ORIGIN, HeaderValue::from_static("*"));
    headers.insert(ACCESS_CONTROL_EXPOSE_HEADERS, HeaderValue::from_static(EXPOSED));
}

/// The answer to a browser that asks whether a page may call with `method`.
pub(crate) fn preflight(method: &'static str) -> Response {
    let allowed = [
        (ACCESS_CONTROL_ALLOW_METHODS, method),
        (ACCESS_CONTROL_ALLOW_HEADERS, "X-Key, Content-Type"),
        (ACCESS_CONTROL_MAX_AGE, "86400"),
    ];
    (StatusCode::NO_CONTENT, allowed).into_response()
}
