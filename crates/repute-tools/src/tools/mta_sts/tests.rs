use proptest::prelude::*;
use repute_core::testing::seeded;
use repute_net::testing::Zone;

use super::*;
use crate::testing::{codes, described};
use crate::tools::mail::testing::{bare, check, faults, parked, served, zone};

const NAME: &str = "_mta-sts.a.example";
const RECORD: &str = "v=STSv1; id=20260601";
const POLICY: &str =
    "version: STSv1\nmode: enforce\nmax_age: 604800\nmx: MX.a.example\nmx: *.b.example\n";

fn judge(fetched: Fetched, hosts: &[&str]) -> Findings {
    let mut findings = Findings::default();
    let policy = read_policy(fetched, "", &mut findings).unwrap();
    let hosts = Exchangers::Hosts(hosts.iter().map(|host| host.to_string()).collect());
    coverage::compare(&policy, &hosts, &mut findings);
    findings
}

#[test]
fn both_line_ends_and_unknown_keys_are_legal_and_the_first_value_wins() {
    for policy in [POLICY.into(), POLICY.replace('\n', "\r\n"), format!("{POLICY}mode: none\nx: y")]
    {
        let findings = judge(served("text/plain", &*policy), &["mx.a.example", "in.b.example"]);
        assert_eq!(findings.score(), 100, "{policy}");
    }
}

#[test]
fn every_host_is_compared_and_a_wildcard_is_one_label() {
    for host in ["b.example", "x.y.b.example", "xb.example", "mx2.a.example"] {
        let findings = judge(served("text/plain", POLICY), &["mx.a.example", host]);
        assert_eq!(
            (findings.status(), faults(&findings)),
            (Status::Fail, vec!["mta_sts_mx_not_covered"])
        );
    }
    let testing = served("text/plain", POLICY.replace("enforce", "testing"));
    assert_eq!(judge(testing, &["c.example"]).status(), Status::Warn);
}

#[test]
fn each_mistake_in_a_policy_is_named() {
    for (from, to, code) in [
        ("STSv1", "STSv2", "mta_sts_invalid_policy"),
        ("version", "\u{feff}version", "mta_sts_invalid_policy"),
        ("enforce", "Enforce", "mta_sts_invalid_policy"),
        ("604800", "31557601", "mta_sts_invalid_policy"),
        ("*.b", "in*.b", "mta_sts_invalid_policy"),
        ("mx:", "host:", "mta_sts_invalid_policy"),
        ("604800", "300", "mta_sts_short_max_age"),
        ("enforce", "testing", "mta_sts_testing"),
    ] {
        let findings = judge(served("text/plain", POLICY.replace(from, to)), &[]);
        assert_eq!(faults(&findings).first(), Some(&code), "{to}");
    }
    assert_eq!(faults(&judge(served("text/html", POLICY), &[])), ["mta_sts_content_type"]);
    let withdrawn = served("text/plain", "version: STSv1\nmode: none\nmax_age: 1");
    assert_eq!(faults(&judge(withdrawn, &["mx.a.example"])), ["mta_sts_mode_none"]);
}

#[tokio::test]
async fn a_policy_host_without_an_address_is_the_domains_fault() {
    insta::assert_snapshot!(described(&check::<MtaSts>(zone(&[(NAME, RECORD)])).await.unwrap()), @r"
    MTA-STS of a.example: fail (30/100)

    Record:  v=STSv1; id=20260601

    FAIL  Senders cannot get the policy: mta-sts.a.example has no address.
          Fix: Serve it at https://mta-sts.a.example/.well-known/mta-sts.txt from a public address, with a valid certificate and status 200. Senders follow no redirect.
    ");
}

#[tokio::test]
async fn each_mistake_in_the_record_is_named() {
    let too_long = format!("v=STSv1; id={}", "1".repeat(33));
    for (zone, code) in [
        (bare(), "mta_sts_missing"),
        (zone(&[(NAME, RECORD), (NAME, "v=STSv1; id=2")]), "mta_sts_multiple_records"),
        (zone(&[(NAME, "v=STSv1;")]), "mta_sts_invalid_id"),
        (zone(&[(NAME, "v=STSv1; id=2026-06-01")]), "mta_sts_invalid_id"),
        (zone(&[(NAME, &too_long)]), "mta_sts_invalid_id"),
    ] {
        assert_eq!(faults(&check::<MtaSts>(zone).await.unwrap().findings).first(), Some(&code));
    }
}

#[tokio::test]
async fn a_parked_domain_needs_none() {
    assert_eq!(check::<MtaSts>(parked()).await.unwrap().score, 100);
}

#[tokio::test]
async fn a_failed_look_up_is_nobodys_fault() {
    for name in [NAME, "a.example"] {
        assert!(check::<MtaSts>(Zone::default().failing(name, None)).await.is_err(), "{name}");
    }
    let report =
        check::<MtaSts>(zone(&[(NAME, RECORD)]).failing("mta-sts.a.example", None)).await.unwrap();
    assert_eq!((report.status, codes(&report.findings)), (Status::Error, vec!["could_not_check"]));
}

proptest! {
    #![proptest_config(seeded(256))]

    #[test]
    fn no_policy_makes_it_panic(
        text in "(mode: enforce\n|max_age:|mx:|[*.9a\r\n]|(?s:.)){0,20}",
        bytes: Vec<u8>,
    ) {
        judge(served("text/plain", [text.into_bytes(), bytes].concat()), &["a.a"]);
    }
}
