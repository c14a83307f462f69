use hickory_proto::rr::Name;
use hickory_proto::rr::RecordType::{A, AAAA, CNAME, PTR};
use repute_core::testing::address;
use repute_net::testing::Zone;
use serde_json::json;

use super::*;
use crate::testing::{Bench, codes, described};

const REVERSE: &str = "25.2.0.192.in-addr.arpa";

fn mail_server() -> Zone {
    Zone::default().with(REVERSE, PTR, "Mail.Example.org.").with(
        "mail.example.org",
        A,
        "192.0.2.25",
    )
}

async fn check(zone: Zone, query: &str) -> Result<ReverseDnsReport, ToolError> {
    Bench::new(zone).await.run::<ReverseDns>(json!({"query": query})).await
}

#[tokio::test]
async fn a_name_that_leads_back_is_confirmed_in_either_family() {
    let reverse = Name::from(address("2001:db8::25").ip()).to_ascii();
    let zone = mail_server().with(&reverse, PTR, "mail.example.org.");
    let zone = zone.with("mail.example.org", AAAA, "2001:db8::25");
    let report = check(zone, "mail.example.org").await.unwrap();
    assert_eq!((report.status, codes(&report.findings)), (Status::Pass, vec![]));
    let hostnames = Vec::from_iter(report.results.iter().map(|result| result.hostname.as_deref()));
    assert_eq!(hostnames, [Some("mail.example.org"); 2]);
}

#[tokio::test]
async fn a_classless_delegation_is_followed_and_a_default_name_noticed() {
    let zone = Zone::default()
        .with(REVERSE, CNAME, "25.0-63.2.0.192.in-addr.arpa.")
        .with("25.0-63.2.0.192.in-addr.arpa", PTR, "ip-25-2-0-192.isp.example.")
        .with("ip-25-2-0-192.isp.example", A, "192.0.2.25");
    let report = check(zone, "192.0.2.25").await.unwrap();
    assert_eq!(
        (report.status, codes(&report.findings)),
        (Status::Pass, vec!["reverse_generic_name"])
    );
}

#[tokio::test]
async fn every_address_of_a_name_is_judged() {
    let zone = mail_server()
        .with("mx.example.org", A, "192.0.2.25")
        .with("mx.example.org", A, "192.0.2.26")
        .with("mx.example.org", A, "192.0.2.27")
        .with("26.2.0.192.in-addr.arpa", PTR, "mail.example.org.");
    insta::assert_snapshot!(described(&check(zone, "mx.example.org").await.unwrap()));
}

#[tokio::test]
async fn one_good_name_confirms_and_a_stray_one_warns() {
    let report = check(mail_server().with(REVERSE, PTR, "a.example."), "192.0.2.25").await.unwrap();
    assert_eq!(report.results[0].status, ReverseStatus::Confirmed);
    assert_eq!(codes(&report.findings), ["reverse_stray_name", "reverse_several_names"]);
}

#[tokio::test]
async fn a_failed_look_up_is_neither_missing_nor_a_mismatch() {
    assert_eq!(check(Zone::default(), "192.0.2.25").await.unwrap().status, Status::Missing);
    for name in [REVERSE, "mail.example.org"] {
        let outcome = check(mail_server().failing(name, None), "192.0.2.25").await;
        assert!(matches!(outcome, Err(ToolError::Dns { .. })), "{name}");
    }
    let zone = mail_server().with("mail.example.org", A, "192.0.2.26");
    let report = check(zone.failing("26.2.0.192.in-addr.arpa", None), "mail.example.org").await;
    assert_eq!(report.unwrap().status, Status::Error);
}

#[tokio::test]
async fn a_flood_of_names_is_cut() {
    let zone =
        (0..40).fold(Zone::default(), |zone, n| zone.with(REVERSE, PTR, &format!("h{n}.example.")));
    let bench = Bench::new(zone).await;
    let report = bench.run::<ReverseDns>(json!({"query": "192.0.2.25"})).await.unwrap();
    assert_eq!(report.results[0].names.len(), lookup::MOST_NAMES);
}

#[tokio::test]
async fn the_internal_network_cannot_be_told_from_nothing() {
    let absent = Zone::default().with(REVERSE, PTR, "db.corp.example.");
    let present = absent.clone().with("db.corp.example", A, "10.0.0.5");
    let (absent, present) = (Bench::new(absent).await, Bench::new(present).await);
    for query in ["10.0.0.5", "db.corp.example", "192.0.2.25"] {
        let answer = async |bench: &Bench| {
            bench.run::<ReverseDns>(json!({"query": query})).await.map(|report| json!(report))
        };
        assert_eq!(answer(&present).await, answer(&absent).await, "{query}");
    }
    let asked = present.dns.questions();
    assert!(!asked.iter().any(|query| query.name.to_ascii().ends_with("10.in-addr.arpa.")));
}
