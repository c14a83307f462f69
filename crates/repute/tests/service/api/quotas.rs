//! The daily quotas: who is charged for what, and that none is ever overspent.

use repute_core::Period;
use repute_core::account::Role;
use serde_json::json;
use tokio::task::JoinSet;

use super::{ATTACKER, MIDNIGHT, assert_fields};
use crate::harness::{Answer, App};

const CHECK: &str = "/check?ip=203.0.113.7";
const PUBLIC_CHECK: &str = "/check-public?ip=203.0.113.7";

/// What remained after each answer that succeeded, in rising order. All others must be 429.
fn remainders(answers: impl IntoIterator<Item = Answer>) -> Vec<u64> {
    let mut remainders = Vec::new();
    for answer in answers {
        match answer.status {
            200 => remainders.push(answer.rate()[1].parse().unwrap()),
            _ => answer.assert_refused(429, "Rate limit exceeded"),
        }
    }
    remainders.sort_unstable();
    remainders
}

#[tokio::test(flavor = "multi_thread")]
async fn a_free_key_gets_exactly_1000_checks_among_32_callers_and_none_after_a_restart() {
    let app = App::start().await;
    let member = app.member(Role::Free).await;
    let callers = JoinSet::from_iter((0..32).map(|_| {
        let member = member.clone();
        async move {
            let mut answers = Vec::new();
            for _ in 0..33 {
                answers.push(member.get(CHECK).await);
            }
            answers
        }
    }));
    let answers = callers.join_all().await.into_iter().flatten();
    assert_eq!(remainders(answers), Vec::from_iter(0..1_000));

    let app = app.restart(|_| {}).await;
    let member = member.at(app.server.address);
    member.get(CHECK).await.assert_refused(429, "Rate limit exceeded");
    assert_eq!(member.usage().await, [1_000, 0]);
}

#[tokio::test(flavor = "multi_thread")]
async fn concurrent_reports_through_two_nodes_never_overspend_a_quota() {
    let app = App::start().await;
    let member = app.member(Role::Free).await;
    let other = app.another_node().await;
    let nodes = [app.server.address, other.server.address];

    let callers = JoinSet::from_iter((0..80).map(|number| {
        let member = member.at(nodes[number % 2]);
        async move { member.report(&format!("203.0.113.{number}")).await }
    }));
    assert_eq!(remainders(callers.join_all().await), Vec::from_iter(0..50));
    assert_eq!(app.stored_reports().await.len(), 50);
}

#[tokio::test]
async fn each_route_charges_its_own_counter_or_none() {
    let app = App::start().await;
    let member = app.member(Role::Contributor).await;
    assert_eq!(member.get(CHECK).await.rate(), ["5000", "4999"]);
    assert_eq!(member.get(PUBLIC_CHECK).await.rate(), ["5000", "4998"]);
    assert_eq!(member.report(ATTACKER).await.rate(), ["200", "199"]);
    for path in ["/categories", "/verify-key", "/blacklist", "/blacklist?format=txt"] {
        let answer = member.get(path).await;
        assert_eq!((answer.status, answer.rate()), (200, ["5000", "4998"]), "{path}");
        assert_eq!(answer.header("X-RateLimit-Reset"), MIDNIGHT);
        assert!(!answer.headers.contains_key("Retry-After"));
    }
    assert_eq!(member.usage().await, [2, 1]);
    assert_eq!(app.anonymous().get(PUBLIC_CHECK).await.rate(), ["100", "99"]);
}

#[tokio::test]
async fn the_public_routes_share_100_calls_and_a_key_gets_past_them() {
    let app = App::start().await;
    let visitor = app.anonymous();
    for (left, path) in (0..100).rev().zip([PUBLIC_CHECK, "/categories"].iter().cycle()) {
        let answer = visitor.get(path).await;
        assert_eq!((answer.status, answer.rate()), (200, ["100", left.to_string().as_str()]));
    }
    visitor.get(PUBLIC_CHECK).await.assert_refused(429, "Rate limit exceeded");
    visitor.get("/categories").await.assert_refused(429, "Rate limit exceeded");
    app.member(Role::Free).await.get(PUBLIC_CHECK).await.data();
}

