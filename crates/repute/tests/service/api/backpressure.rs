//! What callers get while another process holds the database's writer.

use repute_core::account::Role;
use tokio::task::JoinSet;

use super::ATTACKER;
use crate::harness::App;

#[tokio::test]
async fn a_full_queue_turns_reports_away_uncharged_and_stores_those_that_wait() {
    let app = App::start_with(&[("reports.queue", "2")]).await;
    let member = app.member(Role::Free).await;
    let store = app.database.open().await;
    let writer = store.write().await.unwrap();

    let mut reports = JoinSet::from_iter((0..5).map(|host| {
        let member = member.clone();
        async move { member.report(&format!("203.0.113.{host}")).await }
    }));
    for _ in 0..3 {
        let refusal = reports.join_next().await.unwrap().unwrap();
        refusal.assert_refused(503, "overloaded");
        assert_eq!((refusal.header("Retry-After"), refusal.rate()), ("5", ["50", "50"]));
    }

    writer.commit().await.unwrap();
    assert_eq!(Vec::from_iter(reports.join_all().await.iter().map(|it| it.status)), [200, 200]);
    assert_eq!(member.report(ATTACKER).await.rate(), ["50", "47"]);
    assert_eq!(app.stored_reports().await.len(), 3);
}

#[tokio::test]
async fn reports_time_out_while_checks_and_lists_go_on() {
    let app = App::start_with(&[("reports.timeout", "1s")]).await;
    let member = app.member(Role::Contributor).await;
    app.import("feed", &[(ATTACKER, 90)]).await;
    let store = app.database.open().await;
    let _writer = store.write().await.unwrap();

    let refusal = member.report("192.0.2.1").await;
    refusal.assert_refused(503, "The database is unavailable");
    assert_eq!(refusal.header("Retry-After"), "5");
    assert_eq!(member.score(ATTACKER).await, 90);
    assert_eq!(member.listed("").await, [ATTACKER]);
}
