//! The address lists that operators of crawlers publish.

use std::sync::Arc;

use repute_core::{Network, Period, RangeMap, Timestamp};
use repute_net::http::{SafeUrl, Url};
use serde::Deserialize;
use serde_json::Value;

use crate::{Probe, ToolError};

const LIFE: Period = Period::hours(6);
const MOST_BYTES: u64 = 4 << 20;
/// A page may mention the key a few times before it has the list.
const MOST_TRIES: usize = 8;
/// No crawler has a wider range, and a slip such as `0.0.0.0/0` would confirm everyone.
const SHORTEST_PREFIX: u8 = 8;

pub(super) struct RangeList {
    pub(super) ranges: RangeMap<()>,
    pub(super) fetched_at: Timestamp,
}

pub(super) async fn list_at(probe: &Probe, url: &Url) -> Result<Arc<RangeList>, ToolError> {
    let now = probe.surroundings.now;
    let fetch = async {
        let ranges = read(&probe.download(url.as_str(), MOST_BYTES).await?).ok_or_else(|| {
            ToolError::Upstream(format!("{} has no address ranges", SafeUrl::new(url)))
        })?;
        Ok(Arc::new(RangeList { ranges, fetched_at: now }))
    };
    probe.toolbox.crawlers.lists.refreshed(url.clone(), now, LIFE, fetch).await
}

/// Finds the `prefixes` array in JSON, or in a page that shows JSON. `None` if it has no range.
pub(super) fn read(body: &[u8]) -> Option<RangeMap<()>> {
    let text = String::from_utf8_lossy(body).replace("&quot;", "\"").replace("&#34;", "\"");
    text.match_indices("\"prefixes\"").take(MOST_TRIES).find_map(|(start, key)| {
        let array = text.get(start + key.len()..)?.trim_start().strip_prefix(':')?;
        let entries =
            Vec::<Value>::deserialize(&mut serde_json::Deserializer::from_str(array)).ok()?;
        let ranges =
            RangeMap::from_iter(entries.iter().flat_map(ranges_in).map(|range| (range, ())));
        (!ranges.is_empty()).then_some(ranges)
    })
}

fn ranges_in(entry: &Value) -> impl Iterator<Item = Network> {
    ["ipv4Prefix", "ipv6Prefix"]
        .into_iter()
        .filter_map(|key| entry.get(key)?.as_str()?.parse().ok())
        .filter(|range: &Network| range.prefix_len() >= SHORTEST_PREFIX)
}
