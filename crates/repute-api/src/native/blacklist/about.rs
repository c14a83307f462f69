//! `GET /blacklist-categories` and `GET /blacklist-stats`.

use axum::Extension;
use axum::extract::State;
use repute_core::CategorySet;
use repute_core::category::THEMES;
use repute_engine::{Caller, ListCensus};
use serde::Serialize;
use utoipa::ToSchema;

use crate::Api;
use crate::native::envelope::Envelope;
use crate::native::{Answer, Reply};

/// List the blacklist categories
///
/// Each groups threat categories, and can be given to `/blacklist` by id or slug. Costs nothing.
#[utoipa::path(
    get, path = "/blacklist-categories", tag = "Blacklist",
    responses((status = 200, description = "All blacklist categories", body = Envelope<Vec<BlacklistCategory>>)),
)]
pub(in crate::native) async fn blacklist_categories(
    Extension(caller): Extension<Caller>,
) -> Answer<Vec<BlacklistCategory>> {
    caller.member()?;
    let categories = THEMES.iter().map(|theme| BlacklistCategory {
        id: theme.id,
        name: theme.name,
        slug: theme.slug,
        description: theme.description,
        threat_categories: theme.categories,
    });
    Ok(Reply::new(categories.collect()).saying("Blacklist categories."))
}

/// Count the blacklist's entries
///
/// Counts addresses and imported ranges that score 25 or more. Costs nothing.
#[utoipa::path(
    get, path = "/blacklist-stats", tag = "Blacklist",
    responses((status = 200, description = "The counts", body = Envelope<BlacklistStatistics>)),
)]
pub(in crate::native) async fn blacklist_stats(
    State(api): State<Api>,
    Extension(caller): Extension<Caller>,
) -> Answer<BlacklistStatistics> {
    let ListCensus { all, by_band } = api.engine.list_census(&caller).await?;
    let [from_90, from_75, from_50, from_25] = by_band.map(|band| band.entries);
    let by_category = THEMES.iter().zip(all.by_theme).map(|(theme, count)| ThemeCount {
        id: theme.id,
        name: theme.name,
        count,
    });
    let statistics = BlacklistStatistics {
        total: all.entries,
        community: all.reported,
        by_confidence: Bands { from_90, from_75, from_50, from_25 },
        by_category: by_category.collect(),
    };
    Ok(Reply::new(statistics).saying("Blacklist statistics."))
}

#[derive(Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub(in crate::native) struct BlacklistCategory {
    id: u8,
    name: &'static str,
    slug: &'static str,
    description: &'static str,
    #[schema(value_type = Vec<u16>)]
    threat_categories: CategorySet,
}

#[derive(Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub(in crate::native) struct BlacklistStatistics {
    total: usize,
    /// The entries that have a report.
    community: usize,
    by_confidence: Bands,
    /// By blacklist category. An entry can be in several, or in none.
    by_category: Vec<ThemeCount>,
}

#[derive(Serialize, ToSchema)]
struct Bands {
    #[serde(rename = "90-100")]
    from_90: usize,
    #[serde(rename = "75-89")]
    from_75: usize,
    #[serde(rename = "50-74")]
    from_50: usize,
    #[serde(rename = "25-49")]
    from_25: usize,
}

#[derive(Serialize, ToSchema)]
struct ThemeCount {
    id: u8,
    name: &'static str,
    count: usize,
}
