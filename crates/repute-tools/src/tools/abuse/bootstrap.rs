//! Which registry answers for an address (RFC 9224).

use std::sync::Arc;

use repute_core::{Address, Period, RangeMap};
use repute_net::http::Url;
use serde::Deserialize;

use crate::{Probe, ToolError};

const LIFE: Period = Period::DAY;
const MOST_BYTES: u64 = 1 << 20;

/// The base URL of each range's registry, with a final slash.
pub(super) struct Bootstrap(RangeMap<Arc<Url>>);

#[derive(Deserialize)]
struct File {
    services: Vec<(Vec<String>, Vec<String>)>,
}

impl Bootstrap {
    /// The one for the family of `address`.
    pub(super) async fn fetch(probe: &Probe, address: Address) -> Result<Arc<Self>, ToolError> {
        let file = if address.is_ipv4() { "ipv4.json" } else { "ipv6.json" };
        let fetch = async {
            let folder = probe.toolbox.settings.rdap_bootstrap_url.trim_end_matches('/');
            let body = probe.download(&format!("{folder}/{file}"), MOST_BYTES).await?;
            Self::read(&body).map(Arc::new).ok_or_else(|| {
                ToolError::Upstream(format!("the RDAP bootstrap file {file} names no registry"))
            })
        };
        probe
            .toolbox
            .registries
            .bootstraps
            .refreshed(file, probe.surroundings.now, LIFE, fetch)
            .await
    }

    pub(super) fn read(body: &[u8]) -> Option<Self> {
        let mut registries = RangeMap::default();
        for (ranges, urls) in serde_json::from_slice::<File>(body).ok()?.services {
            let urls = urls
                .iter()
                .filter_map(|url| format!("{}/", url.trim_end_matches('/')).parse().ok());
            let Some(base) = urls.min_by_key(|url: &Url| url.scheme() != "https").map(Arc::new)
            else {
                continue;
            };
            for range in ranges.iter().filter_map(|range| range.parse().ok()) {
                registries.insert(range, Arc::clone(&base));
            }
        }
        (!registries.is_empty()).then_some(Self(registries))
    }

    pub(super) fn url_for(&self, address: Address) -> Option<Url> {
        let (_, base) = self.0.covering(address).last()?;
        base.join(&format!("ip/{address}")).ok()
    }
}
