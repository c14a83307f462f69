//! The crawlers, and how each is recognised.

use std::path::Path;
use std::sync::Arc;

use repute_net::http::Url;
use serde::Deserialize;

use super::BUILT_IN;
use super::ranges::RangeList;
use crate::memo::Memo;
use crate::toolbox::load;
use crate::{Domain, SetupError};

pub(crate) struct Crawlers {
    pub(super) all: Vec<Crawler>,
    pub(super) lists: Memo<Url, Arc<RangeList>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
    crawler: Vec<Crawler>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Crawler {
    pub(super) name: String,
    pub(super) operator: String,
    tokens: Vec<String>,
    #[serde(default)]
    pub(super) reverse_dns: Vec<HostPattern>,
    #[serde(default)]
    pub(super) as_numbers: Vec<u32>,
    #[serde(default)]
    pub(super) ranges: Vec<ListUrl>,
    pub(super) note: Option<String>,
}

/// `example.com`, or `proxy-*.example.com` for only those of its hosts that start so.
#[derive(Deserialize)]
#[serde(try_from = "String")]
pub(super) struct HostPattern {
    pub(super) written: String,
    start: String,
    within: Domain,
}

#[derive(Deserialize)]
#[serde(try_from = "String")]
pub(super) struct ListUrl(pub(super) Url);

impl Crawlers {
    pub(crate) fn load(file: &Path) -> Result<Self, SetupError> {
        let all = load(file, BUILT_IN, |text| toml::from_str::<File>(text))?.crawler;
        Ok(Self { lists: Memo::new(all.iter().map(|crawler| crawler.ranges.len()).sum()), all })
    }

    /// An agent that calls itself "like" a crawler does not claim to be it.
    pub(super) fn claimed_by(&self, user_agent: &str) -> Option<&Crawler> {
        let user_agent = user_agent.to_ascii_lowercase();
        let claims = |token: &String| {
            let token = token.to_ascii_lowercase();
            let count = |part: &str| user_agent.matches(part).count();
            !token.is_empty() && count(&token) > count(&format!("like {token}"))
        };
        self.all.iter().find(|crawler| crawler.tokens.iter().any(claims))
    }
}

impl HostPattern {
    pub(super) fn covers(&self, host: &Domain) -> bool {
        host.is_within(&self.within) && host.as_str().starts_with(&self.start)
    }
}

impl TryFrom<String> for HostPattern {
    type Error = String;

    fn try_from(written: String) -> Result<Self, String> {
        let (start, within) = written.split_once("*.").unwrap_or(("", &written));
        let within = Domain::exact(within).ok_or_else(|| {
            format!("'{written}' is not a name such as example.com or proxy-*.example.com")
        })?;
        Ok(Self { start: start.to_ascii_lowercase(), within, written })
    }
}

impl TryFrom<String> for ListUrl {
    type Error = String;

    fn try_from(written: String) -> Result<Self, String> {
        let url = Url::parse(&written).ok().filter(|url| matches!(url.scheme(), "http" | "https"));
        url.map(Self).ok_or_else(|| format!("'{written}' is not an http or https URL"))
    }
}
