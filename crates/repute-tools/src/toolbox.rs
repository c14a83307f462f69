//! What all requests share: the settings, the clients and the operator's data.

use std::fmt::Display;
use std::path::Path;
use std::sync::Arc;

use repute_net::dns::Resolver;
use repute_net::http::HttpClient;
use tokio::time::{Instant, timeout_at};

use crate::tools::abuse::Registries;
use crate::tools::bot::Crawlers;
use crate::tools::dkim;
use crate::tools::dnsbl::Blocklists;
use crate::tools::{dns, dnssec};
use crate::{Domain, Probe, Settings, SetupError, Surroundings, Tool, ToolError};

pub struct Toolbox {
    pub settings: Settings,
    pub(crate) resolver: Resolver,
    pub(crate) http: HttpClient,
    pub(crate) blocklists: Blocklists,
    pub(crate) crawlers: Crawlers,
    pub(crate) registries: Registries,
    pub(crate) resolvers: dns::Resolvers,
    pub(crate) trust_anchors: dnssec::TrustAnchors,
    pub(crate) dkim_selectors: Vec<dkim::Selector>,
}

impl Toolbox {
    /// Reads the operator's data files, and contacts nobody.
    pub fn new(settings: Settings) -> Result<Arc<Self>, SetupError> {
        let timeout = settings.dns_timeout.into();
        let resolver = match settings.resolver.as_slice() {
            [] => Resolver::system(timeout),
            servers => Resolver::new(servers.iter().map(|server| server.0), timeout),
        };
        Ok(Arc::new(Self {
            http: HttpClient::new(resolver.clone()),
            resolver,
            blocklists: Blocklists::load(&settings.blocklists_file)?,
            crawlers: Crawlers::load(&settings.crawlers_file)?,
            registries: Registries::default(),
            resolvers: load(&settings.resolvers_file, dns::BUILT_IN, str::parse)?,
            trust_anchors: load(&settings.trust_anchor_file, dnssec::BUILT_IN, str::parse)?,
            dkim_selectors: load(
                &settings.dkim_selectors_file,
                dkim::BUILT_IN,
                dkim::read_selectors,
            )?,
            settings,
        }))
    }

    /// The ids of the resolvers that can be compared.
    pub fn resolver_ids(&self) -> impl Iterator<Item = &str> {
        self.resolvers.ids()
    }

    /// The zone and the name of each blocklist.
    pub fn blocklist_names(&self) -> impl Iterator<Item = (&Domain, &str)> {
        self.blocklists.names()
    }

    /// Runs one diagnostic within the limits on a request.
    pub async fn run<T: Tool>(
        self: &Arc<Self>,
        tool: &T,
        surroundings: Surroundings,
    ) -> Result<T::Report, ToolError> {
        let probe = Probe::new(Arc::clone(self), surroundings);
        // Each look-up ends at the deadline by itself, so that a report can show what it has.
        let latest: Instant = probe.deadline + std::time::Duration::from_secs(1);
        timeout_at(latest, tool.run(&probe)).await.map_err(|_| probe.out_of_time())?
    }
}

/// Reads the operator's file if the setting names one, and otherwise the built-in data.
pub(crate) fn load<T, E: Display>(
    file: &Path,
    built_in: &str,
    parse: impl FnOnce(&str) -> Result<T, E>,
) -> Result<T, SetupError> {
    let unusable = |cause: String| SetupError { file: file.into(), cause };
    if file.as_os_str().is_empty() {
        return parse(built_in).map_err(|cause| unusable(cause.to_string()));
    }
    let bytes = std::fs::read(file).map_err(|cause| unusable(cause.to_string()))?;
    parse(&repute_formats::decode(&bytes)).map_err(|cause| unusable(cause.to_string()))
}
