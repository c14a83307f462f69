//! Bans while the database cannot be read.

use repute_core::Period;
use repute_core::account::Role;
use repute_engine::Health;
use serde_json::json;

use super::{Bouncer, Follower, set, snapshot};
use crate::api::{ATTACKER, eventually};
use crate::harness::App;

/// Takes away the change log, by which a node knows of an outage, and all that bans are read from.
async fn cut_off(app: &App) {
    let hide = "ALTER TABLE installation RENAME TO away_1; ALTER TABLE reports RENAME TO away_2;
                ALTER TABLE allowlist RENAME TO away_3; ALTER TABLE handouts RENAME TO away_4";
    app.database.tamper(hide).await;
    eventually("the node notices", async || app.server.engine.health() == Health::Degraded).await;
}

async fn reconnect(app: &App) {
    let show = "ALTER TABLE away_1 RENAME TO installation; ALTER TABLE away_2 RENAME TO reports;
                ALTER TABLE away_3 RENAME TO allowlist; ALTER TABLE away_4 RENAME TO handouts";
    app.database.tamper(show).await;
    eventually("the node recovers", async || app.server.engine.health() == Health::Ready).await;
}

#[tokio::test]
async fn lists_and_polls_go_on_with_the_allowlist_and_every_ban() {
    let app = App::start().await;
    let member = app.member(Role::Contributor).await;
    app.import("feed", &[("192.0.2.1", 90), ("192.0.2.2", 90), ("192.0.2.3", 90)]).await;
    member.post("/allowlist", json!({"ip": "192.0.2.2"})).await.data();
    member.post("/policy", json!({"ownBanDuration": "10m"})).await.data();
    member.report(ATTACKER).await.data();
    let app = app.restart(|_| {}).await;
    let member = member.at(app.server.address);
    let (mut follower, mut bouncer) = (Follower::start(&member).await, Bouncer::default());
    bouncer.poll(&app, &member).await;

    // No poll sees these two before the outage.
    app.clock.advance(Period::seconds(50));
    member.report("198.51.100.1").await.data();
    member.post("/allowlist", json!({"ip": "192.0.2.3"})).await.data();
    cut_off(&app).await;

    let file = member.get("/blacklist?format=nginx").await.text;
    assert_eq!(["2.1 ", "2.2 ", "2.3 "].map(|end| file.contains(end)), [true, false, false]);
    let (held, mut stranger) = (set(&["192.0.2.1", ATTACKER]), Bouncer::named("b/"));
    stranger.has_started = true;
    stranger.until = bouncer.until.clone();
    for _ in 0..12 {
        assert!(!follower.poll(&member, 0).await);
        assert_eq!((&follower.held, &bouncer.poll(&app, &member).await), (&held, &held));
        assert!(stranger.poll(&app, &member).await.is_superset(&held));
        app.clock.advance(Period::seconds(50));
    }

    reconnect(&app).await;
    app.clock.advance(Period::minutes(1));
    assert_eq!(bouncer.poll(&app, &member).await, set(&["192.0.2.1"]));
    assert_eq!(stranger.poll(&app, &member).await, set(&["192.0.2.1"]));
}

#[tokio::test]
async fn a_node_that_cannot_know_an_accounts_own_bans_says_so() {
    let app = App::start().await;
    let (idle, unseen) = (app.member(Role::Contributor).await, app.member(Role::Contributor).await);
    let without_own = app.another_key(&unseen).await;
    without_own.post("/policy", json!({"ownReports": false})).await.data();
    app.import("feed", &[("192.0.2.1", 90)]).await;
    snapshot(&idle).await;
    app.clock.advance(Period::minutes(5));
    idle.report(ATTACKER).await.data();
    cut_off(&app).await;

    assert_eq!([idle.get("/bans").await.status, unseen.get("/bans").await.status], [503; 2]);
    assert_eq!(snapshot(&without_own).await, set(&["192.0.2.1"]));
}
