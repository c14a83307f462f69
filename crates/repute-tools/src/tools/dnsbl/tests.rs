use hickory_proto::rr::RecordType::A;
use proptest::prelude::*;
use repute_core::Period;
use repute_core::testing::{address, seeded};
use repute_net::testing::Zone;
use serde_json::json;

use super::*;
use crate::addresses::name_in;
use crate::testing::{Bench, codes, described};
use crate::tools::address_fixtures::file;
use crate::{Settings, Status};

const LISTS: &str = r#"
    [[list]]
    name = "One"
    zone = "one.example"
    ipv6_zone = "six.one.example"
    website = "https://one.example"
    listed = { "127.0.0.2" = "spam", "127.0.0.255" = "other" }
    policy = { "127.0.0.10" = "an end user's range" }
    harmless = { "127.0.0.20" = "excellent" }

    [[list]]
    name = "Two"
    zone = "two.example"
    listed = { "127.0.0.2" = "spam" }
"#;
const ENTRY: &str = "25.2.0.192.one.example";

/// The test points answer with codes that are documented nowhere.
fn working() -> Zone {
    Zone::default().with("2.0.0.127.one.example", A, "127.0.0.1").with(
        "2.0.0.127.two.example",
        A,
        "127.0.0.15",
    )
}

async fn bench(zone: Zone) -> Bench {
    let lists = file(LISTS);
    Bench::with(zone, |settings| settings.blocklists_file = lists.path().into()).await
}

async fn check(zone: Zone, ip: &str) -> DnsblReport {
    bench(zone).await.run::<Dnsbl>(json!({"ip": ip})).await.unwrap()
}

fn statuses(report: &DnsblReport) -> Vec<&'static str> {
    report.results.iter().map(|result| result.status.word()).collect()
}

fn built_in() -> Blocklists {
    Blocklists::load("".as_ref()).unwrap()
}

#[test]
fn twelve_lists_are_built_in_and_three_lack_ipv6() {
    let lists = built_in().all;
    let without_ipv6 = lists.iter().filter(|list| list.ipv6_zone.is_none());
    assert_eq!((lists.len(), without_ipv6.count()), (12, 3));
    let kind = |zone: &str, code| {
        lists.iter().find(|list| list.zone.as_str() == zone).unwrap().decode(address(code)).kind
    };
    assert_eq!(kind("zen.spamhaus.org", "127.0.0.11"), DnsblCodeKind::Policy);
    assert_eq!(kind("dnsbl.dronebl.org", "127.0.0.255"), DnsblCodeKind::Listed);
    assert_eq!(kind("bl.mailspike.net", "127.0.0.13"), DnsblCodeKind::Harmless);
}

#[test]
fn a_file_with_a_slip_is_refused() {
    for text in [
        LISTS.replace("two.", "one."),
        LISTS.replace("policy", "polcy"),
        LISTS.replace("Two", " "),
        "list = []".into(),
    ] {
        let lists = file(&text);
        let settings = Settings { blocklists_file: lists.path().into(), ..Settings::default() };
        assert!(Toolbox::new(settings).is_err(), "{text}");
    }
}

#[tokio::test]
async fn the_codes_decide() {
    for (answers, expected, status) in [
        ("", "clean", Status::Pass),
        ("127.0.0.20", "clean", Status::Pass),
        ("127.0.0.255", "listed", Status::Fail),
        ("127.0.0.10", "listed", Status::Warn),
        ("127.0.0.99 127.0.0.10 127.0.0.2", "listed", Status::Fail),
        ("127.0.0.1", "unknown", Status::Warn),
        ("127.0.0.20 127.0.0.99", "unknown", Status::Warn),
        ("127.255.255.254", "unknown", Status::Warn),
        ("127.0.0.2 127.255.255.7", "unknown", Status::Warn),
        ("198.51.100.1", "unknown", Status::Warn),
    ] {
        let zone =
            answers.split_whitespace().fold(working(), |zone, code| zone.with(ENTRY, A, code));
        let report = check(zone, "192.0.2.25").await;
        assert_eq!(
            (statuses(&report), report.status),
            (vec![expected, "clean"], status),
            "{answers}"
        );
    }
}