#[tokio::test]
async fn spent_checks_stop_nothing_but_checks() {
    let app = App::start_with(&[("quotas.contributor.checks", "1")]).await;
    let member = app.member(Role::Contributor).await;
    member.get(CHECK).await.data();

    member.get(CHECK).await.assert_refused(429, "Rate limit exceeded");
    member.get(PUBLIC_CHECK).await.assert_refused(429, "Rate limit exceeded");
    member.get("/categories").await.data();
    member.get("/blacklist").await.data();
    member.report(ATTACKER).await.data();
    assert_eq!(member.usage().await, [1, 1]);
}

#[tokio::test]
async fn a_report_beyond_the_quota_is_neither_stored_nor_counted() {
    let app = App::start_with(&[("quotas.free.reports", "1")]).await;
    let member = app.member(Role::Free).await;
    member.report("192.0.2.1").await.data();

    let refusal = member.report(ATTACKER).await;
    refusal.assert_refused(429, "Rate limit exceeded");
    assert_eq!(refusal.rate(), ["1", "0"]);
    assert_eq!(member.score(ATTACKER).await, 0);
    assert_eq!(app.stored_reports().await.len(), 1);
    assert_eq!(member.usage().await, [1, 1]);
}

#[tokio::test]
async fn a_quota_belongs_to_the_account_and_not_to_the_key() {
    let app = App::start().await;
    let (first, stranger) = (app.member(Role::Free).await, app.member(Role::Free).await);
    let second = app.another_key(&first).await;
    for (caller, checks, reports) in
        [(&first, "999", "49"), (&second, "998", "48"), (&stranger, "999", "49")]
    {
        assert_eq!(caller.get(CHECK).await.rate()[1], checks);
        assert_eq!(caller.report(ATTACKER).await.rate()[1], reports);
    }
}

#[tokio::test]
async fn unlimited_use_is_still_counted() {
    let app = App::start_with(&[("quotas.free.checks", "unlimited")]).await;
    let member = app.member(Role::Free).await;
    assert_eq!(member.get(CHECK).await.rate(), ["unlimited"; 2]);
    assert_eq!(member.usage().await, [1, 0]);
}

#[tokio::test]
async fn every_quota_starts_anew_at_midnight_utc_and_only_then() {
    let quotas =
        [("quotas.public", "1"), ("quotas.free.checks", "1"), ("quotas.free.reports", "1")];
    let app = App::start_with(&quotas).await;
    let member = app.member(Role::Free).await;
    let use_each = async |app: &App| {
        let member = member.at(app.server.address);
        let public = app.anonymous().get(PUBLIC_CHECK).await;
        [public, member.get(CHECK).await, member.report(ATTACKER).await]
    };
    let expect = |answers: [Answer; 3], reset: &str, wait: Option<u32>| {
        for answer in answers {
            assert_eq!(answer.status, if wait.is_some() { 429 } else { 200 }, "{answer:?}");
            assert_eq!(answer.header("X-RateLimit-Reset"), reset);
            if let Some(seconds) = wait {
                assert_eq!(answer.header("Retry-After"), seconds.to_string());
                assert_eq!(answer.json()["data"], json!({"retryAfter": seconds}));
            }
        }
    };

    app.clock.advance(Period::seconds(12 * 3_600 - 1));
    expect(use_each(&app).await, MIDNIGHT, None);
    expect(use_each(&app).await, MIDNIGHT, Some(1));

    app.clock.advance(Period::seconds(1));
    expect(use_each(&app).await, "1780444800", None);
    let app = app.restart(|_| {}).await;
    expect(use_each(&app).await, "1780444800", Some(86_400));

    let key = member.at(app.server.address).get("/verify-key").await.data();
    let spent = json!({"remainingReports": 0, "resetTime": "2026-06-03T00:00:00Z"});
    assert_fields(&key["limits"], spent);
}
