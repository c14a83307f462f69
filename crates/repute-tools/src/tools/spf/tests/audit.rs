use hickory_proto::rr::RecordType::{A, AAAA, CNAME, MX};
use itertools::Itertools;
use repute_net::testing::Zone;
use serde_json::json;

use super::{check, zone};
use crate::testing::{Bench, codes, described};
use crate::tools::spf::{Spf, SpfReport, SpfTermStatus};
use crate::{Condition, Level, Report, Status, ToolError};

async fn audit(zone: Zone) -> SpfReport {
    check(zone, json!({})).await
}

/// Audits `record` at a domain that has one IPv4 address and is its own mail host.
async fn audit_of(record: &str, others: &str) -> SpfReport {
    let zone = zone(others).with_text("example.org", record);
    audit(zone.with("example.org", A, "192.0.2.1").with("example.org", MX, "10 example.org.")).await
}

#[tokio::test]
async fn the_tree_is_shown_with_its_costs_and_the_way_to_the_result() {
    let zone = zone(
        "example.org v=spf1 mx a:old.example.org include:spf.example.net ~all
         example.org site-verification=1
         spf.example.net v=spf1 redirect=eu.example.net exists:%{i}.allow.example.net
         eu.example.net v=spf1 ip4:198.51.100.0/24 ip6:2001:db8::/48 -all",
    );
    let zone = zone.with("example.org", MX, "10 mx.example.org.");
    let report = check(zone, json!({"ip": "198.51.100.7"})).await;
    insta::assert_snapshot!(described(&report));
    let included = report.tree.terms[2].target.as_ref().unwrap();
    assert_eq!((report.lookups, report.void_lookups), (5, 1));
    assert_eq!((included.lookups, included.void_lookups), (2, 0));
}

#[tokio::test]
async fn each_fault_has_its_finding_and_a_fix() {
    let others = "open.example v=spf1 +all
                  soft.example v=spf1 ?all
                  bare.example v=spf1 ip4:192.0.2.1
                  strict.example v=spf1 -all
                  wide.example v=spf1 ip4:0.0.0.0/0
                  broken.example v=spf1 ip4:192.0.2 -all
                  twice.example v=spf1 -all
                  twice.example v=spf1 ~all
                  back.example v=spf1 include:EXAMPLE.org. -all
                  other.example hello";
    for (terms, status, expected) in [
        ("a mx -all", Status::Pass, ""),
        ("A  MX ~ALL ", Status::Pass, ""),
        ("-all", Status::Pass, "no_mail"),
        ("a +all", Status::Fail, "allows_all"),
        ("a all", Status::Fail, "allows_all"),
        ("a ?all", Status::Fail, "neutral_all"),
        ("a", Status::Fail, "no_all"),
        ("redirect=strict.example", Status::Pass, ""),
        ("redirect=soft.example", Status::Fail, "neutral_all"),
        ("redirect=bare.example", Status::Fail, "no_all"),
        ("include:strict.example", Status::Fail, "no_all"),
        ("include:soft.example include:bare.example -all", Status::Pass, ""),
        ("include:open.example -all", Status::Fail, "allows_all"),
        ("include:wide.example -all", Status::Fail, "allows_all"),
        ("-include:wide.example -include:open.example", Status::Pass, ""),
        ("ip4:192.0.2.0/2 -all", Status::Warn, "wide_range"),
        ("ip4:192.0.2.1-all", Status::Fail, "syntax glued_all"),
        ("include:strict.example-all", Status::Fail, "target_missing glued_all no_all"),
        ("ip:192.0.2.1 a/33 -all", Status::Fail, "syntax syntax"),
        ("a \u{2013}all", Status::Fail, "syntax"),
        ("redirect=strict.example redirect=strict.example", Status::Fail, "syntax"),
        ("a -all exp=a.example exp=b.example", Status::Fail, "syntax"),
        ("include:broken.example -all", Status::Fail, "syntax"),
        ("a ra=postmaster -all", Status::Pass, "unknown_modifier"),
        ("include=strict.example -all", Status::Warn, "mechanism_as_modifier"),
        ("redirect=open.example -all", Status::Warn, "redirect_ignored"),
        ("-all include:open.example", Status::Warn, "term_after_all"),
        ("include:other.example -all", Status::Fail, "target_missing"),
        ("redirect=nowhere.example", Status::Fail, "target_missing"),
        ("include:twice.example -all", Status::Fail, "multiple_records"),
        ("include:back.example -all", Status::Fail, "loop"),
        ("include:bare.example include:bare.example -all", Status::Pass, "repeated_include"),
        ("ptr -all", Status::Warn, "ptr"),
        ("exists:%{z}.example.org -all", Status::Fail, "syntax"),
        ("redirect=%{d}.example.net", Status::Pass, "macro"),
    ] {
        let report = audit_of(&format!("v=spf1 {terms}"), others).await;
        let found =
            codes(&report.findings).iter().map(|it| it.trim_start_matches("spf_")).join(" ");
        assert_eq!((report.status, found.as_str()), (status, expected), "{terms}");
        assert_eq!(report.score == 100, status == Status::Pass, "{terms}");
        assert!(report.findings.iter().all(|it| it.level == Level::Info || it.fix.is_some()));
    }
}

