//! `GET /watches`, `POST /watches` and `POST /watches/remove`.

use axum::Extension;
use axum::extract::{Request, State};
use repute_core::Network;
use repute_core::watch::Watch;
use repute_engine::{Caller, WatchError, Watched};
use serde::Serialize;
use utoipa::ToSchema;

use super::envelope::Envelope;
use super::{Answer, Reply};
use crate::Api;
use crate::input::{BadInput, Fields};

/// Read your watched ranges
///
/// In address order, each with what was listed in it at the last survey. Costs nothing.
#[utoipa::path(
    get, path = "/watches", tag = "Account",
    responses((status = 200, description = "The ranges", body = Envelope<Vec<WatchedRange>>)),
)]
pub(super) async fn watches(
    State(api): State<Api>,
    Extension(caller): Extension<Caller>,
) -> Answer<Vec<WatchedRange>> {
    let ranges =
        api.engine.watches(&caller).await?.into_iter().map(|Watched { watch, listing, .. }| {
            let listed = listing.0.iter().map(|entry| entry.ip).collect();
            WatchedRange { watch: watch.into(), listed }
        });
    Ok(Reply::new(ranges.collect()))
}

/// Watch a range
///
/// The account hears by mail and webhook when an address in it becomes listed or clear. Replaces
/// the entry for the same range. Costs nothing.
#[utoipa::path(
    post, path = "/watches", tag = "Account",
    request_body(content((WatchRequest = "application/json"), (WatchRequest = "application/x-www-form-urlencoded"))),
    responses((status = 200, description = "The entry", body = Envelope<WatchEntry>)),
)]
pub(super) async fn watch(
    State(api): State<Api>,
    Extension(caller): Extension<Caller>,
    request: Request,
) -> Answer<WatchEntry> {
    caller.member()?;
    let fields = Fields::read(request, &api.settings).await?;
    fields.refuse_others(&["ip", "note", "mail"])?;
    let watch = Watch {
        range: fields.required("ip", str::parse)?,
        note: fields.optional("note", str::parse)?,
        mail: fields.flag("mail")?.unwrap_or(true),
    };
    match api.engine.watch(&caller, &watch).await {
        Ok(()) => Ok(Reply::new(watch.into())),
        Err(WatchError::Service(error)) => Err(error.into()),
        Err(error) => Err(BadInput::invalid("ip", error).into()),
    }
}

/// Stop watching a range
///
/// Removes the entry for exactly this range. Costs nothing.
#[utoipa::path(
    post, path = "/watches/remove", tag = "Account",
    request_body(content((UnwatchRequest = "application/json"), (UnwatchRequest = "application/x-www-form-urlencoded"))),
    responses((status = 200, description = "There is no such entry any more", body = Envelope<Unwatched>)),
)]
pub(super) async fn unwatch(
    State(api): State<Api>,
    Extension(caller): Extension<Caller>,
    request: Request,
) -> Answer<Unwatched> {
    caller.member()?;
    let ip = Fields::read(request, &api.settings).await?.required("ip", str::parse)?;
    Ok(Reply::new(Unwatched { ip, removed: api.engine.unwatch(&caller, ip).await? }))
}

#[derive(ToSchema)]
#[expect(dead_code, reason = "it describes the body, which is read more leniently")]
struct WatchRequest {
    /// An address or a CIDR range, by default up to a /20 or a /48.
    #[schema(example = "198.51.100.0/24")]
    ip: String,
    #[schema(max_length = 64, example = "Rack 4")]
    note: Option<String>,
    /// Whether its changes go into the mailed digest.
    #[schema(default = true)]
    mail: Option<bool>,
}

#[derive(ToSchema)]
#[expect(dead_code, reason = "it describes the body, which is read more leniently")]
struct UnwatchRequest {
    #[schema(example = "198.51.100.0/24")]
    ip: String,
}

#[derive(Serialize, ToSchema)]
pub(super) struct WatchEntry {
    #[schema(value_type = String)]
    ip: Network,
    #[schema(required)]
    note: Option<String>,
    mail: bool,
}

impl From<Watch> for WatchEntry {
    fn from(Watch { range, note, mail }: Watch) -> Self {
        Self { ip: range, note: note.map(|note| note.to_string()), mail }
    }
}

#[derive(Serialize, ToSchema)]
pub(super) struct WatchedRange {
    #[serde(flatten)]
    watch: WatchEntry,
    /// The addresses and ranges in it with a score of 75 or more.
    #[schema(value_type = Vec<String>)]
    listed: Vec<Network>,
}

#[derive(Serialize, ToSchema)]
pub(super) struct Unwatched {
    #[schema(value_type = String)]
    ip: Network,
    /// False if there was no such entry.
    removed: bool,
}
