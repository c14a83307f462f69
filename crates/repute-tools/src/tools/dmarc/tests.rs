use hickory_proto::rr::RecordType;
use proptest::prelude::*;
use repute_core::testing::seeded;
use repute_net::testing::Zone;
use serde_json::json;

use super::DmarcPolicy::{Quarantine, Reject};
use super::*;
use crate::testing::{Bench, codes, described};
use crate::tools::mail::Tags;
use crate::tools::mail::testing::{bare, check, faults, parked, zone};

const NAME: &str = "_dmarc.a.example";
const GOOD: &str = "v=DMARC1; p=reject; rua=mailto:d@a.example";

async fn of(name: &str, zone: Zone) -> Result<DmarcReport, ToolError> {
    Bench::new(zone).await.run::<Dmarc>(json!({"domain": name})).await
}

#[tokio::test]
async fn each_mistake_in_a_record_is_named() {
    let none = Some(DmarcPolicy::None);
    let cases: [(&str, _, &[&str]); 13] = [
        ("P = Reject; fo=1:d; adkim=s; new=1", Some(Reject), &[]),
        ("p=quarantine", Some(Quarantine), &[]),
        ("p=none", none, &["dmarc_policy_none"]),
        ("p=reject; t=y", Some(Quarantine), &["dmarc_testing"]),
        ("p=quarantine; t=y", none, &["dmarc_testing"]),
        ("p=reject; sp=none", Some(Reject), &["dmarc_subdomains_unprotected"]),
        ("p=reject; pct=10", Some(Reject), &["dmarc_partial", "dmarc_removed_tag"]),
        ("p=reject; ruf=mailto:f@a.example!10m", Some(Reject), &["dmarc_removed_tag"]),
        ("p=reject; ruf=f@a.example", Some(Reject), &["dmarc_invalid_address"]),
        ("p=reject; aspf=strict", Some(Reject), &["dmarc_invalid_value"]),
        ("aspf=s; p=reject", Some(Reject), &["dmarc_policy_not_second"]),
        ("p=rejet", none, &["dmarc_invalid_policy"]),
        ("p=reject; np=no", none, &["dmarc_invalid_policy"]),
    ];
    for (tags, policy, codes) in cases {
        let record = format!("v=DMARC1; {tags}; rua=mailto:d@a.example");
        let report = check::<Dmarc>(zone(&[(NAME, &record)])).await.unwrap();
        assert_eq!((report.policy, &faults(&report.findings)[..]), (policy, codes), "{tags}");
    }
}

#[tokio::test]
async fn a_record_that_receivers_cannot_use_gives_no_policy() {
    for (zone, status, code) in [
        (bare(), Status::Missing, "dmarc_missing"),
        (zone(&[("a.example", GOOD)]), Status::Missing, "dmarc_misplaced"),
        (zone(&[(NAME, " v=DMARC1; p=reject")]), Status::Missing, "dmarc_record_ignored"),
        (zone(&[(NAME, "p=reject; v=DMARC1")]), Status::Missing, "dmarc_record_ignored"),
        (zone(&[(NAME, GOOD), (NAME, "v=DMARC1; p=none")]), Status::Fail, "dmarc_multiple_records"),
        (zone(&[(NAME, "v=DMARC1; p=reject; p=none")]), Status::Fail, "dmarc_syntax"),
        (zone(&[(NAME, "v=DMARC1; rua=d@a.example")]), Status::Fail, "dmarc_invalid_policy"),
    ] {
        let report = check::<Dmarc>(zone).await.unwrap();
        assert_eq!((report.status, report.policy), (status, None), "{code}");
        assert!(faults(&report.findings).contains(&code), "{code}");
    }
}

#[tokio::test]
async fn the_organisation_is_inherited_from_and_not_the_nearest_parent() {
    for (psd_at, psd, expected) in [
        ("", "", "a.example"),
        ("b.a.example", "n", "b.a.example"),
        ("a.example", "y", "b.a.example"),
        ("c.b.a.example", "y", "c.b.a.example"),
    ] {
        let zone = ["a.example", "b.a.example", "c.b.a.example"].iter().fold(
            Zone::default(),
            |zone, name| {
                let psd = if *name == psd_at { psd } else { "u" };
                zone.with_text(&format!("_dmarc.{name}"), &format!("v=DMARC1; p=reject; psd={psd}"))
            },
        );
        let report = of("d.c.b.a.example", zone).await.unwrap();
        assert_eq!(report.policy_domain.unwrap().as_str(), expected);
    }
}

