//! CrowdSec's bouncer protocol.

use repute_core::Period;
use repute_core::account::Role;
use reqwest::Method;
use serde_json::json;

use super::{Bouncer, crowdsec, set};
use crate::api::{ATTACKER, assert_fields, eventually};
use crate::harness::App;

const IDLE: &str = r#"{"deleted":[],"new":[]}"#;

#[tokio::test]
async fn a_decision_has_every_field_also_when_it_is_deleted() {
    let app = App::start().await;
    let member = app.member(Role::Contributor).await;
    app.import("feed", &[("192.0.2.0/24", 90)]).await;
    member.report(ATTACKER).await.data();

    let first = crowdsec(&member, Method::GET, "v1/decisions/stream?startup=true").await.json();
    let common = json!({"origin": "repute", "scenario": "repute/ban", "type": "ban"});
    assert_fields(&first["new"][0], json!({"scope": "Range", "value": "192.0.2.0/24"}));
    assert_fields(
        &first["new"][1],
        json!({"scope": "Ip", "value": ATTACKER, "duration": "576h0m0s"}),
    );
    assert_fields(&first["new"][1], common.clone());
    assert_eq!(crowdsec(&member, Method::GET, "v1/decisions/stream").await.text, IDLE);

    app.protect(ATTACKER).await;
    let next = crowdsec(&member, Method::GET, "v1/decisions/stream").await.json();
    let id = first["new"][1]["id"].as_u64().unwrap();
    assert_fields(&next["deleted"][0], json!({"id": id, "value": ATTACKER, "duration": "0h0m0s"}));
    assert_fields(&next["deleted"][0], common);
    assert_eq!(member.usage().await, [0, 1]);
}

#[tokio::test]
async fn every_bouncer_on_a_key_gets_every_change() {
    let app = App::start().await;
    let member = app.member(Role::Free).await;
    let elsewhere = member.from("198.51.100.2");
    let [mut one, mut its_twin, mut far] = <[Bouncer; 3]>::default();
    let mut named = Bouncer::named("web-2/");
    for (bouncer, client) in [
        (&mut one, &member),
        (&mut its_twin, &member),
        (&mut named, &member),
        (&mut far, &elsewhere),
    ] {
        assert_eq!(bouncer.poll(&app, client).await, set(&[]));
    }

    member.report(ATTACKER).await.data();
    assert_eq!(one.poll(&app, &member).await, set(&[ATTACKER]));
    app.clock.advance(Period::seconds(10));
    assert_eq!(its_twin.poll(&app, &member).await, set(&[ATTACKER]));
    app.clock.advance(Period::minutes(5));
    one.poll(&app, &member).await;
    assert_eq!(crowdsec(&member, Method::GET, "v1/decisions/stream").await.text, IDLE);
    assert_eq!(named.poll(&app, &member).await, set(&[ATTACKER]));
    assert_eq!(far.poll(&app, &elsewhere).await, set(&[ATTACKER]));
}

#[tokio::test]
async fn a_restarted_server_takes_back_what_ended_while_it_was_away() {
    let app = App::start().await;
    let member = app.member(Role::Free).await;
    member.post("/policy", json!({"ownBanDuration": "1m"})).await.data();
    let mut bouncers = [Bouncer::named("a/"), Bouncer::named("b/")];
    member.report(ATTACKER).await.data();
    for bouncer in &mut bouncers {
        assert_eq!(bouncer.poll(&app, &member).await, set(&[ATTACKER]));
    }

    app.clock.advance(Period::minutes(2));
    let app = app.restart(|_| {}).await;
    let member = member.at(app.server.address);
    member.report("192.0.2.1").await.data();
    for bouncer in &mut bouncers {
        assert_eq!(bouncer.poll(&app, &member).await, set(&["192.0.2.1"]));
    }
}

#[tokio::test]
async fn a_full_update_that_gets_lost_comes_once_more() {
    let app = App::start().await;
    let (member, mut bouncer) = (app.member(Role::Free).await, Bouncer::default());
    member.post("/policy", json!({"ownBanDuration": "1m"})).await.data();
    member.report(ATTACKER).await.data();
    assert_eq!(bouncer.poll(&app, &member).await, set(&[ATTACKER]));
    app.clock.advance(Period::minutes(2));
    let app = app.restart(|_| {}).await;
    let member = member.at(app.server.address);

    let stream = async || crowdsec(&member, Method::GET, "v1/decisions/stream").await.text;
    assert!(stream().await.contains(ATTACKER));
    app.clock.advance(Period::seconds(30));
    assert_eq!(bouncer.poll(&app, &member).await, set(&[]));
    app.clock.advance(Period::seconds(30));
    assert_eq!(stream().await, IDLE);
}

