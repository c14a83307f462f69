//! `GET /bans` and `GET /bans/changes`.

use std::time::Duration;

use axum::Extension;
use axum::extract::State;
use axum::response::Response;
use repute_engine::{Caller, Changes};
use utoipa::ToSchema;

use super::Failure;
use super::envelope::Envelope;
use crate::Api;
use crate::input::Query;
use crate::streamed::{items, json, text};

/// Proxies commonly give up after a minute.
const LONGEST_WAIT: u64 = 50;

const OPENING: &str = r#"{"meta":{"success":true,"code":200},"data":"#;

/// Download what this key enforces
///
/// The bans that the key's policy and the account's allowlist yield, in address order. A Free key
/// gets only its own account's bans. Costs nothing.
#[utoipa::path(
    get, path = "/bans", tag = "Bans",
    responses((status = 200, description = "The bans", body = Envelope<BanSnapshot>), (status = 429)),
)]
pub(super) async fn bans(
    State(api): State<Api>,
    Extension(caller): Extension<Caller>,
) -> Result<Response, Failure> {
    let feed = api.engine.ban_feed(&caller, None, Duration::ZERO).await?;
    let (cursor, truncated) = (feed.bans.cursor(), feed.bans.is_truncated());
    let parts = vec![
        text(format!(r#"{OPENING}{{"cursor":"{cursor}","truncated":{truncated},"bans":["#)),
        items(feed.bans.entries()),
        text("]}}"),
    ];
    Ok(json(parts, api.settings.download_timeout, move || drop(feed)))
}

/// Follow what this key enforces
///
/// What was added and removed since a cursor. If the server does not know the cursor, `reset` is
/// true and `added` holds every ban. Costs nothing.
#[utoipa::path(
    get, path = "/bans/changes", tag = "Bans",
    params(
        ("cursor" = String, Query, description = "From `/bans`, or from the last answer", pattern = "^[0-9a-f]{32}$"),
        ("wait" = Option<u64>, Query, description = "Seconds to wait for a change; 0 by default", maximum = 50),
    ),
    responses((status = 200, description = "The changes", body = Envelope<BanChanges>), (status = 429)),
)]
pub(super) async fn ban_changes(
    State(api): State<Api>,
    Extension(caller): Extension<Caller>,
    query: Query,
) -> Result<Response, Failure> {
    caller.member()?;
    let since = query.required("cursor")?;
    let patience = Duration::from_secs(query.number("wait", 0..=LONGEST_WAIT)?.unwrap_or(0));
    let mut feed = api.engine.ban_feed(&caller, Some(since), patience).await?;

    let (cursor, truncated) = (feed.bans.cursor(), feed.bans.is_truncated());
    let reset = feed.changes.is_none();
    let Changes { added, removed } = feed.changes.take().unwrap_or_default();
    let everything = reset.then(|| feed.bans.entries()).into_iter().flatten();
    let head = format!(r#"{OPENING}{{"cursor":"{cursor}","truncated":{truncated},"reset":{reset}"#);
    let parts = vec![
        text(head + r#","removed":["#),
        items(removed.into_iter()),
        text(r#"],"added":["#),
        items(added.into_iter().chain(everything)),
        text("]}}"),
    ];
    Ok(json(parts, api.settings.download_timeout, move || drop(feed)))
}

#[derive(ToSchema)]
#[expect(dead_code, reason = "it describes the body, which is streamed and never built")]
struct BanSnapshot {
    /// Names this very set, for `/bans/changes`.
    cursor: String,
    /// Whether the policy's `mostEntries` left out some of the mildest.
    truncated: bool,
    /// Addresses and CIDR ranges. No range overlaps another, but an address may lie in one.
    bans: Vec<String>,
}

#[derive(ToSchema)]
#[expect(dead_code, reason = "it describes the body, which is streamed and never built")]
struct BanChanges {
    /// For the next call.
    cursor: String,
    /// Whether the policy's `mostEntries` left out some of the mildest.
    truncated: bool,
    /// If true, replace all that you hold with `added`.
    reset: bool,
    removed: Vec<String>,
    added: Vec<String>,
}
