//! Keys, and what the operator's changes to an account do to its calls and its reports.

use repute_core::account::{Role, Standing};
use repute_core::{Name, Period};
use repute_engine::TermsChange;
use serde_json::json;
use tokio::task::JoinSet;

use super::{ATTACKER, assert_fields};
use crate::harness::{App, Client};

async fn assert_locked_out(member: &Client) {
    for path in ["/check?ip=203.0.113.7", "/check-public?ip=203.0.113.7", "/verify-key"] {
        member.get(path).await.assert_refused(401, "Invalid or missing API key.");
    }
    member.report("192.0.2.1").await.assert_refused(401, "Invalid or missing API key.");
}

fn standing(standing: Standing) -> TermsChange {
    TermsChange { standing: Some(standing), ..TermsChange::default() }
}

#[tokio::test]
async fn a_key_may_come_in_the_query_and_the_header_wins() {
    let app = App::start().await;
    let (free, business) = (app.member(Role::Free).await, app.member(Role::Business).await);
    let path = format!("/verify-key?key={}", business.key.unwrap());
    assert_eq!(app.anonymous().get(&path).await.data()["role"], "service_business");
    assert_eq!(free.get(&path).await.data()["role"], "service_free");
}

#[tokio::test]
async fn an_empty_key_is_no_key() {
    let app = App::start().await;
    assert_eq!(app.anonymous().with_key("").get("/categories?key=").await.rate(), ["100", "99"]);
}

#[tokio::test]
async fn a_revoked_key_stops_and_the_accounts_other_keys_go_on() {
    let app = App::start().await;
    let leaked = app.member(Role::Free).await;
    let other = app.another_key(&leaked).await;
    leaked.report(ATTACKER).await.data();

    app.admin().revoke_key(leaked.key.as_deref().unwrap()).await.unwrap();
    app.settle().await;
    assert_locked_out(&leaked).await;
    assert_eq!(other.score(ATTACKER).await, 26);

    let app = app.restart(|_| {}).await;
    leaked.at(app.server.address).get("/verify-key").await.assert_refused(401, "API key");
}

#[tokio::test]
async fn a_disabled_account_is_locked_out_until_it_is_enabled_again() {
    let app = App::start().await;
    let member = app.member(Role::Free).await;
    member.report(ATTACKER).await.data();
    let disabled = |disabled| TermsChange { disabled: Some(disabled), ..TermsChange::default() };

    app.change(&member, disabled(true)).await;
    assert_locked_out(&member).await;
    app.change(&member, disabled(false)).await;
    assert_eq!(member.usage().await, [0, 1]);
}

#[tokio::test]
async fn a_removed_account_leaves_its_evidence_without_its_details() {
    let app = App::start().await;
    let (leaving, staying) = (app.member(Role::Free).await, app.member(Role::Free).await);
    for member in [&leaving, &staying] {
        member.from("192.0.2.1").report_with(ATTACKER, json!({"comment": "on mx1"})).await.data();
    }
    let before = staying.check(ATTACKER).await;

    app.admin().remove_account(leaving.email()).await.unwrap();
    app.settle().await;
    assert_locked_out(&leaving).await;
    assert_eq!(staying.check(ATTACKER).await, before);

    let stored = app.stored_reports().await;
    let details = stored.iter().map(|it| (it.comment.as_str(), it.reporter_country.is_some()));
    assert_eq!(Vec::from_iter(details), [("", false), ("on mx1", true)]);
}

#[tokio::test]
async fn a_new_role_applies_at_once_and_keeps_the_days_usage() {
    let app = App::start().await;
    let member = app.member(Role::Free).await;
    member.check(ATTACKER).await;
    let role = |role| TermsChange { role: Some(role), ..TermsChange::default() };

    app.change(&member, role(Role::Contributor)).await;
    let list = member.get("/blacklist").await;
    assert_eq!((list.status, list.rate()), (200, ["5000", "4999"]));

    app.change(&member, role(Role::Free)).await;
    member.get("/blacklist").await.assert_refused(403, "Your role");
}

#[tokio::test]
async fn a_changed_standing_reweighs_earlier_reports_in_checks_and_lists() {
    let app = App::start().await;
    let member = app.member(Role::Contributor).await;
    member.report(ATTACKER).await.data();

    for (granted, score) in
        [(Standing::New, 13), (Standing::Sensor, 58), (Standing::Established, 26)]
    {
        app.change(&member, standing(granted)).await;
        let expected = json!({"abuseConfidencePercentage": score});
        assert_fields(&member.check(ATTACKER).await, expected.clone());
        assert_fields(&member.get("/blacklist?confidence=1").await.data()[0], expected);
    }
    assert_eq!(member.report(ATTACKER).await.data()["reportId"], 1, "the burst is still open");
}

#[tokio::test]
async fn a_demoted_sensors_keys_become_one_witness_and_leave_the_list() {
    let app = App::start().await;
    let fleet = app.member(Role::Honeypot).await;
    fleet.report(ATTACKER).await.data();
    app.clock.advance(Period::minutes(5));
    app.another_key(&fleet).await.report(ATTACKER).await.data();
    assert_eq!(fleet.listed("").await, [ATTACKER]);

    app.change(&fleet, standing(Standing::Established)).await;
    assert_fields(&fleet.check(ATTACKER).await, json!({"totalReports": 2, "numDistinctUsers": 1}));
    assert!(fleet.listed("confidence=50").await.is_empty());
}

#[tokio::test]
async fn reweighing_reaches_more_reports_than_one_step_takes() {
    let app = App::start().await;
    let member = app.member(Role::Enterprise).await;
    let reports = JoinSet::from_iter((0..250).map(|host| {
        let member = member.clone();
        async move { member.report(&format!("203.0.113.{host}")).await.data() }
    }));
    reports.join_all().await;

    app.change(&member, standing(Standing::Sensor)).await;
    assert_eq!(member.listed("confidence=58").await.len(), 250);
}

#[tokio::test]
async fn keys_have_a_form_that_clients_in_the_field_accept() {
    let app = App::start().await;
    let member = app.member(Role::Free).await;
    let (_, key) = app.admin().create_key(member.email(), &Name::default()).await.unwrap();
    assert!((32..=64).contains(&key.expose().len()));
    assert!(key.expose().bytes().all(|byte| byte.is_ascii_alphanumeric()));
}
