//! `GET /tor-exits`.

use axum::Extension;
use axum::extract::State;
use axum::http::HeaderMap;
use axum::response::Response;
use repute_core::Address;
use repute_core::source::Label;
use repute_engine::Caller;
use serde::Serialize;
use utoipa::ToSchema;

use super::envelope::Meta;
use super::{Failure, etag};
use crate::Api;

/// Download the Tor exits
///
/// The addresses that the operator imported with the label `tor`, in order, less protected ones.
/// Being an exit is no evidence of abuse. Costs nothing. Send the `ETag` back in `If-None-Match`
/// to get 304 while the list is unchanged.
#[utoipa::path(
    get, path = "/tor-exits", tag = "Blacklist",
    responses(
        (
            status = 200, description = "The list", body = TorExits,
            headers(("ETag" = String, description = "Depends on the content alone")),
        ),
        (status = 304, description = "The list is unchanged"),
    ),
)]
pub(super) async fn tor_exits(
    State(api): State<Api>,
    Extension(caller): Extension<Caller>,
    headers: HeaderMap,
) -> Result<Response, Failure> {
    let data = api.engine.labelled(&caller, Label::Tor)?;
    let meta = TorExitsMeta { outcome: Meta::SUCCESS, list: Label::Tor.word(), count: data.len() };
    Ok(etag::json_if_changed(&headers, &TorExits { meta, data }))
}

#[derive(Serialize, ToSchema)]
struct TorExits {
    meta: TorExitsMeta,
    #[schema(value_type = Vec<String>, example = json!(["192.0.2.1"]))]
    data: Vec<Address>,
}

#[derive(Serialize, ToSchema)]
struct TorExitsMeta {
    #[serde(flatten)]
    outcome: Meta,
    /// Always `tor`.
    list: &'static str,
    count: usize,
}
