//! `GET /blacklist`.

pub(super) mod about;
pub(super) mod deprecated;
mod firewalls;
mod render;

use axum::Extension;
use axum::extract::State;
use axum::http::header::CONTENT_TYPE;
use axum::http::{HeaderMap, StatusCode, Version};
use axum::response::{IntoResponse, Response};
use repute_core::CategorySet;
use repute_core::account::Feature;
use repute_core::score::BLOCKING_THRESHOLD;
use repute_engine::{Caller, ListQuery};

use self::render::{Format, JsonList};
use super::{Failure, etag};
use crate::input::{BadInput, Query};
use crate::{Api, streamed};

repute_core::words! {
    enum Source {
        Dynamic = "dynamic",
        All = "all",
    }
}

/// Download the blacklist
///
/// Worst first, in a stable order. Needs Contributor or higher, and costs nothing. Send the
/// `ETag` back in `If-None-Match` to get 304 while the list is unchanged.
#[utoipa::path(
    get, path = "/blacklist", tag = "Blacklist",
    params(
        ("format" = Option<String>, Query, description = "`json` (default), `txt` or `csv`; or a file to load into `nftables`, `ipset`, `nginx` or `apache`", pattern = "^(json|txt|csv|nftables|ipset|nginx|apache)$"),
        ("family" = Option<String>, Query, description = "`ipv4` or `ipv6`; both by default", pattern = "^(ipv4|ipv6)$"),
        ("source" = Option<String>, Query, description = "`dynamic` (default) holds single addresses; `all` adds imported ranges", pattern = "^(dynamic|all)$"),
        ("confidence" = Option<u8>, Query, description = "The lowest score to list; 75 by default", maximum = 100),
        ("confidenceMinimum" = Option<u8>, Query, description = "Another name for `confidence`", maximum = 100),
        ("category" = Option<String>, Query, description = "Threat category ids, and blacklist categories by id or slug, with commas"),
        ("limit" = Option<usize>, Query, description = "The most entries: 10,000 by default, and never more than 1,000,000, which is the default for firewalls", minimum = 1),
    ),
    responses(
        (
            status = 200, description = "The list",
            content((JsonList = "application/json"), (String = "text/plain"), (String = "text/csv")),
            headers(
                ("ETag" = String, description = "Depends on the entries alone"),
                ("X-Total-Count" = usize, description = "How many entries there are without the limit"),
            ),
        ),
        (status = 304, description = "The list is unchanged"),
        (status = 403),
        (status = 429),
    ),
)]
pub(super) async fn blacklist(
    State(api): State<Api>,
    Extension(caller): Extension<Caller>,
    query: Query,
    version: Version,
    headers: HeaderMap,
) -> Result<Response, Failure> {
    caller.member_with(Feature::Blacklist)?;
    let lists = &api.engine.settings().lists;
    let format = query.optional("format")?.unwrap_or(Format::Json);
    // A firewall never looks at the header that tells of a cut.
    let usual = if format.is_for_a_firewall() { lists.most_entries } else { lists.default_entries };
    let wanted = ListQuery {
        minimum_score: minimum_score(&query)?,
        categories: query.optional_with("category", CategorySet::from_filter)?,
        family: query.optional("family")?,
        ranges: query.optional("source")? == Some(Source::All),
        limit: query.count("limit", usual, lists.most_entries)?,
    };

    let list = if format.is_for_a_firewall() {
        api.engine.blacklist_to_enforce(&caller, wanted).await?
    } else {
        api.engine.blacklist(&caller, wanted).await?
    };
    let digest = if format.has_details() { list.entries_digest() } else { list.members_digest() };
    let about = [
        ("x-total-count", list.total().to_string()),
        ("x-generated-at", list.generated_at().to_string()),
    ];
    let tag = etag::headers(digest);
    if etag::has_already(&headers, digest) {
        return Ok((StatusCode::NOT_MODIFIED, tag, about).into_response());
    }

    let parts = || format.parts(&list, wanted.minimum_score);
    let body = streamed::download(parts, version, api.settings.download_timeout).await?;
    Ok((tag, about, [(CONTENT_TYPE, format.content_type())], body).into_response())
}

fn minimum_score(query: &Query) -> Result<u8, BadInput> {
    match (query.number("confidence", 0..=100)?, query.number("confidenceMinimum", 0..=100)?) {
        (Some(one), Some(other)) if one != other => Err(BadInput::invalid(
            "confidenceMinimum",
            "it is another name for 'confidence', and the two differ",
        )),
        (one, other) => Ok(one.or(other).unwrap_or(BLOCKING_THRESHOLD)),
    }
}