#[tokio::test]
async fn only_a_text_that_begins_with_the_version_is_a_record() {
    for text in [" v=spf1 -all", "\"v=spf1 -all\"", "v=spf1-all", "v=spf10 -all"] {
        let report = audit_of(text, "").await;
        assert_eq!((report.status, report.score), (Status::Missing, 0), "{text}");
        assert_eq!(codes(&report.findings), ["spf_missing", "spf_bad_version"]);
    }
    assert_eq!(codes(&audit_of("unrelated", "").await.findings), ["spf_missing"]);
    let two = audit_of("v=spf1 a -all", "example.org V=SPF1 mx -all").await;
    assert_eq!((codes(&two.findings), two.records.len()), (vec!["spf_multiple_records"], 2));
}

#[tokio::test]
async fn a_record_may_be_long_and_behind_an_alias() {
    let ranges = (0..100).map(|host| format!("ip4:192.0.2.{host}")).join(" ");
    let zone = zone(&format!("spf.example v=spf1 {ranges} -all"));
    let report = audit(zone.with("example.org", CNAME, "spf.example.")).await;
    assert_eq!((codes(&report.findings), report.tree.terms.len()), (vec!["spf_long_record"], 101));
}

#[tokio::test]
async fn ten_look_ups_pass_and_eleven_fail() {
    let others = "four.example v=spf1 a:example.org mx:example.org exists:example.org -all";
    let ten = "v=spf1 include:four.example include:four.example a mx";
    let report = audit_of(&format!("{ten} ip4:192.0.2.1 -all exp=why.example"), others).await;
    assert_eq!((report.lookups, report.status, report.score), (10, Status::Pass, 100));

    let report = audit_of(&format!("{ten} a -all"), others).await;
    assert_eq!((report.lookups, codes(&report.findings)[0]), (11, "spf_too_many_lookups"));
    assert!(described(&report).contains("The costliest: include:four.example (4)"));
}

#[tokio::test]
async fn two_void_look_ups_pass_and_three_fail() {
    let two = "v=spf1 a a a mx a:x.example mx:x.example";
    let report = audit_of(&format!("{two} -all exp=x.example"), "").await;
    assert_eq!((report.void_lookups, report.status), (2, Status::Warn));
    let report = audit_of(&format!("{two} exists:x.example -all"), "").await;
    assert_eq!((report.void_lookups, codes(&report.findings)[0]), (3, "spf_too_many_void_lookups"));

    let ipv6_only = zone("example.org v=spf1 a -all").with("example.org", AAAA, "2001:db8::1");
    assert_eq!(audit(ipv6_only).await.void_lookups, 0);
}

#[tokio::test]
async fn mx_costs_one_look_up_and_may_have_ten_hosts() {
    for (hosts, expected) in [(10, vec![]), (11, vec!["spf_too_many_mx_hosts"])] {
        let zone = (0..hosts).fold(zone("example.org v=spf1 mx -all"), |zone, host| {
            zone.with("example.org", MX, &format!("10 mx{host}.example.org."))
        });
        let report = audit(zone).await;
        assert_eq!((report.lookups, codes(&report.findings)), (1, expected));
    }
}

