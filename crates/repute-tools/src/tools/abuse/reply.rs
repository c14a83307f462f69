//! What an RDAP reply says about a network (RFC 9083).

use std::net::Ipv4Addr;

use repute_core::{Address, Country, Network};
use repute_net::http::Url;
use serde::Serialize;
use serde_json::Value;
use utoipa::ToSchema;

use super::contacts::{self, AbuseOtherContact, AbuseSource};
use super::entity::{Entity, items, text};
use crate::Domain;

const REGISTRIES: [(&str, &str); 6] = [
    ("afrinic.net", "AFRINIC"),
    ("apnic.net", "APNIC"),
    ("arin.net", "ARIN"),
    ("lacnic.net", "LACNIC"),
    ("registro.br", "Registro.br"),
    ("ripe.net", "RIPE NCC"),
];
/// For their blocks, APNIC may name only them and not the holder.
const NATIONAL_REGISTRIES: [&str; 2] = ["JPNIC", "KRNIC"];

#[derive(Debug, Clone, PartialEq, Eq)]
pub(super) struct Registration {
    pub(super) registry: String,
    pub(super) national_registry: Option<&'static str>,
    pub(super) block: AbuseBlock,
    pub(super) holder: Option<String>,
    pub(super) country: Option<Country>,
    pub(super) abuse: Option<(String, AbuseSource)>,
    pub(super) other_contacts: Vec<AbuseOtherContact>,
}

/// A range of addresses as a registry has it.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, ToSchema)]
pub struct AbuseBlock {
    #[schema(value_type = String, example = "192.0.2.0")]
    pub start: Address,
    #[schema(value_type = String, example = "192.0.2.255")]
    pub end: Address,
    /// The fewest prefixes that cover it.
    #[schema(value_type = Vec<String>, example = json!(["192.0.2.0/24"]))]
    pub cidrs: Vec<Network>,
    #[schema(required)]
    pub name: Option<String>,
    #[schema(required)]
    pub handle: Option<String>,
}

impl Registration {
    /// `url` is the one that answered. `None` if the reply describes no network.
    pub(super) fn read(body: &[u8], url: &Url) -> Option<Self> {
        let reply: Value = serde_json::from_str(&String::from_utf8_lossy(body)).ok()?;
        let (block, entities) = (AbuseBlock::read(&reply)?, Entity::all_in(&reply));
        let abuse = contacts::abuse_mailbox(&reply, &entities);
        let chosen = abuse.as_ref().map(|(mailbox, _)| mailbox.as_str());
        let labels = || entities.iter().map(|entity| entity.handle()).chain(text(&reply, "name"));
        let is_named =
            |registry: &&str| labels().any(|label| label.split('-').any(|word| word == *registry));
        Some(Self {
            registry: registry(&reply, url.host_str()?),
            national_registry: NATIONAL_REGISTRIES.into_iter().find(is_named),
            block,
            holder: holder(&reply).map(String::from),
            country: text(&reply, "country").and_then(|code| code.parse().ok()),
            other_contacts: contacts::others(&entities, chosen),
            abuse,
        })
    }
}

fn registry(reply: &Value, host: &str) -> String {
    let name_of = |host: &str| {
        let host = Domain::exact(host)?;
        let is_at = |domain| Domain::exact(domain).is_some_and(|domain| host.is_within(&domain));
        REGISTRIES.into_iter().find_map(|(domain, name)| is_at(domain).then_some(name))
    };
    name_of(host).or_else(|| name_of(text(reply, "port43")?)).unwrap_or(host).into()
}

/// The registrant, or else the description that APNIC gives instead, or else the block's name.
fn holder(reply: &Value) -> Option<&str> {
    let is_maintainer =
        |entity: &Entity| entity.handle().split('-').any(|word| word.eq_ignore_ascii_case("mnt"));
    // AFRINIC gives its organisations no role.
    let may_hold = |entity: &Entity| {
        entity.has_role("registrant") || entity.is_organisation() && entity.roles().next().is_none()
    };
    let registrant = Entity::children_of(reply)
        .filter(|entity| may_hold(entity) && !is_maintainer(entity) && entity.name().is_some())
        .min_by_key(|entity| !entity.is_organisation());
    let description =
        items(reply, "remarks").find(|remark| text(remark, "title") == Some("description"));
    registrant
        .and_then(Entity::name)
        .or_else(|| text(description?, "description"))
        .or_else(|| text(reply, "name"))
}

impl AbuseBlock {
    fn read(reply: &Value) -> Option<Self> {
        let bounds =
            || Some((bound(text(reply, "startAddress")?)?, bound(text(reply, "endAddress")?)?));
        let prefixes = || items(reply, "cidr0_cidrs").filter_map(prefix);
        let (start, end) = bounds().or_else(|| {
            prefixes().map(Network::first).min().zip(prefixes().map(Network::last).max())
        })?;
        let cidrs = Network::spanning(start, end);
        let [name, handle] = ["name", "handle"].map(|key| text(reply, key).map(String::from));
        (!cidrs.is_empty()).then_some(Self { start, end, cidrs, name, handle })
    }
}

/// Also reads `192.000.002.000`, which is decimal here, and `192.0.2.0/32`.
fn bound(text: &str) -> Option<Address> {
    let text = text.split('/').next()?;
    text.parse().ok().or_else(|| {
        let octets: Vec<u8> =
            text.split('.').map(|octet| octet.parse().ok()).collect::<Option<_>>()?;
        Some(Ipv4Addr::from(<[u8; 4]>::try_from(octets).ok()?).into())
    })
}

fn prefix(cidr: &Value) -> Option<Network> {
    let first = text(cidr, "v4prefix").or_else(|| text(cidr, "v6prefix"))?;
    Network::new(bound(first)?, cidr.get("length")?.as_u64()?.try_into().ok()?)
}
