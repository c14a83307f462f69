mod denials;
mod signer;
mod verdicts;

use hickory_proto::dnssec::rdata::DS;
use hickory_proto::op::{Message, Query};
use hickory_proto::rr::RecordType;
use repute_net::testing::{DnsServer, Zone};
use serde_json::json;

use self::signer::{Style, TestZone, resolve};
use super::{Dnssec, DnssecReport};
use crate::ToolError;
use crate::settings::Nameserver;
use crate::testing::Bench;

const NSEC3: Style = Style::Nsec3 { iterations: 1, opt_out: false };
const OPT_OUT: Style = Style::Nsec3 { iterations: 0, opt_out: true };

/// A signed root, `org`, and what lies below.
#[derive(Clone)]
struct World {
    zones: Vec<TestZone>,
    anchor: String,
}

fn example(style: Style) -> TestZone {
    TestZone::new("example.org", style)
        .with("example.org", RecordType::A, "192.0.2.1")
        .with("example.org", RecordType::MX, "10 mx1.example.org.")
        .with("example.org", RecordType::MX, "10 mx2.example.org.")
        .with("host.deep.example.org", RecordType::A, "192.0.2.2")
}

impl World {
    fn new(org: Style, children: Vec<(TestZone, Vec<DS>)>) -> Self {
        let org = TestZone::new("org", org);
        let org = children.iter().fold(org, |org, (child, ds)| org.delegating(&child.apex, ds));
        let root = TestZone::new(".", Style::Nsec).delegating(&org.apex, &[org.ds()]);
        let anchor = format!(". DS {}", root.ds());
        let zones = [root, org].into_iter().chain(children.into_iter().map(|(child, _)| child));
        Self { zones: zones.map(TestZone::signed).collect(), anchor }
    }

    /// With the zone properly delegated.
    fn around(zone: TestZone) -> Self {
        let ds = vec![zone.ds()];
        Self::new(Style::Nsec, vec![(zone, ds)])
    }

    async fn check(&self, domain: &str) -> DnssecReport {
        self.check_through(domain, |_, _| ()).await.unwrap()
    }

    /// `meddle` may change each response on its way.
    async fn check_through(
        &self,
        domain: &str,
        meddle: impl Fn(&Query, &mut Message) + Send + Sync + 'static,
    ) -> Result<DnssecReport, ToolError> {
        let zones = self.zones.clone();
        let server = DnsServer::start(move |query, mut response| {
            assert!(response.metadata.checking_disabled);
            resolve(&zones, &query.name, query.query_type, &mut response);
            meddle(query, &mut response);
            Some(response)
        })
        .await;
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, &self.anchor).unwrap();
        let bench = Bench::with(Zone::default(), |settings| {
            settings.resolver = vec![Nameserver(server.address)];
            settings.trust_anchor_file = file.path().into();
        })
        .await;
        bench.run::<Dnssec>(json!({"domain": domain})).await
    }
}

/// The verdict, the status and the broken link.
fn summary(report: &DnssecReport) -> String {
    let link = report.broken_link.as_ref();
    let link =
        link.map(|it| format!(": {} {} {} in {}", it.fault, it.record_type, it.name, it.zone));
    format!("{} {}{}", report.verdict, report.status.word(), link.unwrap_or_default())
}
