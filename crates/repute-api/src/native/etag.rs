//! Conditional requests for lists. A tag depends on content alone, so all nodes agree on it.

use axum::http::header::{CACHE_CONTROL, CONTENT_TYPE, ETAG, IF_NONE_MATCH};
use axum::http::{HeaderMap, HeaderName, StatusCode};
use axum::response::{IntoResponse, Response};
use serde::Serialize;
use xxhash_rust::xxh3::xxh3_128;

use crate::output::JSON;

pub(super) fn headers(digest: u128) -> [(HeaderName, String); 2] {
    [(ETAG, format!("W/\"{digest:032x}\"")), (CACHE_CONTROL, "private, no-cache".into())]
}

/// Looks for the digest anywhere in the header. Compressing proxies weaken tags or add `-gzip`
/// to them, and scripts lose the quotes.
pub(super) fn has_already(headers: &HeaderMap, digest: u128) -> bool {
    let digest = format!("{digest:032x}");
    let mut tags = headers.get_all(IF_NONE_MATCH).iter().filter_map(|value| value.to_str().ok());
    tags.any(|tags| tags == "*" || tags.contains(&digest))
}

/// The body as JSON, or 304 if the request's headers show that the caller has it.
pub(super) fn json_if_changed(request: &HeaderMap, body: &impl Serialize) -> Response {
    let Ok(bytes) = serde_json::to_vec(body) else {
        return StatusCode::INTERNAL_SERVER_ERROR.into_response();
    };
    let digest = xxh3_128(&bytes);
    if has_already(request, digest) {
        return (StatusCode::NOT_MODIFIED, headers(digest)).into_response();
    }
    (headers(digest), [(CONTENT_TYPE, JSON)], bytes).into_response()
}