#[tokio::test]
async fn a_list_that_fails_its_test_points_is_not_believed() {
    let silent = check(Zone::default(), "192.0.2.25").await;
    assert_eq!((statuses(&silent), silent.status), (vec!["unknown"; 2], Status::Error));
    for zone in [
        Zone::default().with("*.one.example", A, "127.0.0.2"),
        Zone::default().with("2.0.0.127.one.example", A, "127.255.255.254"),
        working().failing("1.0.0.127.one.example", None),
        working().failing(ENTRY, None),
    ] {
        let report = check(zone, "192.0.2.25").await;
        assert_eq!(statuses(&report)[0], "unknown");
        assert!(codes(&report.findings).iter().all(|code| *code == "could_not_check"));
    }
}

#[tokio::test]
async fn the_test_entry_is_listed_whatever_its_code() {
    assert_eq!(statuses(&check(working(), "127.0.0.2").await), ["listed"; 2]);
}

#[tokio::test]
async fn ipv6_has_its_own_zone_and_test_points() {
    let entry = format!("5.2.{}8.b.d.0.1.0.0.2.six.one.example", "0.".repeat(22));
    let zone = working().with(&entry, A, "127.0.0.2");
    assert_eq!(statuses(&check(zone.clone(), "2001:db8::25").await), ["unknown", "not_applicable"]);
    let point = format!("2.0.0.0.0.0.f.7.f.f.f.f.{}six.one.example", "0.".repeat(20));
    let report = check(zone.with(&point, A, "127.0.0.2"), "2001:db8::25").await;
    assert_eq!(statuses(&report), ["listed", "not_applicable"]);
}

#[tokio::test]
async fn test_points_are_asked_once_in_five_minutes() {
    let mut bench = bench(working()).await;
    for (minutes, questions) in [(0, 3), (4, 4), (1, 7)] {
        bench.surroundings.now = bench.surroundings.now.plus(Period::minutes(minutes));
        bench.run::<Dnsbl>(json!({"ip": "192.0.2.25", "lists": ["Two.Example."]})).await.unwrap();
        assert_eq!(bench.dns.questions().len(), questions);
    }
}

#[tokio::test]
async fn only_configured_lists_and_public_addresses_are_asked_about() {
    let bench = bench(working().with("db.corp.example", A, "10.0.0.5")).await;
    for written in [
        json!({"ip": "192.0.2.25", "lists": ["corp.example"]}),
        json!({"ip": "10.0.0.1"}),
        json!({"ip": "db.corp.example"}),
    ] {
        let error = bench.run::<Dnsbl>(written).await.unwrap_err();
        assert_eq!(error.code(), "rest_invalid_param");
        assert!(!error.to_string().contains("10.0.0.5"));
    }
    assert!(bench.run::<Dnsbl>(json!({"ip": "127.0.0.2"})).await.is_ok());
}

#[tokio::test]
async fn a_domain_is_resolved_and_a_listing_explained() {
    let zone = working()
        .with("mail.example.org", A, "192.0.2.25")
        .with(ENTRY, A, "127.0.0.2")
        .with_text(ENTRY, "Hit a spam trap")
        .with("25.2.0.192.two.example", A, "127.255.255.254");
    insta::assert_snapshot!(described(&check(zone, "mail.example.org").await));
}

proptest! {
    #![proptest_config(seeded(64))]

    #[test]
    fn no_answer_outside_the_documented_range_is_a_verdict(bits: u32, wide: u128) {
        let code = std::net::Ipv4Addr::from_bits(bits | 0x100);
        for list in built_in().all {
            prop_assert_eq!(list.decode(code.into()).kind.status(), DnsblStatus::Unknown);
            prop_assert!(name_in(&list.zone, std::net::Ipv6Addr::from_bits(wide).into()).is_ok());
        }
    }
}

#[test]
fn the_schemas_are_true_to_the_json() {
    use utoipa::PartialSchema;

    assert_eq!(json!(Dnsbl::schema())["required"], json!(["ip"]));
    assert_eq!(json!(DnsblStatus::schema())["enum"], json!(DnsblStatus::ALL));
    assert_eq!(json!(DnsblCode::schema())["required"], json!(["code", "kind", "meaning"]));
}
