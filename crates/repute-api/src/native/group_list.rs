//! `GET /group-list`.

use axum::Extension;
use axum::extract::State;
use axum::http::HeaderMap;
use axum::response::Response;
use repute_core::{Address, CategorySet, Name, Timestamp};
use repute_engine::Caller;
use serde::Serialize;
use utoipa::ToSchema;

use super::envelope::Meta;
use super::{Failure, etag};
use crate::Api;

/// Download your own account's recent reports
///
/// One entry for each address that the account reported in the last 24 hours, whatever its score,
/// in address order. Echoes and protected addresses are left out. Costs nothing. Send the `ETag`
/// back in `If-None-Match` to get 304 while the list is unchanged.
#[utoipa::path(
    get, path = "/group-list", tag = "Blacklist",
    responses(
        (
            status = 200, description = "The list", body = GroupList,
            headers(("ETag" = String, description = "Depends on the content alone")),
        ),
        (status = 304, description = "The list is unchanged"),
    ),
)]
pub(super) async fn group_list(
    State(api): State<Api>,
    Extension(caller): Extension<Caller>,
    headers: HeaderMap,
) -> Result<Response, Failure> {
    let list = api.engine.group_list(&caller).await?;
    let data = Vec::from_iter(list.entries.iter().map(|entry| GroupEntry {
        ip: entry.address,
        reporter: entry.reporter.as_ref().map_or("website", Name::as_str),
        categories: entry.categories,
        start: entry.start,
        end: entry.end,
    }));
    let meta = GroupListMeta {
        outcome: Meta::SUCCESS,
        list: "group",
        count: data.len(),
        truncated: list.truncated,
    };
    Ok(etag::json_if_changed(&headers, &GroupList { meta, data }))
}

#[derive(Serialize, ToSchema)]
struct GroupList<'l> {
    meta: GroupListMeta,
    data: Vec<GroupEntry<'l>>,
}

#[derive(Serialize, ToSchema)]
struct GroupListMeta {
    #[serde(flatten)]
    outcome: Meta,
    /// Always `group`.
    list: &'static str,
    count: usize,
    /// Whether the account sent more reports than are read: the newest 10,000 by default.
    truncated: bool,
}

#[derive(Serialize, ToSchema)]
struct GroupEntry<'l> {
    #[schema(value_type = String, example = "203.0.113.7")]
    ip: Address,
    /// The name of the key that sent the latest report, or `website`.
    reporter: &'l str,
    #[schema(value_type = Vec<u16>, example = json!([18, 22]))]
    categories: CategorySet,
    /// The earliest report of the last 24 hours.
    #[schema(value_type = String, format = DateTime)]
    start: Timestamp,
    /// 24 hours after the latest report.
    #[schema(value_type = String, format = DateTime)]
    end: Timestamp,
}
