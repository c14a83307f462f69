//! The blocklists, and what their answers mean.

use std::collections::BTreeMap;
use std::net::IpAddr;
use std::path::Path;

use itertools::Itertools;
use repute_core::Address;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::{BUILT_IN, DnsblStatus};
use crate::memo::Memo;
use crate::toolbox::load;
use crate::{Domain, SetupError};

pub(crate) struct Blocklists {
    pub(super) all: Vec<Blocklist>,
    /// What the test points showed, by zone and by whether they were those of IPv4.
    pub(super) tested: Memo<(Domain, bool), Result<(), String>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
    list: Vec<Blocklist>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Blocklist {
    pub(super) name: String,
    pub(super) zone: Domain,
    pub(super) ipv6_zone: Option<Domain>,
    pub(super) website: Option<String>,
    listed: BTreeMap<Address, String>,
    #[serde(default)]
    policy: BTreeMap<Address, String>,
    #[serde(default)]
    harmless: BTreeMap<Address, String>,
}

repute_core::words! {
    /// `listed` accuses the address, `policy` says that it should send no mail directly, and
    /// `harmless` is no listing. `refusal` and `undocumented` say nothing about the address.
    #[derive(ToSchema)]
    #[schema(rename_all = "snake_case")]
    pub enum DnsblCodeKind {
        // In the order in which they decide, when a list answers with several.
        Refusal = "refusal",
        Listed = "listed",
        Policy = "policy",
        Undocumented = "undocumented",
        Harmless = "harmless",
    }
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, ToSchema)]
pub struct DnsblCode {
    /// Null if it is a private address, as a resolver that rewrites answers may give.
    #[schema(value_type = Option<String>, required, example = "127.0.0.2")]
    pub code: Option<Address>,
    pub kind: DnsblCodeKind,
    pub meaning: String,
}

impl Blocklists {
    pub(crate) fn load(file: &Path) -> Result<Self, SetupError> {
        let all = load(file, BUILT_IN, |text| {
            let File { list } = toml::from_str(text).map_err(|cause| cause.to_string())?;
            if let Some(zone) = list.iter().map(|list| &list.zone).duplicates().next() {
                return Err(format!("the zone {zone} is there twice"));
            }
            if let Some(nameless) = list.iter().find(|list| list.name.trim().is_empty()) {
                return Err(format!("the list at {} has no name", nameless.zone));
            }
            if list.is_empty() { Err("it has no list".into()) } else { Ok(list) }
        })?;
        Ok(Self { tested: Memo::new(2 * all.len()), all })
    }

    pub(crate) fn names(&self) -> impl Iterator<Item = (&Domain, &str)> {
        self.all.iter().map(|list| (&list.zone, list.name.as_str()))
    }
}

impl Blocklist {
    pub(super) fn zone_for(&self, address: Address) -> Option<&Domain> {
        if address.is_ipv4() { Some(&self.zone) } else { self.ipv6_zone.as_ref() }
    }

    pub(super) fn decode(&self, code: Address) -> DnsblCode {
        let tables = [
            (DnsblCodeKind::Listed, &self.listed),
            (DnsblCodeKind::Policy, &self.policy),
            (DnsblCodeKind::Harmless, &self.harmless),
        ];
        let documented = || {
            tables.into_iter().find_map(|(kind, table)| Some((kind, table.get(&code)?.as_str())))
        };
        let (kind, meaning) = refusal(code)
            .map(|meaning| (DnsblCodeKind::Refusal, meaning))
            .or_else(documented)
            .unwrap_or((DnsblCodeKind::Undocumented, "the list's answer has no known meaning"));
        let shown = code.ip().is_loopback() || code.is_routable();
        DnsblCode { code: shown.then_some(code), kind, meaning: meaning.into() }
    }
}

/// The answers that mean the same on every list.
fn refusal(code: Address) -> Option<&'static str> {
    let IpAddr::V4(code) = code.ip() else { return None };
    Some(match code.octets() {
        [127, 255, 255, 252] => "the list finds the name of its zone mistyped",
        [127, 255, 255, 254] => "the list refuses queries that come through a public resolver",
        [127, 255, 255, 255] => "the list has had too many queries from this resolver",
        [127, 255, 255, _] => "the list refuses the query",
        [127, ..] => return None,
        _ => "the answer is outside 127.0.0.0/8, so the zone is parked or the resolver rewrites it",
    })
}

impl DnsblCodeKind {
    pub(super) fn status(self) -> DnsblStatus {
        match self {
            Self::Listed | Self::Policy => DnsblStatus::Listed,
            Self::Refusal | Self::Undocumented => DnsblStatus::Unknown,
            Self::Harmless => DnsblStatus::Clean,
        }
    }
}
