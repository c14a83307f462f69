//! What the diagnostics about addresses have in common.
//!
//! They take only public addresses and show no others, because the operator's resolver may know
//! the operator's internal network.

use std::net::IpAddr;

use itertools::Itertools;
use repute_core::{Address, PublicAddress};

use crate::{BadParameter, Domain, Reputation, Target, ToolError};

pub(crate) fn public(address: Address, parameter: &'static str) -> Result<Address, BadParameter> {
    PublicAddress::try_from(address)
        .map(PublicAddress::get)
        .map_err(|cause| BadParameter::invalid(parameter, cause))
}

pub(crate) fn public_target(
    target: Target,
    parameter: &'static str,
) -> Result<Target, BadParameter> {
    match target {
        Target::Address(address) => public(address, parameter).map(Target::Address),
        Target::Domain(_) => Ok(target),
    }
}

pub(crate) fn no_public_address(domain: &Domain, parameter: &'static str) -> BadParameter {
    BadParameter::invalid(parameter, format!("{domain} has no public address"))
}

/// Where `zone` keeps what it knows about `ip`: under its octets or nibbles, in reverse.
///
/// It takes no [`Address`], to which the IPv6 test points of blocklists are IPv4 addresses.
pub(crate) fn name_in(zone: &Domain, ip: IpAddr) -> Result<Domain, ToolError> {
    let labels = match ip {
        IpAddr::V4(ip) => ip.octets().iter().rev().join("."),
        IpAddr::V6(ip) => format!("{:032x}", ip.to_bits()).chars().rev().join("."),
    };
    zone.child(&labels)
        .ok_or_else(|| ToolError::Upstream(format!("the name of the zone {zone} is too long")))
}

impl Reputation {
    pub(crate) fn in_words(&self) -> String {
        match self.last_reported_at {
            Some(last) => format!(
                "score {} of 100; reports: {}, the last at {last}",
                self.score, self.total_reports
            ),
            None => format!("score {} of 100; no reports", self.score),
        }
    }
}
