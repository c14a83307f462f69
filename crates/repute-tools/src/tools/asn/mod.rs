//! The autonomous system behind an address or a number, in totals and never as a list.

mod sources;
#[cfg(test)]
mod tests;

use std::fmt;
use std::str::FromStr;

use repute_core::search::as_number;
use repute_core::text::Quoted;
use repute_core::{Address, AddressError};
use repute_net::geo::SystemSize;
use serde::Serialize;
use utoipa::ToSchema;

pub use self::sources::{AsnNetwork, AsnSource};
pub(crate) use self::sources::{of_address, origin};
use crate::addresses::public;
use crate::{
    BadParameter, Condition, NetworkReputation, Params, Probe, Report, Text, Tool, ToolError,
    Toolbox,
};

#[derive(Debug, Clone, Serialize, ToSchema)]
pub struct AsnLookup {
    /// A public IPv4 or IPv6 address, or an AS number with or without `AS`.
    #[schema(value_type = String, example = "AS64500")]
    query: AsnQuery,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum AsnQuery {
    Address(Address),
    Number(u32),
}

#[derive(Debug, Clone, Serialize, ToSchema)]
pub struct AsnReport {
    #[schema(value_type = String)]
    pub query: AsnQuery,
    /// Null if no system announces the address, or none has the number.
    #[schema(required)]
    pub network: Option<AsnNetwork>,
    /// Null unless a geo database knows the system.
    #[schema(required)]
    pub size: Option<AsnSize>,
    #[schema(required)]
    pub network_reputation: Option<NetworkReputation>,
}

/// Prefixes are counted as the fewest that cover the system's addresses. It may announce more.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, ToSchema)]
pub struct AsnSize {
    pub ipv4_prefixes: u32,
    pub ipv4_addresses: u64,
    pub ipv6_prefixes: u32,
    /// Its IPv6 addresses in units of a /48, rounded up.
    pub ipv6_48s: u64,
}

impl Tool for AsnLookup {
    type Report = AsnReport;

    const PATH: &str = "/asn/lookup";
    const SUMMARY: &str = "Look up an autonomous system by address or number";

    fn read(params: &Params, _: &Toolbox) -> Result<Self, BadParameter> {
        let query = params.required("query")?;
        if let AsnQuery::Address(address) = query {
            public(address, "query")?;
        }
        Ok(Self { query })
    }

    async fn run(&self, probe: &Probe) -> Result<AsnReport, ToolError> {
        let network = match self.query {
            AsnQuery::Address(address) => of_address(probe, address).await?,
            AsnQuery::Number(asn) => sources::of_number(probe, asn).await?,
        };
        let asn = network.as_ref().map(|network| network.asn);
        let system = asn.and_then(|asn| probe.surroundings.geo.system(asn));
        let community = probe.surroundings.community.as_ref().zip(asn);
        Ok(AsnReport {
            query: self.query,
            network,
            size: system.map(|system| system.size.into()),
            network_reputation: community.map(|(community, asn)| community.network_reputation(asn)),
        })
    }
}

impl Report for AsnReport {
    fn condition(&self) -> Condition {
        if self.network.is_some() { Condition::Ok } else { Condition::Warning }
    }

    fn describe(&self, text: &mut Text) {
        let Some(network) = &self.network else {
            return text.line(format_args!("No autonomous system is known for {}.", self.query));
        };
        let ipv4 =
            |size: AsnSize| format!("{} ({} addresses)", size.ipv4_prefixes, size.ipv4_addresses);
        let ipv6 = |size: AsnSize| format!("{} ({} × /48)", size.ipv6_prefixes, size.ipv6_48s);
        let reported = |NetworkReputation { known_addresses, listed_addresses }| {
            format!("{known_addresses}, of which {listed_addresses} score 75 or more")
        };
        text.line(network.in_words());
        text.gap();
        text.facts([
            ("Country", network.country.map(|country| country.to_string())),
            ("Prefix", network.prefix.map(|prefix| prefix.to_string())),
            ("IPv4 prefixes", self.size.map(ipv4)),
            ("IPv6 prefixes", self.size.map(ipv6)),
            ("Reported addresses", self.network_reputation.map(reported)),
        ]);
    }
}

impl From<SystemSize> for AsnSize {
    fn from(size: SystemSize) -> Self {
        Self {
            ipv4_prefixes: size.ipv4_prefixes,
            ipv4_addresses: size.ipv4_addresses,
            ipv6_prefixes: size.ipv6_prefixes,
            ipv6_48s: size.ipv6_addresses.div_ceil(1 << 80) as u64,
        }
    }
}

impl FromStr for AsnQuery {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        match (text.parse(), as_number(text)) {
            (Ok(address), _) => Ok(Self::Address(address)),
            (_, Some(asn @ 1..)) => Ok(Self::Number(asn)),
            (Err(AddressError::Malformed(_)), _) => Err(format!(
                "{} is neither an address nor an AS number from 1 to {}",
                Quoted::new(text),
                u32::MAX
            )),
            (Err(error), _) => Err(error.to_string()),
        }
    }
}

impl fmt::Display for AsnQuery {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Address(address) => address.fmt(f),
            Self::Number(asn) => write!(f, "AS{asn}"),
        }
    }
}

repute_core::serde_as_text!(AsnQuery);
