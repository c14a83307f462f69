//! The forward-confirmed reverse look-up.
//!
//! Whoever holds an address can point it at any name, so only the way back proves anything. It
//! also means that a stranger picks the names we resolve, so only public addresses are kept.

use std::collections::BTreeSet;

use futures_util::future::join_all;
use hickory_proto::rr::{Name, RData, RecordType};
use repute_core::Address;
use repute_net::dns::Question;
use serde::Serialize;
use utoipa::ToSchema;

use crate::{Domain, Probe, ToolError};

pub(super) const MOST_NAMES: usize = 10;
/// Of one name's addresses, all are compared and so many shown.
const MOST_SHOWN: usize = 8;

/// One PTR record, and where its name leads.
pub(crate) struct Pointer {
    name: Name,
    /// `None` if the name cannot be a host's.
    pub(crate) host: Option<Domain>,
    pub(crate) leads_to: Result<Vec<Address>, ToolError>,
}

impl Pointer {
    pub(crate) fn confirms(&self, address: Address) -> bool {
        self.leads_to.as_ref().is_ok_and(|found| found.contains(&address))
    }
}

/// The resolver is asked nothing about an address that is not public.
pub(crate) async fn pointers(probe: &Probe, address: Address) -> Result<Vec<Pointer>, ToolError> {
    if !address.is_routable() {
        return Ok(Vec::new());
    }
    let answer = probe.ask(Question::new(address.ip().into(), RecordType::PTR)).await?;
    let names = BTreeSet::from_iter(answer.records().filter_map(|record| match &record.data {
        RData::PTR(pointer) => Some(pointer.0.clone()),
        _ => None,
    }));
    let kind = if address.is_ipv4() { RecordType::A } else { RecordType::AAAA };
    Ok(join_all(names.into_iter().take(MOST_NAMES).map(|name| follow(probe, name, kind))).await)
}

async fn follow(probe: &Probe, name: Name, kind: RecordType) -> Pointer {
    let host = Domain::from_name(&name);
    let leads_to = match &host {
        Some(host) => probe
            .look_up(host, kind)
            .await
            .map(|answer| answer.addresses().filter(|found| found.is_routable()).collect()),
        None => Ok(Vec::new()),
    };
    Pointer { name, host, leads_to }
}

repute_core::words! {
    /// `mismatch`: no name leads back. `missing`: there is no PTR record. `not_applicable`: the
    /// address is not public. `error`: a look-up failed, so nothing is known.
    #[derive(ToSchema)]
    #[schema(rename_all = "snake_case")]
    pub enum ReverseStatus {
        Confirmed = "confirmed",
        Mismatch = "mismatch",
        Missing = "missing",
        NotApplicable = "not_applicable",
        Error = "error",
    }
}

/// The reverse DNS of one address.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, ToSchema)]
pub struct ReverseLookup {
    #[schema(value_type = String, example = "192.0.2.25")]
    pub ip: Address,
    pub status: ReverseStatus,
    /// The first name that leads back to the address.
    #[schema(required, example = "mail.example.org")]
    pub hostname: Option<String>,
    /// The PTR records, up to ten.
    pub names: Vec<ReverseName>,
    /// Why the status is `error`.
    #[schema(required)]
    pub error: Option<String>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, ToSchema)]
pub struct ReverseName {
    pub name: String,
    /// Whether it leads back to the address. Null if that look-up failed.
    #[schema(required)]
    pub confirmed: Option<bool>,
    /// Its public addresses of the same family, up to eight.
    #[schema(value_type = Vec<String>)]
    pub addresses: Vec<Address>,
}

/// The failure that leaves open whether `address` has a confirmed name.
pub(super) fn failure(
    address: Address,
    found: &Result<Vec<Pointer>, ToolError>,
) -> Option<&ToolError> {
    match found {
        Err(error) => Some(error),
        Ok(pointers) if pointers.iter().any(|pointer| pointer.confirms(address)) => None,
        Ok(pointers) => pointers.iter().find_map(|pointer| pointer.leads_to.as_ref().err()),
    }
}

impl ReverseLookup {
    pub(crate) fn new(ip: Address, found: &Result<Vec<Pointer>, ToolError>) -> Self {
        let names =
            Vec::from_iter(found.iter().flatten().map(|pointer| ReverseName::new(ip, pointer)));
        let hostname =
            names.iter().find(|name| name.confirmed == Some(true)).map(|name| name.name.clone());
        let error = failure(ip, found).map(ToolError::to_string);
        let status = if !ip.is_routable() {
            ReverseStatus::NotApplicable
        } else if hostname.is_some() {
            ReverseStatus::Confirmed
        } else if error.is_some() {
            ReverseStatus::Error
        } else if names.is_empty() {
            ReverseStatus::Missing
        } else {
            ReverseStatus::Mismatch
        };
        Self { ip, status, hostname, names, error }
    }

    pub(crate) fn in_words(&self) -> String {
        let first = self.names.first().map(|first| &first.name);
        match (&self.hostname, &self.error, first) {
            (Some(hostname), ..) => format!("{hostname} (confirmed)"),
            (_, Some(error), _) => format!("unknown ({error})"),
            (.., Some(name)) => format!("{name} (does not lead back)"),
            _ if self.status == ReverseStatus::NotApplicable => "not looked up".into(),
            _ => "none".into(),
        }
    }
}

impl ReverseName {
    fn new(ip: Address, pointer: &Pointer) -> Self {
        let addresses = BTreeSet::from_iter(pointer.leads_to.iter().flatten().copied());
        Self {
            name: pointer.host.as_ref().map_or_else(|| pointer.name.to_ascii(), Domain::to_string),
            confirmed: pointer.leads_to.is_ok().then(|| pointer.confirms(ip)),
            addresses: addresses.into_iter().take(MOST_SHOWN).collect(),
        }
    }
}