#[tokio::test]
async fn a_ban_is_renewed_between_ordinary_polls_and_never_lifted_for_a_restart() {
    let app = App::start().await;
    let (member, mut bouncer) = (app.member(Role::Contributor).await, Bouncer::default());
    let addresses = Vec::from_iter((1..=1_000).map(|host| format!("2001:db8::{host:x}")));
    app.import("feed", &Vec::from_iter(addresses.iter().map(|it| (it.as_str(), 90)))).await;
    bouncer.poll(&app, &member).await;
    let first_lease = app.clock.now().plus(repute_engine::LEASE);
    for _ in 0..12 {
        app.clock.advance(Period::minutes(10));
        assert_eq!(bouncer.poll(&app, &member).await.len(), 1_000);
    }
    let renewed = bouncer.until.values().filter(|until| **until > first_lease).count();
    assert!((1..50).contains(&renewed), "{renewed}");

    let app = app.restart(|_| {}).await;
    let update =
        crowdsec(&member.at(app.server.address), Method::GET, "v1/decisions/stream").await.json();
    assert_eq!((&update["deleted"], update["new"].as_array().unwrap().len()), (&json!([]), 1_000));
}

#[tokio::test]
async fn a_ban_outlasts_many_leases_and_ends_on_time() {
    let app = App::start().await;
    let (member, mut bouncer) = (app.member(Role::Free).await, Bouncer::default());
    member.post("/policy", json!({"ownBanDuration": "90d"})).await.data();
    member.report(ATTACKER).await.data();
    for _ in 0..90 * 4 {
        assert_eq!(bouncer.poll(&app, &member).await, set(&[ATTACKER]));
        assert!(
            bouncer.until.values().all(|until| until.since(app.clock.now()) > Period::days(16))
        );
        app.clock.advance(Period::hours(6));
    }
    assert_eq!(bouncer.poll(&app, &member).await, set(&[]));
}

#[tokio::test]
async fn a_report_at_one_node_reaches_the_bouncers_of_another() {
    let first = App::start().await;
    let member = first.member(Role::Free).await;
    let second = first.another_node().await;
    let (there, mut bouncer) = (member.at(second.server.address), Bouncer::default());
    bouncer.poll(&second, &there).await;
    member.report(ATTACKER).await.data();
    eventually("the ban arrives", async || bouncer.poll(&second, &there).await == set(&[ATTACKER]))
        .await;
}

#[tokio::test]
async fn a_free_key_streams_its_own_bans_and_pays_to_look_up_others() {
    let app = App::start().await;
    let member = app.member(Role::Free).await;
    app.import("feed", &[("192.0.2.1", 90), ("192.0.2.2", 50)]).await;
    member.report(ATTACKER).await.data();
    assert_eq!(Bouncer::default().poll(&app, &member).await, set(&[ATTACKER]));

    let look_up =
        async |query| crowdsec(&member, Method::GET, &format!("v1/decisions?{query}")).await;
    assert_eq!(look_up("ip=203.0.113.7").await.json()[0]["value"], ATTACKER);
    assert_eq!(look_up("scope=Ip&value=192.0.2.1").await.json()[0]["value"], "192.0.2.1");
    assert_eq!(look_up("ip=192.0.2.2").await.text, "null");
    member.post("/allowlist", json!({"ip": "192.0.2.1"})).await.data();
    assert_eq!(look_up("ip=192.0.2.1").await.text, "null");
    assert_eq!(look_up("scope=Country&value=DE").await.text, "null");
    look_up("ip=nonsense").await.assert_refused(400, "'ip'");
    assert_eq!(member.usage().await, [4, 1]);
}

#[tokio::test]
async fn filters_pick_among_decisions() {
    let app = App::start().await;
    let member = app.member(Role::Contributor).await;
    app.import("feed", &[("192.0.2.0/24", 90), (ATTACKER, 90)]).await;
    for (filter, count) in [
        ("scopes=Ip,Range&community_pull=false", 2),
        ("scopes=ip", 1),
        ("origins=cscli,repute", 2),
        ("origins=cscli", 0),
        ("scenarios_containing=ssh", 0),
        ("scenarios_not_containing=REPUTE", 0),
    ] {
        let path = format!("v1/decisions/stream?startup=true&{filter}");
        let answer = crowdsec(&member, Method::GET, &path).await.json();
        assert_eq!(answer["new"].as_array().unwrap().len(), count, "{filter}");
    }
    let inside = crowdsec(&member, Method::GET, "v1/decisions?ip=192.0.2.9").await;
    assert_eq!(inside.json()[0]["value"], "192.0.2.0/24");
}

#[tokio::test]
async fn keys_health_and_metrics_are_answered_as_bouncers_expect() {
    let app = App::loading(&[]).await;
    let stranger = app.anonymous().with_key("wrong");
    assert_eq!(crowdsec(&stranger, Method::GET, "v1/decisions/stream").await.status, 503);
    let app = app.started().await;
    let refusal = crowdsec(&stranger, Method::GET, "v1/decisions/stream").await;
    assert_eq!((refusal.status, refusal.json()), (403, json!({"message": "access forbidden"})));
    assert_eq!(crowdsec(&stranger, Method::GET, "health").await.status, 200);

    let member = app.member(Role::Free).await;
    for (method, path, status) in [
        (Method::HEAD, "v1/decisions/stream", 200),
        (Method::POST, "v1/usage-metrics", 201),
        (Method::DELETE, "v1/decisions", 405),
        (Method::GET, "v1/alerts", 404),
    ] {
        assert_eq!(crowdsec(&member, method, path).await.status, status, "{path}");
    }
}
