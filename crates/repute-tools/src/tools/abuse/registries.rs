//! Asking the registries, as seldom as possible and never while one has asked for a pause.

use std::sync::Arc;

use repute_core::{Address, Network, Period, Timestamp};
use repute_net::http::{
    ChosenBy, Fetch, HeaderMap, HttpError, Redirects, SafeUrl, StatusCode, Url,
};

use super::bootstrap::Bootstrap;
use super::reply::Registration;
use crate::memo::Memo;
use crate::{Probe, ToolError};

const MOST_REDIRECTS: usize = 3;
const MOST_BYTES: u64 = 1 << 20;
const BLOCK_LIFE: Period = Period::hours(6);
const USUAL_PAUSE: Period = Period::minutes(1);
const LONGEST_PAUSE: Period = Period::DAY;

pub(crate) struct Registries {
    pub(super) bootstraps: Memo<&'static str, Arc<Bootstrap>>,
    blocks: Memo<Network, Arc<Registration>>,
    /// Until when each host wants to be left alone.
    pauses: Memo<String, Timestamp>,
}

/// What a registry's status and headers call for.
#[derive(Debug, PartialEq, Eq)]
pub(super) enum Step {
    Read,
    NotFound,
    Follow(Url),
}

impl Default for Registries {
    fn default() -> Self {
        Self { bootstraps: Memo::new(2), blocks: Memo::new(4_096), pauses: Memo::new(64) }
    }
}

impl Registries {
    /// `None` if no registry has a record of the address.
    pub(super) async fn look_up(
        &self,
        probe: &Probe,
        address: Address,
    ) -> Result<Option<Arc<Registration>>, ToolError> {
        let now = probe.surroundings.now;
        if let Some(known) = neighbourhoods(address).find_map(|range| self.blocks.get(&range, now))
        {
            return Ok(Some(known));
        }
        let Some(url) = Bootstrap::fetch(probe, address).await?.url_for(address) else {
            return Ok(None);
        };
        Ok(self.ask(probe, url).await?.map(|found| self.remember(address, found, now)))
    }

    pub(super) fn remember(
        &self,
        address: Address,
        found: Registration,
        now: Timestamp,
    ) -> Arc<Registration> {
        let in_block = |range: &Network| found.block.cidrs.iter().any(|cidr| cidr.contains(*range));
        let range = neighbourhoods(address).take_while(in_block).last().unwrap_or(address.into());
        let found = Arc::new(found);
        self.blocks.put(range, Arc::clone(&found), now.plus(BLOCK_LIFE));
        found
    }

    /// Redirects are followed here, because a pause also holds for a host that another refers to.
    async fn ask(&self, probe: &Probe, mut url: Url) -> Result<Option<Registration>, ToolError> {
        let now = probe.surroundings.now;
        for _ in 0..=MOST_REDIRECTS {
            if let Some(until) = self.pauses.get(&host(&url), now) {
                return Err(paused(&url, until));
            }
            let fetch = Fetch {
                url: url.clone(),
                chosen_by: ChosenBy::Stranger,
                redirects: Redirects::Never,
                accept: "application/rdap+json",
            };
            let response = probe.fetch(&fetch).await?;
            match self.step(&url, response.status(), response.headers(), now)? {
                Step::Follow(next) => url = next,
                Step::NotFound => return Ok(None),
                Step::Read => {
                    let body = probe.read(response, MOST_BYTES).await?;
                    return Registration::read(&body, &url).map(Some).ok_or_else(|| {
                        ToolError::Upstream(format!(
                            "the answer of {} describes no network",
                            host(&url)
                        ))
                    });
                }
            }
        }
        Err(HttpError::TooManyRedirects { url: SafeUrl::new(&url), most: MOST_REDIRECTS }.into())
    }

    /// Notes a pause if the registry asks for one.
    pub(super) fn step(
        &self,
        url: &Url,
        status: StatusCode,
        headers: &HeaderMap,
        now: Timestamp,
    ) -> Result<Step, ToolError> {
        let header = |name| headers.get(name).and_then(|value| value.to_str().ok());
        let retry_after = header("retry-after").and_then(|text| read_retry_after(text, now));
        match (status.as_u16(), retry_after) {
            (200, _) => Ok(Step::Read),
            (404, _) => Ok(Step::NotFound),
            (301..=303 | 307 | 308, _) => match header("location").and_then(|to| url.join(to).ok())
            {
                Some(to) if url.scheme() == "https" && to.scheme() == "http" => {
                    Err(HttpError::Downgrade(SafeUrl::new(url)).into())
                }
                Some(to) => Ok(Step::Follow(to)),
                None => Err(HttpError::InvalidRedirect(SafeUrl::new(url)).into()),
            },
            (429, _) | (_, Some(_)) => {
                let until =
                    retry_after.unwrap_or(now.plus(USUAL_PAUSE)).min(now.plus(LONGEST_PAUSE));
                self.pauses.put(host(url), until, until);
                Err(paused(url, until))
            }
            _ => Err(HttpError::Status { url: SafeUrl::new(url), status }.into()),
        }
    }
}

/// The ranges around an address that may share its answer, narrowest first.
///
/// They end at a /24 or a /48, because a larger block often holds smaller ones with other contacts.
fn neighbourhoods(address: Address) -> impl Iterator<Item = Network> {
    let lengths = if address.is_ipv4() { 24..=32 } else { 48..=128 };
    lengths.rev().filter_map(move |length| Network::new(address, length))
}

/// Reads a number of seconds or a date. A moment that has passed is of no use.
pub(super) fn read_retry_after(text: &str, now: Timestamp) -> Option<Timestamp> {
    let after_seconds = text.trim().parse().ok().map(|seconds| now.plus(Period::seconds(seconds)));
    after_seconds
        .or_else(|| repute_formats::parse_date(text, None).ok())
        .filter(|until| *until > now)
}

fn host(url: &Url) -> String {
    url.host_str().unwrap_or_default().into()
}

fn paused(url: &Url, until: Timestamp) -> ToolError {
    ToolError::Upstream(format!("{} takes no more queries until {until}", host(url)))
}
