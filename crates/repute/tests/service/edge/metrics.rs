//! The metrics say what happened, and only on their own port.

use repute_core::Period;
use repute_core::account::Role;
use repute_core::subscription::{Content, Subscription};
use repute_engine::Shrink;
use reqwest::Method;
use serde_json::json;

use super::{ATTACKER, await_sample, monitored, samples};
use crate::harness::post::PostOffice;
use crate::harness::program::Program;
use crate::harness::{Answer, App};
use crate::subscriptions::publisher::Publisher;

#[tokio::test]
async fn metrics_are_off_unless_set_and_never_on_the_public_port() {
    assert_eq!(App::start().await.server.metrics_address, None);
    let app = monitored(&[]).await;
    assert_eq!(app.browser().get("/metrics").await.status, 404);
    let scraper = app.anonymous().at(app.server.metrics_address.unwrap());
    assert_eq!(scraper.get("/categories").await.status, 404);
    Program::new().await.run("config --set metrics.listen=9464").assert_refused("metrics.listen");
}

#[tokio::test]
async fn requests_reports_and_lists_are_counted() {
    let app = monitored(&[]).await;
    let member = app.member(Role::Enterprise).await;
    app.import("feed", &[("192.0.2.1", 95), ("192.0.2.2", 60)]).await;
    let report = |address| json!({"ip": address, "categories": [22]});
    member.post("/bulk-report", json!([report(ATTACKER), report("203.0.113.8")])).await.data();
    member.score(ATTACKER).await;
    member.score(ATTACKER).await;
    member.get("/check?ip=nonsense").await;
    member.listed("").await;

    let samples = samples(&app).await;
    let in_two_weeks = app.clock.now().plus(Period::days(14)).unix() as u32;
    for (series, value) in [
        (r#"repute_http_requests_total{group="check",status="200"}"#, 2),
        (r#"repute_http_requests_total{group="check",status="400"}"#, 1),
        (r#"repute_http_requests_total{group="report",status="200"}"#, 1),
        (r#"repute_http_request_duration_seconds_count{group="list"}"#, 1),
        ("repute_reports_total", 2),
        ("repute_database_up", 1),
        ("repute_known_addresses", 4),
        (r#"repute_list_entries{minimum_score="50"}"#, 2),
        (r#"repute_list_entries{minimum_score="90"}"#, 1),
        (r#"repute_source_entries{source="feed"}"#, 2),
        (r#"repute_source_expiry_timestamp_seconds{source="feed"}"#, in_two_weeks),
    ] {
        assert_eq!(samples.get(series), Some(&value.into()), "{series}");
    }
    assert!(samples["process_resident_memory_bytes"] > 1e6);
    assert!(samples["process_open_fds"] < samples["process_max_fds"]);
}

#[tokio::test]
async fn no_request_adds_a_series_of_its_own() {
    let app = monitored(&[]).await;
    let series_after = async |word: &str| {
        for path in [format!("/{word}"), format!("/api/v2/{word}"), format!("/wp-json/{word}")] {
            Answer::to(app.anonymous().raw(Method::GET, &path)).await;
        }
        let requests = samples(&app).await.into_keys().filter(|it| it.starts_with("repute_http"));
        Vec::from_iter(requests)
    };
    assert_eq!(series_after("one").await, series_after("another").await);
}

#[tokio::test]
async fn a_loading_node_says_so_and_claims_no_empty_list() {
    let app = App::loading(&[("metrics.listen", "127.0.0.1:0")]).await;
    let samples = samples(&app).await;
    assert_eq!(samples["repute_loaded"], 0.0);
    assert!(!samples.contains_key("repute_known_addresses"));
}

#[tokio::test]
async fn a_database_that_cannot_be_read_shows_until_it_can() {
    let app = monitored(&[]).await;
    app.database.tamper("ALTER TABLE installation RENAME TO lost").await;
    await_sample(&app, "repute_database_up", 0).await;
    app.database.tamper("ALTER TABLE lost RENAME TO installation").await;
    await_sample(&app, "repute_database_up", 1).await;
}

#[tokio::test]
async fn a_full_queue_and_waiting_jobs_show() {
    let app = monitored(&[("reports.queue", "1")]).await;
    let member = app.member(Role::Free).await;
    app.settle().await;
    await_sample(&app, "repute_due_jobs", 0).await;
    let store = app.database.open().await;
    let mut writer = store.write().await.unwrap();
    // On PostgreSQL a job could be claimed beside the writer, unless its row is held too.
    let later = app.clock.now().plus(Period::days(9));
    writer.schedule_job("prune".into(), String::new(), later).await.unwrap();
    writer.schedule_job("tidy".into(), String::new(), later).await.unwrap();

    let first = member.clone();
    tokio::spawn(async move { first.report(ATTACKER).await });
    await_sample(&app, "repute_queued_reports", 1).await;
    assert_eq!(member.report(ATTACKER).await.status, 503);
    app.clock.advance(Period::hours(2));

    let samples = samples(&app).await;
    assert_eq!(samples[r#"repute_shed_requests_total{bound="queue"}"#], 1.0);
    assert!(samples["repute_due_jobs"] >= 2.0);
    assert!(samples["repute_oldest_due_job_seconds"] >= 5_400.0);
}

#[tokio::test]
async fn a_job_that_fails_is_counted() {
    let app = monitored(&[]).await;
    let store = app.database.open().await;
    let mut writer = store.write().await.unwrap();
    writer.schedule_job("odd".into(), "unreadable".into(), app.clock.now()).await.unwrap();
    writer.commit().await.unwrap();
    await_sample(&app, r#"repute_background_failures_total{work="running a job"}"#, 1).await;
}

#[tokio::test]
async fn a_mail_that_is_not_taken_waits_in_the_outbox() {
    let smtp = PostOffice::smtp().await;
    let url = format!("smtp://{}", smtp.address);
    let app = monitored(&[("mail.smtp_url", &url), ("mail.from", "relay@example.org")]).await;
    let mail = json!({"recipient": "a@example.org", "subject": "Code", "body_text": "481516", "site_url": "https://blog.example"});
    let tries =
        |outcome| format!(r#"repute_deliveries_total{{channel="mail",outcome="{outcome}"}}"#);
    smtp.refuse_with(Some(451));
    app.member(Role::Business).await.post("/relay-mail", mail).await.data();
    await_sample(&app, &tries("postponed"), 1).await;
    app.clock.advance(Period::seconds(1));
    await_sample(&app, r#"repute_oldest_message_seconds{channel="mail"}"#, 1).await;
    await_sample(&app, r#"repute_outbox_messages{channel="mail"}"#, 1).await;

    smtp.refuse_with(None);
    app.clock.advance(Period::minutes(2));
    await_sample(&app, &tries("sent"), 1).await;
    await_sample(&app, r#"repute_outbox_messages{channel="mail"}"#, 0).await;
}

#[tokio::test]
async fn a_subscription_shows_its_state() {
    let (app, publisher) = (monitored(&[]).await, Publisher::of("192.0.2.1\n").await);
    let (name, url) = ("feed".parse().unwrap(), publisher.url.parse().unwrap());
    let wanted = Subscription::new(name, url, Content::Abuse);
    app.admin().subscribe(&wanted, &Default::default()).await.unwrap();
    let state = |state| format!(r#"repute_subscription_state{{source="feed",state="{state}"}}"#);
    await_sample(&app, &state("healthy"), 1).await;

    publisher.publish(500, "");
    app.admin().refresh(&wanted.name, &Default::default(), Shrink::Hold).await.unwrap();
    await_sample(&app, &state("failing"), 1).await;
    await_sample(&app, &state("healthy"), 0).await;
}
