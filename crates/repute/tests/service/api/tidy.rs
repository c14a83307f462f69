//! The job that deletes what has served its purpose, and nothing else.

use repute_core::account::Role;
use repute_core::quota::Counter;
use repute_core::source::Claim;
use repute_core::testing::network;
use repute_core::{CategorySet, Period};

use super::ATTACKER;
use crate::harness::App;

async fn tidy_after(app: &App, period: Period) {
    app.clock.advance(period);
    app.settle().await;
}

#[tokio::test]
async fn a_log_entry_outlives_one_round_and_not_two() {
    let app = App::start().await;
    let store = app.database.open().await;
    app.settle().await;
    let position = store.read().await.unwrap().log_position().await.unwrap();
    let can_follow = async || store.read().await.unwrap().log_after(position, 1).await.unwrap();
    app.accuse(ATTACKER, 5).await;

    tidy_after(&app, Period::minutes(30)).await;
    assert!(can_follow().await.is_some());
    tidy_after(&app, Period::minutes(30)).await;
    assert!(can_follow().await.is_none());

    let app = app.restart(|_| {}).await;
    assert_eq!(app.member(Role::Contributor).await.listed("").await, [ATTACKER]);
}

#[tokio::test]
async fn the_addresses_of_callers_are_forgotten_after_their_day() {
    let app = App::start().await;
    app.anonymous().from("192.0.2.1").get("/categories").await.data();
    app.member(Role::Free).await.check(ATTACKER).await;
    let app = app.restart(|_| {}).await;
    let (store, day) = (app.database.open().await, app.clock.now().day());
    let counters = async || store.read().await.unwrap().usage_on(day, 10).await.unwrap();

    tidy_after(&app, Period::hours(11)).await;
    assert!(matches!(counters().await[..], [(Counter::Checks(_), 1), (Counter::Public(_), 1)]));
    tidy_after(&app, Period::HOUR).await;
    assert!(matches!(counters().await[..], [(Counter::Checks(_), 1)]));
}

#[tokio::test]
async fn an_abandoned_import_never_counts_and_is_deleted_after_a_day() {
    let app = App::start().await;
    app.import("feed", &[(ATTACKER, 90)]).await;
    let (store, now) = (app.database.open().await, app.clock.now());
    let claim = Claim { confidence: 100, categories: CategorySet::EMPTY, seen_at: now };
    let mut transaction = store.write_unordered().await.unwrap();
    let abandoned = transaction.begin_import(now).await.unwrap();
    transaction.stage_chunk(abandoned, 0, &[(network("192.0.2.1"), claim)]).await.unwrap();
    transaction.commit().await.unwrap();
    let staged = async || store.read().await.unwrap().import_chunk(abandoned, 0).await.unwrap();

    let app = app.restart(|_| {}).await;
    let firewall = app.member(Role::Contributor).await;
    tidy_after(&app, Period::hours(23)).await;
    assert!(staged().await.is_some());
    assert_eq!(firewall.listed("").await, [ATTACKER]);
    tidy_after(&app, Period::hours(2)).await;
    assert!(staged().await.is_none());

    let app = app.restart(|_| {}).await;
    assert_eq!(firewall.at(app.server.address).listed("").await, [ATTACKER]);
}
