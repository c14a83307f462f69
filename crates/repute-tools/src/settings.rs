//! What the operator can set about the diagnostics. `docs/settings.md` explains each.

use std::fmt;
use std::net::{IpAddr, SocketAddr};
use std::path::PathBuf;
use std::str::FromStr;

use repute_core::Period;
use repute_core::text::Quoted;
use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Settings {
    /// For ordinary look-ups. Empty for the system's.
    pub resolver: Vec<Nameserver>,
    pub dns_timeout: Period,
    /// For one whole request, as are the next three.
    pub timeout: Period,
    pub most_queries: u32,
    pub most_dns_bytes: usize,
    pub most_fetches: u32,

    /// Of the page whose headers are checked.
    pub most_redirects: usize,
    /// The DKIM selectors that a caller may name.
    pub most_selectors: usize,
    pub most_user_agent_characters: usize,

    /// Each of these files replaces the built-in data. Empty for none.
    pub resolvers_file: PathBuf,
    pub blocklists_file: PathBuf,
    pub crawlers_file: PathBuf,
    pub dkim_selectors_file: PathBuf,
    pub trust_anchor_file: PathBuf,

    /// Where `ipv4.json`, `ipv6.json` and `asn.json` are.
    pub rdap_bootstrap_url: String,
    /// The DNS zone that maps addresses to AS numbers where no geo file does. Empty for none.
    pub asn_zone: String,

    /// The part of the API's path that is `tools` by default.
    pub namespace: Namespace,
    /// How long an answer is given again, free of charge.
    pub cache_time: Period,
    pub cache_bytes: usize,
    /// How many diagnostics may run at once.
    pub most_running: usize,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            resolver: Vec::new(),
            dns_timeout: Period::seconds(3),
            timeout: Period::seconds(25),
            most_queries: 400,
            most_dns_bytes: 1 << 20,
            most_fetches: 12,
            most_redirects: 3,
            most_selectors: 20,
            most_user_agent_characters: 512,
            resolvers_file: PathBuf::new(),
            blocklists_file: PathBuf::new(),
            crawlers_file: PathBuf::new(),
            dkim_selectors_file: PathBuf::new(),
            trust_anchor_file: PathBuf::new(),
            rdap_bootstrap_url: "https://data.iana.org/rdap".into(),
            asn_zone: "asn.cymru.com".into(),
            namespace: Namespace("tools".into()),
            cache_time: Period::seconds(90),
            cache_bytes: 16 << 20,
            most_running: 32,
        }
    }
}

/// A DNS server's address, with its port unless that is 53.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Nameserver(pub SocketAddr);

impl FromStr for Nameserver {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let without_port = || text.parse::<IpAddr>().map(|ip| (ip, repute_net::dns::PORT).into());
        text.parse().or_else(|_| without_port()).map(Self).map_err(|_| {
            format!(
                "{} is not an address such as 192.0.2.53 or [2001:db8::53]:5353",
                Quoted::new(text)
            )
        })
    }
}

impl fmt::Display for Nameserver {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.0.port() == repute_net::dns::PORT { self.0.ip().fmt(f) } else { self.0.fmt(f) }
    }
}

repute_core::serde_as_text!(Nameserver);

/// One segment of a path.
#[derive(Debug, Clone)]
pub struct Namespace(String);

impl FromStr for Namespace {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let is_word = !text.is_empty()
            && text.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_".contains(&byte));
        is_word.then(|| Self(text.into())).ok_or("use only letters, digits, - and _")
    }
}

impl fmt::Display for Namespace {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

repute_core::serde_as_text!(Namespace);
