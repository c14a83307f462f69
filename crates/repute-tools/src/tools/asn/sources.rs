//! Where AS data comes from: the geo databases, or else a DNS zone laid out as Team Cymru's.

use repute_core::text::cut;
use repute_core::{Address, Country, Network};
use serde::Serialize;
use utoipa::ToSchema;

use crate::addresses::name_in;
use crate::{Domain, Probe, ToolError};

const MOST_NAME_BYTES: usize = 200;

repute_core::words! {
    #[derive(ToSchema)]
    #[schema(rename_all = "snake_case")]
    pub enum AsnSource {
        GeoDatabase = "geo_database",
        Dns = "dns",
    }
}

/// An autonomous system.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, ToSchema)]
pub struct AsnNetwork {
    #[schema(example = 64500)]
    pub asn: u32,
    #[schema(required)]
    pub name: Option<String>,
    /// The country of the address, or else the one in which the system is registered.
    #[schema(value_type = Option<String>, required, example = "DE")]
    pub country: Option<Country>,
    /// The announced prefix that holds the address. Only the DNS tells it.
    #[schema(value_type = Option<String>, required)]
    pub prefix: Option<Network>,
    pub source: AsnSource,
}

impl AsnNetwork {
    pub(crate) fn in_words(&self) -> String {
        format!("AS{} {}", self.asn, self.name.as_deref().unwrap_or("(no name)"))
    }
}

/// The system that announces a public address, if any does. Its name may be lacking.
pub(crate) async fn origin(
    probe: &Probe,
    address: Address,
) -> Result<Option<AsnNetwork>, ToolError> {
    let location = probe.surroundings.geo.locate(address);
    if let Some(asn) = location.asn {
        let (name, country) = (location.isp.map(String::from), location.country);
        return Ok(Some(AsnNetwork {
            asn,
            name,
            country,
            prefix: None,
            source: AsnSource::GeoDatabase,
        }));
    }
    let Some(zone) = zone(probe, if address.is_ipv4() { "origin" } else { "origin6" })? else {
        return Ok(None);
    };
    let routes = records(probe, &name_in(&zone, address.ip())?, read_route).await?;
    let narrowest =
        routes.into_iter().min_by_key(|route| (route.prefix.map(Network::host_bits), route.asn));
    Ok(narrowest.map(|route| AsnNetwork { country: location.country.or(route.country), ..route }))
}

/// The same, with its name.
pub(crate) async fn of_address(
    probe: &Probe,
    address: Address,
) -> Result<Option<AsnNetwork>, ToolError> {
    let Some(mut network) = origin(probe, address).await? else { return Ok(None) };
    if network.source == AsnSource::Dns {
        network.name = of_number(probe, network.asn).await?.and_then(|system| system.name);
    }
    Ok(Some(network))
}

pub(super) async fn of_number(probe: &Probe, asn: u32) -> Result<Option<AsnNetwork>, ToolError> {
    if let Some(system) = probe.surroundings.geo.system(asn) {
        let name = system.name.map(String::from);
        return Ok(Some(AsnNetwork {
            asn,
            name,
            country: None,
            prefix: None,
            source: AsnSource::GeoDatabase,
        }));
    }
    let Some(name) = zone(probe, &format!("as{asn}"))? else { return Ok(None) };
    Ok(records(probe, &name, read_system).await?.into_iter().find(|system| system.asn == asn))
}

/// A name under the AS zone. `None` if there is no zone, and so the geo databases have the last word.
fn zone(probe: &Probe, label: &str) -> Result<Option<Domain>, ToolError> {
    let zone = &probe.toolbox.settings.asn_zone;
    let unusable =
        |cause: &str| ToolError::Upstream(format!("this service has no AS data: {cause}"));
    if !zone.is_empty() {
        let name = Domain::exact(&format!("{label}.{zone}"));
        name.map(Some).ok_or_else(|| unusable("its asn_zone is not a domain name"))
    } else if probe.surroundings.geo.files().any(|file| file.provides.asn) {
        Ok(None)
    } else {
        Err(unusable("it has neither a geo database with AS numbers nor an asn_zone"))
    }
}

/// Records of which none can be read are a failure, and do not mean that there is no system.
async fn records(
    probe: &Probe,
    name: &Domain,
    read: fn(&str) -> Option<AsnNetwork>,
) -> Result<Vec<AsnNetwork>, ToolError> {
    let texts = probe.texts(name).await?;
    let found = Vec::from_iter(texts.iter().filter_map(|text| read(text)));
    if found.is_empty() && !texts.is_empty() {
        return Err(ToolError::Upstream(format!("the AS data at {name} cannot be read")));
    }
    Ok(found)
}

/// Reads `64500 64501 | 192.0.2.0/24 | DE | ripencc | 2010-01-31`. The first origin counts.
pub(super) fn read_route(text: &str) -> Option<AsnNetwork> {
    let mut fields = text.split('|');
    Some(AsnNetwork {
        asn: fields.next()?.split_whitespace().next()?.parse().ok()?,
        prefix: Some(fields.next()?.parse().ok()?),
        country: fields.next().and_then(read_country),
        name: None,
        source: AsnSource::Dns,
    })
}

/// Reads `64500 | DE | ripencc | 2010-01-31 | EXAMPLE-NET, DE`.
pub(super) fn read_system(text: &str) -> Option<AsnNetwork> {
    let mut fields = text.splitn(5, '|').map(str::trim);
    Some(AsnNetwork {
        asn: fields.next()?.parse().ok()?,
        country: read_country(fields.next()?),
        name: fields
            .nth(2)
            .filter(|name| !name.is_empty())
            .map(|name| cut(name, MOST_NAME_BYTES).into()),
        prefix: None,
        source: AsnSource::Dns,
    })
}

/// `ZZ` stands for an unknown country.
fn read_country(text: &str) -> Option<Country> {
    text.parse().ok().filter(|country: &Country| country.code() != "ZZ")
}
