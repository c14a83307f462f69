//! What the service sees of its caller. No part that fails takes the others with it.

use repute_core::{Address, Country};
use serde::Serialize;
use utoipa::ToSchema;

use super::asn::{self, AsnNetwork};
use super::reverse_dns::{ReverseLookup, pointers};
use crate::{
    BadParameter, Condition, Params, Probe, Report, Reputation, Text, Tool, ToolError, Toolbox,
};

#[derive(Debug, Clone, Serialize, ToSchema)]
pub struct Whoami {
    /// The caller's address.
    #[schema(value_type = String, example = "192.0.2.25")]
    ip: Address,
}

#[derive(Debug, Clone, Serialize, ToSchema)]
pub struct WhoamiReport {
    #[schema(value_type = String, example = "192.0.2.25")]
    pub ip: Address,
    /// 4 or 6.
    pub ip_version: u8,
    /// False for a private or loopback address, about which the DNS is not asked.
    pub is_public: bool,
    pub reverse_dns: ReverseLookup,
    /// Null if no autonomous system announces the address, or if there is a `network_error`.
    #[schema(required)]
    pub network: Option<AsnNetwork>,
    #[schema(required)]
    pub network_error: Option<String>,
    pub location: WhoamiLocation,
    #[schema(required)]
    pub reputation: Option<Reputation>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, ToSchema)]
pub struct WhoamiLocation {
    #[schema(value_type = Option<String>, required, example = "DE")]
    pub country: Option<Country>,
}

impl Tool for Whoami {
    type Report = WhoamiReport;

    const PATH: &str = "/whoami";
    const SUMMARY: &str = "Show the caller's address, name, network and reputation";

    fn read(params: &Params, _: &Toolbox) -> Result<Self, BadParameter> {
        Ok(Self { ip: params.required("ip")? })
    }

    async fn run(&self, probe: &Probe) -> Result<WhoamiReport, ToolError> {
        let (ip, is_public, surroundings) = (self.ip, self.ip.is_routable(), &probe.surroundings);
        let network = async { if is_public { asn::of_address(probe, ip).await } else { Ok(None) } };
        let (pointers, network) = tokio::join!(pointers(probe, ip), network);
        let network_error = network.as_ref().err().map(ToolError::to_string);
        let network = network.unwrap_or_default();
        let country = surroundings.geo.locate(ip).country.or_else(|| network.as_ref()?.country);
        Ok(WhoamiReport {
            ip,
            ip_version: if ip.is_ipv4() { 4 } else { 6 },
            is_public,
            reverse_dns: ReverseLookup::new(ip, &pointers),
            network,
            network_error,
            location: WhoamiLocation { country },
            reputation: surroundings.community.as_ref().map(|community| community.reputation(ip)),
        })
    }
}

impl Report for WhoamiReport {
    fn condition(&self) -> Condition {
        let failed = self.reverse_dns.error.is_some() || self.network_error.is_some();
        if failed { Condition::Unknown } else { Condition::Ok }
    }

    fn describe(&self, text: &mut Text) {
        let scope = if self.is_public { "" } else { " (not public)" };
        let unknown = self.network_error.as_ref().map(|error| format!("unknown ({error})"));
        text.facts([
            ("Address", Some(format!("{}{scope}", self.ip))),
            ("Reverse DNS", Some(self.reverse_dns.in_words())),
            ("Network", self.network.as_ref().map(AsnNetwork::in_words).or(unknown)),
            ("Country", self.location.country.map(|country| country.to_string())),
            ("Reputation", self.reputation.as_ref().map(Reputation::in_words)),
        ]);
    }
}

#[cfg(test)]
mod tests {
    use hickory_proto::rr::RecordType::{A, PTR};
    use repute_net::testing::Zone;
    use serde_json::json;

    use super::*;
    use crate::testing::{Bench, described};
    use crate::tools::address_fixtures::{community, geo};
    use crate::tools::reverse_dns::ReverseStatus;

    async fn bench() -> Bench {
        let zone = Zone::default()
            .with("25.2.0.192.in-addr.arpa", PTR, "mail.example.org.")
            .with("mail.example.org", A, "192.0.2.25")
            .failing("26.2.0.192.in-addr.arpa", None)
            .failing("7.100.51.198.origin.asn.example", None);
        let mut bench =
            Bench::with(zone, |settings| settings.asn_zone = "asn.example".into()).await;
        bench.surroundings.geo = geo();
        bench.surroundings.community = community();
        bench
    }

    #[tokio::test]
    async fn a_caller_learns_all_that_is_known() {
        let report = bench().await.run::<Whoami>(json!({"ip": "192.0.2.25"})).await.unwrap();
        insta::assert_snapshot!(described(&report));
    }

    #[tokio::test]
    async fn a_failed_part_is_shown_as_failed_beside_the_rest() {
        let bench = bench().await;
        let report = bench.run::<Whoami>(json!({"ip": "192.0.2.26"})).await.unwrap();
        assert_eq!(report.reverse_dns.status, ReverseStatus::Error);
        assert!(report.network.is_some() && report.reputation.is_some());
        let report = bench.run::<Whoami>(json!({"ip": "198.51.100.7"})).await.unwrap();
        assert_eq!(report.reverse_dns.status, ReverseStatus::Missing);
        assert!(report.network_error.is_some());
    }

    #[tokio::test]
    async fn a_private_caller_is_answered_without_the_dns() {
        let bench = bench().await;
        for ip in ["127.0.0.1", "10.0.0.5", "::1", "fd00::1"] {
            let report = bench.run::<Whoami>(json!({"ip": ip})).await.unwrap();
            assert_eq!(report.reverse_dns.status, ReverseStatus::NotApplicable);
            assert_eq!((report.is_public, report.condition()), (false, Condition::Ok));
        }
        assert!(bench.dns.questions().is_empty());
    }
}
