use repute_core::Period;
use repute_core::account::Role;
use serde_json::{Value, json};

use crate::harness::{App, Client};

async fn totals(member: &Client) -> Value {
    let mut public = member.get("/stats-public").await.data();
    let series =
        member.get("/trends?days=365&category=22&country=JP").await.data()["series"].take();
    let busy_days =
        Vec::from_iter(series.as_array().unwrap().iter().filter(|day| day["reports"] != 0));
    json!([
        public["totalReports"].take(),
        public["categoryBreakdown"].take(),
        public["topCountries"].take(),
        busy_days
    ])
}

#[tokio::test]
async fn old_reports_go_and_their_totals_stay() {
    let app = App::start_with(&[("reports.keep", "30d")]).await;
    let (early, late) = (app.member(Role::Enterprise).await, app.member(Role::Enterprise).await);
    // More than one step of the job takes.
    let table: String = (1..=450).map(|number| format!("2001:db8::{number:x},22\n")).collect();
    early.post_as("/bulk-report", "text/csv", table).await.data();
    app.clock.advance(Period::days(20));
    late.report("2001:db8::1").await.data();
    late.report("2001:db8:1::1").await.data();
    let before = totals(&late).await;

    app.clock.advance(Period::days(10));
    app.settle().await;
    assert_eq!(app.stored_reports().await.len(), 452, "a day is kept until all of it is too old");

    app.clock.advance(Period::DAY);
    app.settle().await;
    assert_eq!(app.stored_reports().await.len(), 2);
    assert_eq!(totals(&late).await, before);
    assert_eq!(late.get("/statistics").await.data()["total_ips"], 2);

    // What is left scores as if the pruned reports had never been made.
    let check = async |ip| late.get(&format!("/check?ip={ip}&verbose=true")).await.data();
    assert_eq!(check("2001:db8::2").await["totalReports"], 0);
    let (pruned, untouched) = (check("2001:db8::1").await, check("2001:db8:1::1").await);
    assert_eq!(
        [&pruned["confidenceBreakdown"], &pruned["debugInfo"]],
        [&untouched["confidenceBreakdown"], &untouched["debugInfo"]]
    );
}

#[tokio::test]
async fn a_sealed_day_stays_sealed_when_reports_are_kept_longer_again() {
    let app = App::start_with(&[("reports.keep", "10d")]).await;
    let member = app.member(Role::Enterprise).await;
    member.report("2001:db8::1").await.data();
    let backdated =
        json!({"ip": "2001:db8::2", "categories": [22], "timestamp": "2026-06-01T09:00:00Z"});
    app.clock.advance(Period::days(12));
    app.settle().await;
    member.post("/report", backdated.clone()).await.assert_refused(400, "more than 10d ago");
    let before = totals(&member).await;

    let app = app
        .restart(|settings| {
            settings.reports.keep = Period::days(365);
            settings.score.half_life.0 = Period::days(7);
        })
        .await;
    app.settle().await;
    let member = member.at(app.server.address);
    member.post("/report", backdated).await.assert_refused(400, "'timestamp'");
    assert_eq!(totals(&member).await, before);
}

#[tokio::test]
async fn old_counters_and_revoked_keys_go_too() {
    let app = App::start().await;
    let member = app.member(Role::Free).await;
    member.report("203.0.113.7").await.data();
    app.admin().revoke_key(app.another_key(&member).await.key.as_ref().unwrap()).await.unwrap();
    let day = app.clock.now().day();
    let left = async || {
        let counters =
            app.database.open().await.read().await.unwrap().usage_on(day, 10).await.unwrap();
        (
            counters.len(),
            app.admin().keys(None).await.unwrap().len(),
            app.stored_reports().await.len(),
        )
    };

    app.clock.advance(Period::days(365));
    app.settle().await;
    assert_eq!(left().await, (1, 2, 1));
    app.clock.advance(Period::DAY);
    app.settle().await;
    assert_eq!(left().await, (0, 1, 0));
}
