//! `GET /check` and `GET /check-public`.

use repute_core::account::Role;
use serde_json::json;

use super::{ATTACKER, assert_fields};
use crate::harness::App;

#[tokio::test]
async fn a_report_shows_in_the_next_check() {
    let app = App::start().await;
    let member = app.member(Role::Free).await;
    member.report("203.0.113.7").await.data();

    insta::assert_json_snapshot!(member.get("/check?ip=203.0.113.7&verbose=true").await.json());
}

#[tokio::test]
async fn the_public_check_has_only_the_public_fields_even_with_a_key() {
    let app = App::start().await;
    let member = app.member(Role::Enterprise).await;
    member.report(ATTACKER).await.data();

    let body = app.anonymous().get("/check-public?ip=203.0.113.7").await;
    assert_eq!(body.header("Content-Type"), "application/json");
    insta::assert_json_snapshot!(body.json());
    assert_eq!(member.get("/check-public?ip=203.0.113.7").await.json(), body.json());
}

#[tokio::test]
async fn a_verbose_public_check_has_the_breakdown_of_the_full_one() {
    let app = App::start().await;
    let member = app.member(Role::Free).await;
    member.report(ATTACKER).await.data();

    let public = app.anonymous().get("/check-public?ip=203.0.113.7&verbose=true").await.data();
    assert_eq!(public["confidenceBreakdown"]["maxConfidence"], 49);
    assert_eq!(public["confidenceBreakdown"], member.check(ATTACKER).await["confidenceBreakdown"]);
}

#[tokio::test]
async fn the_breakdown_comes_only_when_asked_for() {
    let app = App::start().await;
    let member = app.member(Role::Free).await;
    for (query, given) in [
        ("", false),
        ("verbose=false", false),
        ("verbose=0", false),
        ("verbose=true", true),
        ("verbose=True", true),
        ("verbose=1", true),
        ("verbose", true),
    ] {
        for path in ["/check", "/check-public"] {
            let data = member.get(&format!("{path}?ip={ATTACKER}&{query}")).await.data();
            assert_eq!(data.get("confidenceBreakdown").is_some(), given, "{path}?{query}");
        }
    }
}

#[tokio::test]
async fn an_address_that_nobody_knows_is_clean_and_its_unknowns_are_null() {
    let app = App::start().await;
    let member = app.member(Role::Free).await;
    // A documentation range that the geo data lacks.
    insta::assert_json_snapshot!(member.check("3fff::1").await);
}

#[tokio::test]
async fn an_address_is_located_without_any_report() {
    let app = App::start().await;
    let check = app.member(Role::Free).await.check("2001:db8::1").await;
    assert_fields(&check, json!({"countryCode": "JP", "asn": 64501, "isp": "Example Net JP"}));
}

#[tokio::test]
async fn an_address_that_is_not_routable_scores_zero_and_says_why() {
    let app = App::start().await;
    let member = app.member(Role::Free).await;
    for address in ["10.1.2.3", "127.0.0.1", "100.64.0.1", "224.0.0.1", "::1", "fe80::1", "::"] {
        let check = member.check(address).await;
        assert_fields(&check, json!({"ip": address, "abuseConfidencePercentage": 0}));
        assert_eq!(check["confidenceBreakdown"]["constraintReasons"], json!(["not_routable"]));
    }
}

#[tokio::test]
async fn every_spelling_of_an_address_finds_its_one_record() {
    let app = App::start().await;
    let member = app.member(Role::Free).await;
    member.report(ATTACKER).await.data();
    member.report("2001:db8::a").await.data();

    for (spelling, canonical) in [
        ("::ffff:203.0.113.7", ATTACKER),
        ("::FFFF:cb00:7107", ATTACKER),
        ("%20203.0.113.7%0A", ATTACKER),
        ("+203.0.113.7+", ATTACKER),
        ("2001:0DB8:0:0:0:0:0:000A", "2001:db8::a"),
        ("2001%3Adb8%3A%3Aa", "2001:db8::a"),
    ] {
        assert_fields(&member.check(spelling).await, json!({"ip": canonical, "totalReports": 1}));
    }
}

#[tokio::test]
async fn bad_parameters_are_named_with_their_cause_and_cost_nothing() {
    let app = App::start().await;
    let (member, visitor) = (app.member(Role::Free).await, app.anonymous());
    for (query, words) in [
        ("", "Missing parameter 'ip'"),
        ("ip=", "Missing parameter 'ip'"),
        ("ip=example.org", "'ip': 'example.org' is not an IPv4 or IPv6 address"),
        ("ip=203.0.113.040", "'ip': '203.0.113.040' has leading zeros"),
        ("ip=::ffff:203.0.113.040", "has leading zeros"),
        ("ip=203.0.113.0/24", "'ip': '203.0.113.0/24' is a range"),
        ("ip=203.0.113.256", "'ip'"),
        ("ip=203.0.113", "'ip'"),
        ("ip=3405803783", "'ip'"),
        ("ip=203.0.113.7:22", "'ip'"),
        ("ip=fe80::1%25eth0", "'ip'"),
        ("ip=%FF%00%", "'ip'"),
        ("ip=203.0.113.7&ip=203.0.113.8", "'ip': it is given more than once"),
        ("ip=203.0.113.7&verbose=maybe", "'verbose': 'maybe' is neither true nor false"),
    ] {
        let full = member.get(&format!("/check?{query}")).await;
        full.assert_refused(400, words);
        assert_eq!(full.rate(), ["1000", "1000"], "{query}");

        let public = visitor.get(&format!("/check-public?{query}")).await;
        public.assert_refused(400, words);
        assert_eq!(public.rate(), ["100", "100"], "{query}");
    }
}

#[tokio::test]
async fn a_refusal_repeats_only_the_start_of_a_long_input() {
    let app = App::start().await;
    let refusal = app.anonymous().get(&format!("/check-public?ip={}", "x".repeat(5_000))).await;
    refusal.assert_refused(400, &format!("'{}…'", "x".repeat(64)));
}

#[tokio::test]
async fn unknown_parameters_are_ignored() {
    let app = App::start().await;
    let check = app.anonymous().get("/check-public?_=1780315200&ip=203.0.113.7&days=90").await;
    assert_eq!(check.data()["ip"], ATTACKER);
}
