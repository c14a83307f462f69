//! Requests for which there is no room get 503, and cost the other kinds nothing.

use repute_core::account::Role;
use reqwest::Method;
use serde_json::json;

use super::{ATTACKER, await_sample, finish, head, monitored, samples, send};
use crate::harness::Answer;
use crate::harness::program::eventually;

/// Two places for reports and for others, and eight for polls.
const NARROW: [(&str, &str); 1] = [("http.most_connections", "16")];
const REPORT: &str = r#"{"ip":"192.0.2.1","categories":[22]}"#;

#[track_caller]
fn assert_shed(answer: &Answer, words: &str) {
    assert_eq!((answer.status, answer.header("Retry-After")), (503, "5"), "{}", answer.text);
    assert!(answer.text.contains(words), "{}", answer.text);
}

#[tokio::test]
async fn reports_are_shed_uncharged_while_checks_lists_and_pages_go_on() {
    let app = monitored(&NARROW).await;
    let member = app.member(Role::Enterprise).await;
    app.import("feed", &[(ATTACKER, 90)]).await;
    let slow = send(&app, head(&member, "report", REPORT.len())).await;
    let store = app.database.open().await;
    let writer = store.write().await.unwrap();
    let mut waiting = Vec::new();
    for queued in 1..=2 {
        waiting.push(send(&app, head(&member, "report", REPORT.len()) + REPORT).await);
        await_sample(&app, "repute_queued_reports", queued).await;
    }

    assert_shed(&member.report(ATTACKER).await, r#""code":"overloaded""#);
    let other_dialect = member.raw(Method::POST, "/abuseipdb/api/v2/report");
    assert_shed(&Answer::to(other_dialect).await, r#"{"errors":[{"detail":"#);
    assert!(finish(slow, REPORT).await.starts_with("HTTP/1.1 503"));

    assert_eq!(member.score(ATTACKER).await, 90);
    member.post("/bulk-check", json!({"ips": [ATTACKER]})).await.data();
    assert_eq!(member.listed("").await, [ATTACKER]);
    app.browser().read("/sign-in").await;

    writer.commit().await.unwrap();
    for report in waiting {
        assert!(finish(report, "").await.starts_with("HTTP/1.1 200"));
    }
    assert_eq!(member.usage().await[1], 2);
    assert_eq!(samples(&app).await[r#"repute_shed_requests_total{bound="reports"}"#], 3.0);
    member.report(ATTACKER).await.data();
}

#[tokio::test]
async fn pages_and_diagnostics_are_shed_in_their_own_words() {
    let app = monitored(&NARROW).await;
    let member = app.member(Role::Free).await;
    let store = app.database.open().await;
    let _writer = store.write().await.unwrap();
    let (body, mut waiting) = (format!(r#"{{"ip":"{ATTACKER}"}}"#), Vec::new());
    for _ in 0..2 {
        waiting.push(send(&app, head(&member, "allowlist", body.len()) + &body).await);
    }
    await_sample(&app, r#"repute_lane_requests{lane="others"}"#, 2).await;

    let page = app.browser().get("/").await;
    assert_shed(&page, "Back shortly");
    assert!(page.headers.contains_key("Content-Security-Policy"));
    let tool = Answer::to(member.raw(Method::GET, "/wp-json/tools/v1/openapi.json")).await;
    assert_shed(&tool, r#""error":{"code":"overloaded""#);
    assert_eq!(Answer::to(member.raw(Method::GET, "/healthz")).await.status, 200);
}

#[tokio::test]
async fn long_polls_take_at_most_half_of_the_connections() {
    let app = monitored(&NARROW).await;
    let member = app.member(Role::Free).await;
    let cursor = member.get("/bans").await.data()["cursor"].take();
    let path = format!("/bans/changes?cursor={}&wait=50", cursor.as_str().unwrap());
    let polls = Vec::from_iter((0..8).map(|_| {
        let (member, path) = (member.clone(), path.clone());
        tokio::spawn(async move { member.get(&path).await })
    }));
    await_sample(&app, r#"repute_lane_requests{lane="polls"}"#, 8).await;

    assert_shed(&member.get(&path).await, "overloaded");
    member.report(ATTACKER).await.data();
    for poll in polls {
        assert_eq!(poll.await.unwrap().data()["added"], json!([ATTACKER]));
    }
}

#[tokio::test]
async fn large_bodies_share_a_budget_that_small_and_lone_ones_pass() {
    let app =
        monitored(&[("http.most_buffered_bytes", "100000"), ("api.body_timeout", "1h")]).await;
    let member = app.member(Role::Enterprise).await;
    let upload = format!("[{REPORT}]") + &" ".repeat(200_000);
    let (most, rest) = upload.split_at(upload.len() - 1);
    let first = send(&app, head(&member, "bulk-report", upload.len()) + most).await;
    let is_held = async || samples(&app).await["repute_buffered_body_bytes"] > 180_000.0;
    eventually("the upload to be held", is_held).await;

    let second = async || member.post_as("/bulk-report", "application/json", upload.clone()).await;
    assert_shed(&second().await, "overloaded");
    member.report(ATTACKER).await.data();

    assert!(finish(first, rest).await.starts_with("HTTP/1.1 200"));
    assert_eq!(second().await.data()["accepted"], 1);
    assert_eq!(member.usage().await[1], 3);
    assert_eq!(samples(&app).await["repute_buffered_body_bytes"], 0.0);
}
