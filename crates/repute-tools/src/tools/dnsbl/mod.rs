//! Whether an address is on the DNS blocklists that mail servers consult.

mod ask;
mod lists;
mod report;
#[cfg(test)]
mod tests;

use futures_util::future::join_all;
use itertools::Itertools;
use serde::Serialize;
use utoipa::ToSchema;

pub(crate) use self::lists::Blocklists;
pub use self::lists::{DnsblCode, DnsblCodeKind};
pub use self::report::{DnsblCounts, DnsblReport, DnsblResult, DnsblStatus};
use crate::addresses::public_target;
use crate::{BadParameter, Domain, Params, Probe, Target, Tool, ToolError, Toolbox};

pub const BUILT_IN: &str = include_str!("../../../data/blocklists.toml");

const MOST_NAMED: usize = 100;

#[derive(Debug, Clone, Serialize, ToSchema)]
pub struct Dnsbl {
    /// A public IPv4 or IPv6 address, or a domain, which is resolved first.
    #[schema(value_type = String, example = "192.0.2.25")]
    ip: Target,
    /// The zones to ask, from among those configured. Empty for all.
    #[schema(value_type = Vec<String>, required = false, max_items = 100, example = json!(["zen.spamhaus.org"]))]
    lists: Vec<Domain>,
}

impl Tool for Dnsbl {
    type Report = DnsblReport;

    const PATH: &str = "/dnsbl/check";
    const SUMMARY: &str = "Look for an address on DNS blocklists";

    fn read(params: &Params, toolbox: &Toolbox) -> Result<Self, BadParameter> {
        let ip = match params.required("ip")? {
            // Administrators ask for it to see what a listing looks like.
            Target::Address(point) if point.ip() == ask::ALWAYS_LISTED => Target::Address(point),
            other => public_target(other, "ip")?,
        };
        let lists: Vec<Domain> = params.list("lists", MOST_NAMED)?;
        let zones = || toolbox.blocklists.all.iter().map(|list| &list.zone);
        if let Some(unknown) = lists.iter().find(|zone| !zones().contains(zone)) {
            let cause = format!("{unknown} is not one of {}", zones().join(", "));
            return Err(BadParameter::invalid("lists", cause));
        }
        Ok(Self { ip, lists })
    }

    async fn run(&self, probe: &Probe) -> Result<DnsblReport, ToolError> {
        let address = probe.address_of(&self.ip, "ip").await?;
        let lists = probe.toolbox.blocklists.all.iter();
        let chosen = lists.filter(|list| self.lists.is_empty() || self.lists.contains(&list.zone));
        let results = join_all(chosen.map(|list| ask::ask(probe, list, address))).await;
        Ok(DnsblReport::new(self.ip.clone(), address, results))
    }
}