#[tokio::test]
async fn macros_are_counted_and_not_resolved() {
    let record = "example.org v=spf1 exists:%{Ir}.%{V}.example.net include:%{d}.example.net -all";
    let bench = Bench::new(zone(record)).await;
    let report = bench.run::<Spf>(json!({"domain": "example.org"})).await.unwrap();
    assert_eq!((report.status, report.lookups, report.void_lookups), (Status::Pass, 2, 0));
    assert!(bench.dns.questions().iter().all(|it| it.name.to_ascii() == "example.org."));
}

#[tokio::test]
async fn a_failed_look_up_is_neither_clean_nor_missing_nor_a_fault() {
    let bench = Bench::new(Zone::default().failing("example.org", None)).await;
    let outcome = bench.run::<Spf>(json!({"domain": "example.org"})).await;
    assert!(matches!(outcome, Err(ToolError::Dns { .. })));

    let down =
        |terms: &str| zone(&format!("example.org v=spf1 {terms}")).failing("x.example", None);
    for terms in ["include:x.example -all", "redirect=x.example", "a:x.example -all"] {
        let report = audit(down(terms)).await;
        assert_eq!((report.status, report.condition()), (Status::Error, Condition::Unknown));
        assert_eq!((codes(&report.findings), report.void_lookups), (vec!["could_not_check"], 0));
        assert_eq!(report.tree.terms[0].status, SpfTermStatus::Error);
    }
    assert_eq!(audit(down("include:x.example +all")).await.status, Status::Fail);
}

#[tokio::test]
async fn a_tree_without_end_is_cut_short() {
    let level = |n: usize| {
        let includes = format!("include:{}.example ", n + 1).repeat(4);
        format!("{n}.example v=spf1 {includes}{}-all", "ip4:192.0.2.1 ".repeat(60))
    };
    let report = audit_of("v=spf1 include:0.example -all", &(0..50).map(level).join("\n")).await;
    assert_eq!((report.truncated, codes(&report.findings)[0]), (true, "spf_too_many_lookups"));
    let json = serde_json::to_string(&report).unwrap();
    assert!(json.len() < 150_000, "{}", json.len());
    serde_json::from_str::<serde_json::Value>(&json).unwrap();
}

#[tokio::test]
async fn a_repeated_include_costs_again_and_is_judged_once() {
    let others = format!("big.example v=spf1 a:example.org {}-all", "ip4:192.0.2.1 ".repeat(140));
    let record = format!("v=spf1 {}+all", "include:big.example ".repeat(25));
    let report = audit_of(&record, &others).await;
    assert_eq!((report.lookups, report.truncated), (50, false));
    assert!(codes(&report.findings).contains(&"spf_allows_all"));
    assert!(report.tree.terms[1].target.as_ref().unwrap().terms.is_empty());

    let both = "v=spf1 -include:wide.example include:wide.example -all";
    let report = audit_of(both, "wide.example v=spf1 ip4:0.0.0.0/0").await;
    assert_eq!(codes(&report.findings), ["spf_allows_all", "spf_repeated_include"]);
}

#[tokio::test]
async fn a_flood_of_terms_is_not_worked_through() {
    let record = format!("v=spf1 {}-all", "include:big.example ".repeat(30));
    let flood = zone(&format!("big.example v=spf1{}", " x".repeat(30_000)));
    let report = check(flood.with_text("example.org", &record), json!({"ip": "192.0.2.1"})).await;
    assert_eq!((report.status, report.truncated, report.lookups), (Status::Fail, true, 1));
    assert_eq!(report.evaluation.unwrap().lookups, 1);

    // What was not read is neither clean nor at fault.
    let report = audit_of(&format!("v=spf1 {}-all", "ip4:192.0.2.1 ".repeat(3_000)), "").await;
    assert_eq!(codes(&report.findings), ["spf_too_many_terms", "spf_long_record"]);
}

#[tokio::test]
async fn bad_parameters_are_named() {
    let bench = Bench::new(Zone::default()).await;
    for (mut parameters, name) in [
        (json!({"ip": "192.0.2.0/24"}), "'ip'"),
        (json!({"sender": "ops@example.org"}), "'ip'"),
        (json!({"ip": "192.0.2.1", "sender": "ops@"}), "'sender'"),
        (json!({"ip": "192.0.2.1", "helo": "two words"}), "'helo'"),
    ] {
        parameters["domain"] = json!("example.org");
        let error = bench.run::<Spf>(parameters).await.unwrap_err().to_string();
        assert!(error.starts_with(&format!("Invalid parameter {name}")), "{error}");
    }
}
