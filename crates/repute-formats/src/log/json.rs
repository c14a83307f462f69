//! JSON lines, as nginx, Caddy and Traefik write them.
//!
//! Caddy's `client_ip` and Traefik's `ClientHost` can come from a forwarding header, so they are
//! not read.

use serde::Deserialize;
use serde_json::Value;

use super::{LineFault, Request, read_address};

/// A field that is there twice is an error, since a visitor may have written either.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Line {
    remote_addr: Value,
    remote_ip: Value,
    status: Value,
    /// nginx's request line, or Caddy's object.
    request: Value,
    request_method: Value,
    method: Value,
    request_uri: Value,
    uri: Value,
    #[serde(rename = "ClientAddr")]
    client_addr: Value,
    #[serde(rename = "DownstreamStatus")]
    downstream_status: Value,
    #[serde(rename = "RequestMethod")]
    traefik_method: Value,
    #[serde(rename = "RequestPath")]
    request_path: Value,
}

pub(super) fn resembles(line: &str) -> bool {
    const NAMES: [&str; 5] =
        ["\"remote_addr\"", "\"remote_ip\"", "\"request\"", "\"request_uri\"", "\"RequestPath\""];
    line.trim_start().starts_with('{') && NAMES.iter().any(|name| line.contains(name))
}

pub(super) fn read(text: &str) -> Result<Request<'static>, LineFault> {
    let line: Line = serde_json::from_str(text).map_err(|_| LineFault::InvalidJson)?;
    let caddy = |name| line.request.get(name).unwrap_or(&Value::Null);
    let client = first_text([
        &line.remote_addr,
        &line.remote_ip,
        &line.client_addr,
        caddy("remote_ip"),
        caddy("remote_addr"),
    ]);
    let method =
        first_text([&line.request_method, &line.method, &line.traefik_method, caddy("method")]);
    let target = first_text([&line.request_uri, &line.uri, &line.request_path, caddy("uri")]);
    let status = [&line.status, &line.downstream_status].into_iter().find_map(|status| {
        status.as_u64().map_or_else(|| status.as_str()?.parse().ok(), |code| code.try_into().ok())
    });
    let request = line
        .request
        .as_str()
        .map_or_else(|| Vec::from_iter(method.into_iter().chain(target)).join(" "), str::to_owned);
    let client = client.and_then(read_address).ok_or(LineFault::NoClient)?;
    Ok(Request { client, status, line: request.into() })
}

fn first_text<const N: usize>(values: [&Value; N]) -> Option<&str> {
    values.into_iter().find_map(Value::as_str)
}
