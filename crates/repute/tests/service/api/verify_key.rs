//! `GET /verify-key`, and through it what each role has.

use repute_core::account::{Role, Terms};
use serde_json::json;

use super::{ATTACKER, assert_fields};
use crate::harness::App;

#[tokio::test]
async fn a_key_is_described_in_both_shapes() {
    let app = App::start().await;
    let member = app.member(Role::Professional).await;
    member.report(ATTACKER).await.data();
    member.check(ATTACKER).await;
    member.check(ATTACKER).await;

    insta::assert_json_snapshot!(member.get("/verify-key").await.json());
}

#[tokio::test]
async fn each_role_has_its_name_and_its_quotas() {
    let app = App::start().await;
    let in_header = |limit: i64| if limit < 0 { "unlimited".into() } else { limit.to_string() };
    for (role, name, checks, reports) in [
        (Role::Free, "service_free", 1_000, 50),
        (Role::Contributor, "service_contributor", 5_000, 200),
        (Role::Professional, "service_professional", 25_000, 1_000),
        (Role::Business, "service_business", 100_000, 5_000),
        (Role::Enterprise, "service_enterprise", -1, -1),
        (Role::Honeypot, "service_honeypot", -1, -1),
    ] {
        let member = app.member(role).await;
        let answer = member.get("/verify-key").await;
        let expected = json!({
            "role": name,
            "userRole": name,
            "isHoneypotKey": name == "service_honeypot",
            "rateLimits": {"checksPerDay": checks, "reportsPerDay": reports},
        });
        assert_fields(&answer.data(), expected);
        let limits = json!({
            "dailyApiLimit": checks,
            "remainingApiCalls": checks,
            "dailyReportLimit": reports,
            "remainingReports": reports,
        });
        assert_fields(&answer.data()["limits"], limits);

        assert_eq!(answer.rate(), [in_header(checks), in_header(checks)]);
        let left = if reports < 0 { reports } else { reports - 1 };
        assert_eq!(member.report(ATTACKER).await.rate(), [in_header(reports), in_header(left)]);
    }
}

#[tokio::test]
async fn each_role_has_the_features_of_those_before_it_and_its_own() {
    let app = App::start().await;
    let mut expected = Vec::new();
    for (role, added) in [
        (Role::Free, &["check", "report", "canCheck", "canReport"][..]),
        (Role::Contributor, &["blacklist"]),
        (Role::Professional, &["bulk_check", "reports_detail", "trends", "canBulkCheck"]),
        (Role::Business, &["hasWhiteLabel"]),
        (Role::Enterprise, &["bulk_report"]),
        (Role::Honeypot, &[]),
    ] {
        expected.extend_from_slice(added);
        expected.sort_unstable();

        let key = app.member(role).await.get("/verify-key").await.data();
        let switches = ["permissions", "features"].map(|group| key[group].as_object().unwrap());
        let on = switches.into_iter().flatten().filter(|(_, on)| on.as_bool().unwrap());
        let mut granted = Vec::from_iter(on.map(|(name, _)| name.as_str()));
        granted.sort_unstable();
        assert_eq!(granted, expected, "{role}");
    }
}

#[tokio::test]
async fn licences_multiply_the_quotas_of_business_alone() {
    let app = App::start().await;
    for (role, licences, checks, reports) in [
        (Role::Business, 5, 500_000, 25_000),
        (Role::Business, 20, 2_000_000, 100_000),
        (Role::Professional, 5, 25_000, 1_000),
    ] {
        let terms = Terms { licences: licences.try_into().unwrap(), ..Terms::new(role) };
        let member = app.member_on(terms).await;
        let limits = &member.get("/verify-key").await.data()["rateLimits"];
        assert_eq!(*limits, json!({"checksPerDay": checks, "reportsPerDay": reports}));
        assert_eq!(member.report(ATTACKER).await.rate()[0], reports.to_string());
    }
}

#[tokio::test]
async fn the_prefix_of_role_names_is_a_setting() {
    let app = App::start_with(&[("api.role_prefix", "acme")]).await;
    let key = app.member(Role::Business).await.get("/verify-key").await.data();
    assert_fields(&key, json!({"role": "acme_business", "userRole": "acme_business"}));
}

#[tokio::test]
async fn a_key_is_known_by_its_own_name() {
    let app = App::start().await;
    let member = app.member(Role::Free).await;
    let name = "Shop in Köln".parse().unwrap();
    let (_, key) = app.admin().create_key(member.email(), &name).await.unwrap();
    app.settle().await;

    let details = member.with_key(key.expose()).get("/verify-key").await.data();
    assert_eq!(details["keyName"], "Shop in Köln");
}
