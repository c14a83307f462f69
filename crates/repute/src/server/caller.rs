//! `/proxyz`: who the server takes its caller to be. `repute doctor` checks a proxy by it.

use axum::http::header::{CACHE_CONTROL, CONTENT_TYPE};
use axum::http::{HeaderMap, HeaderName};
use axum::response::{IntoResponse, Response};
use repute_core::proxies::client_address;
use repute_core::{Address, Network};
use serde::{Deserialize, Serialize};

pub(crate) const PATH: &str = "/proxyz";
const FORWARDED_FOR: HeaderName = HeaderName::from_static("x-forwarded-for");

#[derive(Serialize, Deserialize)]
pub(crate) struct Caller {
    pub(crate) address: Address,
    pub(crate) forwarding: Forwarding,
    pub(crate) version: String,
}

repute_core::words! {
    /// What became of `X-Forwarded-For`.
    pub(crate) enum Forwarding {
        Absent = "absent",
        Believed = "believed",
        Ignored = "ignored",
    }
}

/// The hops of `X-Forwarded-For`, from left to right.
pub(super) fn hops(headers: &HeaderMap) -> impl DoubleEndedIterator<Item = &str> {
    let lines = headers.get_all(FORWARDED_FOR).iter();
    let hops = lines.flat_map(|line| line.as_bytes().split(|byte| *byte == b','));
    hops.map(|hop| str::from_utf8(hop).unwrap_or_default())
}

pub(super) fn describe(peer: Address, headers: &HeaderMap, trusted: &[Network]) -> Response {
    let mut unread = hops(headers).peekable();
    let is_absent = unread.peek().is_none();
    let address = client_address(peer, &mut unread, trusted);
    let forwarding = match unread.next() {
        Some(_) => Forwarding::Ignored,
        None if is_absent => Forwarding::Absent,
        None => Forwarding::Believed,
    };
    let caller = Caller { address, forwarding, version: env!("CARGO_PKG_VERSION").into() };
    let headers = [(CONTENT_TYPE, "application/json"), (CACHE_CONTROL, "no-store")];
    (headers, serde_json::to_string(&caller).unwrap_or_default()).into_response()
}
