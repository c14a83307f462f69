//! `GET /allowlist`, `POST /allowlist` and `POST /allowlist/remove`.

use axum::Extension;
use axum::extract::{Request, State};
use repute_core::policy::Allowed;
use repute_core::{Network, Period, Timestamp};
use repute_engine::{AllowError, Caller};
use serde::Serialize;
use utoipa::ToSchema;

use super::envelope::Envelope;
use super::{Answer, Reply};
use crate::Api;
use crate::input::{BadInput, Fields};

/// Read your allowlist
///
/// What the account's keys never ban, in address order. Costs nothing.
#[utoipa::path(
    get, path = "/allowlist", tag = "Bans",
    responses((status = 200, description = "The entries that have not expired", body = Envelope<Vec<AllowlistEntry>>)),
)]
pub(super) async fn allowlist(
    State(api): State<Api>,
    Extension(caller): Extension<Caller>,
) -> Answer<Vec<AllowlistEntry>> {
    Ok(Reply::new(api.engine.allowlist(&caller).await?.into_iter().map(Into::into).collect()))
}

/// Add to your allowlist
///
/// Lifts the bans on an address or a range at once, for all the account's keys, and cuts it out of
/// banned ranges. Replaces the entry for the same range. It changes no score, and costs nothing.
#[utoipa::path(
    post, path = "/allowlist", tag = "Bans",
    request_body(content((AllowRequest = "application/json"), (AllowRequest = "application/x-www-form-urlencoded"))),
    responses((status = 200, description = "The entry", body = Envelope<AllowlistEntry>)),
)]
pub(super) async fn allow(
    State(api): State<Api>,
    Extension(caller): Extension<Caller>,
    request: Request,
) -> Answer<AllowlistEntry> {
    caller.member()?;
    let fields = Fields::read(request, &api.settings).await?;
    fields.refuse_others(&["ip", "note", "duration", "expiresAt"])?;
    let range = fields.required("ip", str::parse)?;
    let duration: Option<Period> = fields.optional("duration", str::parse)?;
    let expires_at = match (fields.optional("expiresAt", str::parse)?, duration) {
        (Some(_), Some(_)) => {
            return Err(BadInput::invalid("duration", "give either this or 'expiresAt'").into());
        }
        (moment, duration) => moment.or(duration.map(|it| api.engine.now().plus(it))),
    };
    let entry = Allowed { range, note: fields.optional("note", str::parse)?, expires_at };
    match api.engine.allow(&caller, &entry).await {
        Ok(()) => Ok(Reply::new(entry.into())),
        Err(AllowError::Service(error)) => Err(error.into()),
        Err(error @ AllowError::Full(_)) => Err(BadInput::invalid("ip", error).into()),
        Err(error @ AllowError::Expired(_)) => Err(BadInput::invalid("expiresAt", error).into()),
    }
}

/// Remove from your allowlist
///
/// Removes the entry for exactly this address or range. Costs nothing.
#[utoipa::path(
    post, path = "/allowlist/remove", tag = "Bans",
    request_body(content((DisallowRequest = "application/json"), (DisallowRequest = "application/x-www-form-urlencoded"))),
    responses((status = 200, description = "There is no such entry any more", body = Envelope<Disallowed>)),
)]
pub(super) async fn disallow(
    State(api): State<Api>,
    Extension(caller): Extension<Caller>,
    request: Request,
) -> Answer<Disallowed> {
    caller.member()?;
    let ip = Fields::read(request, &api.settings).await?.required("ip", str::parse)?;
    Ok(Reply::new(Disallowed { ip, removed: api.engine.disallow(&caller, ip).await? }))
}

#[derive(ToSchema)]
#[schema(rename_all = "camelCase")]
#[expect(dead_code, reason = "it describes the body, which is read more leniently")]
struct AllowRequest {
    /// An address or a CIDR range.
    #[schema(example = "198.51.100.0/28")]
    ip: String,
    #[schema(max_length = 64, example = "Our office")]
    note: Option<String>,
    /// Without this or `duration`, the entry stays.
    #[schema(format = DateTime)]
    expires_at: Option<String>,
    /// From now, such as `12h` or `14d`.
    #[schema(example = "14d")]
    duration: Option<String>,
}

#[derive(ToSchema)]
#[expect(dead_code, reason = "it describes the body, which is read more leniently")]
struct DisallowRequest {
    #[schema(example = "198.51.100.0/28")]
    ip: String,
}

#[derive(Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub(super) struct AllowlistEntry {
    #[schema(value_type = String)]
    ip: Network,
    #[schema(required)]
    note: Option<String>,
    #[schema(value_type = Option<String>, format = DateTime, required)]
    expires_at: Option<Timestamp>,
}

impl From<Allowed> for AllowlistEntry {
    fn from(Allowed { range, note, expires_at }: Allowed) -> Self {
        Self { ip: range, note: note.map(|note| note.to_string()), expires_at }
    }
}

#[derive(Serialize, ToSchema)]
pub(super) struct Disallowed {
    #[schema(value_type = String)]
    ip: Network,
    /// False if there was no such entry.
    removed: bool,
}
