//! `GET /policy` and `POST /policy`.

use axum::Extension;
use axum::extract::{Request, State};
use repute_core::account::Key;
use repute_core::policy::Policy;
use repute_core::{CategorySet, Period};
use repute_engine::{Caller, Error};
use serde::Serialize;
use utoipa::ToSchema;

use super::envelope::Envelope;
use super::{Answer, Reply};
use crate::Api;
use crate::input::{BadInput, Fields};

const FIELDS: [&str; 5] =
    ["threshold", "categories", "mostEntries", "ownReports", "ownBanDuration"];

/// Read this key's policy
///
/// It decides what `/bans` and the key's bouncers enforce. Costs nothing.
#[utoipa::path(
    get, path = "/policy", tag = "Bans",
    responses((status = 200, description = "The policy", body = Envelope<ShownPolicy>)),
)]
pub(super) async fn policy(Extension(caller): Extension<Caller>) -> Answer<ShownPolicy> {
    Ok(Reply::new(key_of(&caller)?.policy.into()))
}

/// Change this key's policy
///
/// A field that is left out keeps its value. Costs nothing.
#[utoipa::path(
    post, path = "/policy", tag = "Bans",
    request_body(content((PolicyChange = "application/json"), (PolicyChange = "application/x-www-form-urlencoded"))),
    responses((status = 200, description = "The new policy", body = Envelope<ShownPolicy>)),
)]
pub(super) async fn change_policy(
    State(api): State<Api>,
    Extension(caller): Extension<Caller>,
    request: Request,
) -> Answer<ShownPolicy> {
    let key = key_of(&caller)?.id;
    let change = read_change(&Fields::read(request, &api.settings).await?)?;
    let policy = api.engine.change_policy(&caller, key, change).await?;
    Ok(Reply::new(policy.ok_or(Error::Unauthorized)?.into()))
}

fn key_of(caller: &Caller) -> Result<&Key, Error> {
    caller.member()?.key.as_ref().ok_or(Error::Unauthorized)
}

fn read_change(fields: &Fields) -> Result<impl FnOnce(Policy) -> Policy + use<>, BadInput> {
    fields.refuse_others(&FIELDS)?;
    let threshold = fields.optional("threshold", Policy::read_threshold)?;
    let most_entries = fields.optional("mostEntries", Policy::read_most_entries)?;
    let duration = fields.optional("ownBanDuration", Policy::read_own_ban_duration)?;
    let own_reports = fields.flag("ownReports")?;
    let categories = match fields.0.get("categories") {
        None => None,
        Some(none)
            if none.is_null() || none == "" || none.as_array().is_some_and(Vec::is_empty) =>
        {
            Some(None)
        }
        Some(_) => Some(Some(fields.list("categories", CategorySet::from_filter)?)),
    };
    Ok(move |old: Policy| Policy {
        threshold: threshold.unwrap_or(old.threshold),
        categories: categories.unwrap_or(old.categories),
        most_entries: most_entries.unwrap_or(old.most_entries),
        own_reports: own_reports.unwrap_or(old.own_reports),
        own_ban_duration: duration.unwrap_or(old.own_ban_duration),
    })
}

#[derive(ToSchema)]
#[schema(rename_all = "camelCase")]
#[expect(dead_code, reason = "it describes the body, which is read more leniently")]
struct PolicyChange {
    #[schema(minimum = 1, maximum = 100, example = 90)]
    threshold: Option<u8>,
    /// Threat categories (1 to 58) and blacklist categories (101 to 109). Empty for all.
    #[schema(example = json!([18, 22]))]
    categories: Option<Vec<u16>>,
    #[schema(minimum = 1, maximum = 500_000)]
    most_entries: Option<usize>,
    own_reports: Option<bool>,
    /// Up to `365d`.
    #[schema(example = "12h")]
    own_ban_duration: Option<String>,
}

#[derive(Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
#[schema(as = Policy)]
pub(super) struct ShownPolicy {
    /// The lowest score that bans.
    threshold: u8,
    /// A ban needs any one of these. Empty for all.
    #[schema(value_type = Vec<u16>)]
    categories: CategorySet,
    most_entries: usize,
    /// Whether the account's own reports ban at once, whatever the score.
    own_reports: bool,
    /// For how long after the report.
    #[schema(value_type = String, example = "1d")]
    own_ban_duration: Period,
}

impl From<Policy> for ShownPolicy {
    fn from(
        Policy { threshold, categories, most_entries, own_reports, own_ban_duration }: Policy,
    ) -> Self {
        let categories = categories.unwrap_or_default();
        Self { threshold, categories, most_entries, own_reports, own_ban_duration }
    }
}
