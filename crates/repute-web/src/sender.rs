//! Whether a request shows that its sender controls the address that it came from.

use axum::http::HeaderMap;
use repute_core::proxies::is_first_hand;
use repute_core::{Address, Network};

/// Where proxies write whom they forward for. None of these is believed here; each can only
/// cast doubt.
const FORWARDING: [&str; 5] =
    ["x-forwarded-for", "forwarded", "x-real-ip", "cf-connecting-ip", "true-client-ip"];

/// The client's address, unless it may be that of a proxy which anyone can use.
pub(crate) fn first_hand(
    client: Address,
    headers: &HeaderMap,
    trusted_proxies: &[Network],
) -> Option<Address> {
    let lines = FORWARDING.into_iter().flat_map(|name| headers.get_all(name));
    let parts = lines.flat_map(|line| line.to_str().unwrap_or_default().split([',', ';']));
    let named = parts.filter_map(|part| match part.split_once('=') {
        Some((key, hop)) => key.trim().eq_ignore_ascii_case("for").then(|| hop.trim_matches('"')),
        None => Some(part),
    });
    is_first_hand(client, named, trusted_proxies).then_some(client)
}