#[tokio::test]
async fn a_subdomain_gets_sp_and_a_name_that_does_not_exist_np() {
    let zone = zone(&[(NAME, "v=DMARC1; p=none; sp=quarantine; np=reject"), ("b.a.example", "x")]);
    assert_eq!(of("b.a.example", zone.clone()).await.unwrap().policy, Some(Quarantine));
    assert_eq!(of("c.a.example", zone).await.unwrap().policy, Some(Reject));
}

#[tokio::test]
async fn a_long_name_takes_eight_queries() {
    let bench = Bench::new(Zone::default()).await;
    bench.run::<Dmarc>(json!({"domain": "j.i.h.g.f.e.d.c.b.a.example"})).await.unwrap();
    let names = bench.dns.questions().into_iter().map(|query| query.name.to_ascii());
    let names =
        std::collections::BTreeSet::from_iter(names.filter(|name| name.starts_with("_dmarc")));
    assert_eq!(names.len(), 8);
    assert!(names.contains("_dmarc.f.e.d.c.b.a.example.") && names.contains("_dmarc.example."));
}

#[tokio::test]
async fn another_organisation_must_agree_to_receive_reports() {
    let zone = zone(&[
        (
            NAME,
            "v=DMARC1; p=reject; rua=mailto:d@x.a.example,mailto:d@b.example; ruf=mailto:d@c.example",
        ),
        ("*._report._dmarc.b.example", "v=DMARC1"),
        // Consent is for the domain that has the record, not for the one that inherits it.
        ("news.a.example._report._dmarc.c.example", "v=DMARC1;"),
    ]);
    insta::assert_snapshot!(described(&of("news.a.example", zone).await.unwrap()), @r"
    DMARC of news.a.example: warn (85/100)

    Record:             v=DMARC1; p=reject; rua=mailto:d@x.a.example,mailto:d@b.example; ruf=mailto:d@c.example
    Found at:           _dmarc.a.example
    Policy:             reject
    Aggregate reports:  mailto:d@x.a.example
    Aggregate reports:  mailto:d@b.example (external, authorised)
    Failure reports:    mailto:d@c.example (external, not authorised)

    WARN  c.example has not agreed to receive reports about a.example, so none are sent there.
          Fix: Have its owner publish a TXT record at a.example._report._dmarc.c.example: v=DMARC1;
    info  news.a.example inherits its policy from a.example.
    ");
}

#[tokio::test]
async fn only_a_parked_domain_needs_no_reports() {
    let found = async |zone| faults(&check::<Dmarc>(zone).await.unwrap().findings);
    assert_eq!(check::<Dmarc>(parked()).await.unwrap().score, 100);
    assert_eq!(found(zone(&[(NAME, "v=DMARC1; p=reject")])).await, ["dmarc_no_reports"]);
    let no_mailbox = zone(&[(NAME, GOOD)]).with("a.example", RecordType::MX, "0 .");
    assert_eq!(found(no_mailbox).await, ["dmarc_report_undeliverable"]);
}

#[tokio::test]
async fn a_failed_look_up_counts_only_where_the_verdict_needs_it() {
    for name in [NAME, "_dmarc.example"] {
        assert!(check::<Dmarc>(Zone::default().failing(name, None)).await.is_err(), "{name}");
    }
    for (name, record) in [("a.example", GOOD.into()), ("b.a.example", format!("{GOOD}; psd=n"))] {
        let zone = zone(&[(NAME, &record)]).failing("_dmarc.example", None);
        assert_eq!(of(name, zone).await.unwrap().status, Status::Pass);
    }
    let external = zone(&[(NAME, "v=DMARC1; p=reject; rua=mailto:d@b.example")]);
    let report =
        check::<Dmarc>(external.failing("a.example._report._dmarc.b.example", None)).await.unwrap();
    assert_eq!((report.status, codes(&report.findings)), (Status::Warn, vec!["could_not_check"]));
    assert_eq!((report.score, report.policy), (85, Some(Reject)));
    assert_eq!(report.addresses[0].authorization, DmarcAuthorization::Unknown);
}

proptest! {
    #![proptest_config(seeded(256))]

    #[test]
    fn no_record_makes_it_panic(text in "(;(p|sp|t|pct|fo|rua)=|reject|mailto:|[@!,:y9]|(?s:.)){0,16}") {
        let (record, mut findings) = (Record(Tags::parse(&text, Dialect::Dmarc)), Findings::default());
        review::review(&record, Relation::NonExistent, &mut findings);
        reporting::mailboxes(&record.0, &mut findings);
    }
}
