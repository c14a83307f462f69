//! Whether an address has a name, and whether that name leads back to it.

mod advice;
mod lookup;
#[cfg(test)]
mod tests;

use futures_util::future::join_all;
use itertools::Itertools;
use serde::Serialize;
use utoipa::ToSchema;

pub(crate) use self::lookup::{Pointer, pointers};
pub use self::lookup::{ReverseLookup, ReverseName, ReverseStatus};
use crate::addresses::{no_public_address, public_target};
use crate::{
    BadParameter, Condition, Findings, Params, Probe, Report, Status, Target, Text, Tool,
    ToolError, Toolbox,
};

/// With ten names each, these stay within the default limit on queries.
const MOST_ADDRESSES: usize = 32;

#[derive(Debug, Clone, Serialize, ToSchema)]
pub struct ReverseDns {
    /// A public IPv4 or IPv6 address, or a host name whose addresses are each checked.
    #[schema(value_type = String, example = "192.0.2.25")]
    query: Target,
}

#[derive(Debug, Clone, Serialize, ToSchema)]
pub struct ReverseDnsReport {
    #[schema(value_type = String)]
    pub query: Target,
    pub status: Status,
    /// One for each address, IPv4 first.
    pub results: Vec<ReverseLookup>,
    pub findings: Findings,
}

impl Tool for ReverseDns {
    type Report = ReverseDnsReport;

    const PATH: &str = "/reverse-dns/check";
    const SUMMARY: &str = "Check that an address has a name that leads back to it";

    fn read(params: &Params, _: &Toolbox) -> Result<Self, BadParameter> {
        Ok(Self { query: public_target(params.required("query")?, "query")? })
    }

    async fn run(&self, probe: &Probe) -> Result<ReverseDnsReport, ToolError> {
        let (mut addresses, domain) = match &self.query {
            Target::Address(address) => (vec![*address], None),
            Target::Domain(domain) => (probe.addresses(domain).await?, Some(domain)),
        };
        addresses.retain(|address| address.is_routable());
        if let Some(domain) = domain.filter(|_| addresses.is_empty()) {
            return Err(no_public_address(domain, "query").into());
        }
        let mut findings = Findings::default();
        if addresses.len() > MOST_ADDRESSES {
            findings.warn(
                "reverse_too_many_addresses",
                format!("Only {MOST_ADDRESSES} of {} addresses were checked.", addresses.len()),
                "Check the others one by one.",
            );
            addresses.truncate(MOST_ADDRESSES);
        }

        let found = join_all(addresses.iter().map(|address| pointers(probe, *address))).await;
        let found = || addresses.iter().copied().zip(&found);
        let failures: Option<Vec<_>> =
            found().map(|(ip, found)| lookup::failure(ip, found)).collect();
        // If every look-up failed, there is nothing to report.
        if let Some(error) = failures.into_iter().flatten().next() {
            return Err(error.clone());
        }
        let results = Vec::from_iter(found().map(|(ip, found)| ReverseLookup::new(ip, found)));
        results.iter().for_each(|result| advice::judge(result, domain, &mut findings));
        let status = status(&results, &findings);
        Ok(ReverseDnsReport { query: self.query.clone(), status, results, findings })
    }
}

fn status(results: &[ReverseLookup], findings: &Findings) -> Status {
    let statuses = || results.iter().map(|result| result.status);
    match findings.status() {
        _ if statuses().all(|status| status == ReverseStatus::Missing) => Status::Missing,
        Status::Fail => Status::Fail,
        _ if statuses().contains(&ReverseStatus::Error) => Status::Error,
        status => status,
    }
}

impl Report for ReverseDnsReport {
    fn condition(&self) -> Condition {
        self.status.into()
    }

    fn describe(&self, text: &mut Text) {
        text.line(format_args!("Reverse DNS of {}: {}", self.query, self.status.word()));
        text.gap();
        text.table(self.results.iter().map(|result| [result.ip.to_string(), result.in_words()]));
        text.findings(&self.findings);
    }
}
