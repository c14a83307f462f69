//! Which reports count towards a standing.

use repute_core::account::Role;
use repute_core::earning::Record;
use repute_core::source::{Claim, Label};
use repute_core::testing::network;
use repute_core::{CategorySet, Period};
use serde_json::json;

use super::{confirm_two, registered, reporter, wait};
use crate::harness::{App, Client};

async fn record(app: &App, member: &Client) -> Record {
    reporter(app, member.email()).await.record
}

async fn withdraw(member: &Client, address: &str) {
    member.post("/withdraw", json!({"ip": address})).await.data();
}

#[tokio::test]
async fn nothing_that_the_service_held_is_a_lead() {
    let app = App::start().await;
    let (sensor, neighbour) = (app.member(Role::Honeypot).await, app.member_on(registered()).await);
    app.accuse("203.0.113.1", 1).await;
    wait(&app, 300).await;
    assert_eq!(sensor.score("203.0.113.1").await, 0);
    neighbour.report("203.0.113.2").await.data();
    app.import("feed", &[("203.0.113.3", 1), ("198.51.100.0/24", 50)]).await;
    let claim = Claim { confidence: 0, categories: CategorySet::EMPTY, seen_at: app.clock.now() };
    let (tor, exits) = ("tor".parse().unwrap(), [(network("203.0.113.4"), claim)]);
    app.admin().import(&tor, Some(Label::Tor), &exits, Period::DAY, drop).await.unwrap();
    app.protect("203.0.113.5").await;

    let member = app.member_on(registered()).await;
    let held = ["203.0.113.1", "203.0.113.2", "203.0.113.3", "203.0.113.4", "203.0.113.5"];
    let addresses = [&held[..], &["198.51.100.9", "192.0.2.1"]].concat();
    for address in &addresses {
        member.report(address).await.data();
    }
    member.report_with("192.0.2.2", json!({"comment": "community confidence 90%"})).await.data();
    app.clock.advance(Period::HOUR);
    member.report("192.0.2.1").await.data();
    for address in addresses.iter().chain(&["192.0.2.2"]) {
        sensor.report(address).await.data();
    }
    let expected = Record { reports: 9, leads: 1, confirmed: 1, disputed: 0, protected: 1 };
    assert_eq!(record(&app, &member).await, expected);

    withdraw(&neighbour, "203.0.113.2").await;
    assert_eq!(record(&app, &member).await, expected, "a copy stays one when its original goes");
}

#[tokio::test]
async fn stating_another_time_helps_neither_side() {
    let app = App::start().await;
    let (sensor, member) = (app.member(Role::Honeypot).await, app.member_on(registered()).await);
    let at = |moment| json!({"timestamp": moment});
    let start = app.clock.now();

    sensor.report("203.0.113.1").await.data();
    for address in ["203.0.113.1", "203.0.113.2", "203.0.113.3", "203.0.113.4", "203.0.113.5"] {
        member.report_with(address, at(start.minus(Period::DAY))).await.data();
    }
    sensor.report_with("203.0.113.2", at(start.plus(Period::minutes(4)))).await.data();
    app.clock.advance(Period::HOUR);
    sensor.report_with("203.0.113.3", at(start.minus(Period::HOUR))).await.data();
    sensor.report_with("203.0.113.4", json!({"comment": "reputation_threat"})).await.data();
    wait(&app, 7).await;
    sensor.report_with("203.0.113.5", at(start.plus(Period::HOUR))).await.data();

    let Record { leads, confirmed, .. } = record(&app, &member).await;
    assert_eq!((leads, confirmed), (4, 0));
}

#[tokio::test]
async fn withdrawing_mistakes_improves_no_record_and_old_ones_are_forgotten() {
    let app = App::start().await;
    let (sensor, member) = (app.member(Role::Honeypot).await, app.member_on(registered()).await);
    confirm_two(&app, &member, &[&sensor]).await;
    app.protect("203.0.113.3").await;
    for address in ["203.0.113.1", "203.0.113.2", "203.0.113.2", "203.0.113.3"] {
        member.report(address).await.data();
        withdraw(&member, address).await;
    }
    let now = record(&app, &member).await;
    assert_eq!(now, Record { reports: 6, leads: 5, confirmed: 2, disputed: 0, protected: 1 });

    wait(&app, 60).await;
    assert_eq!(record(&app, &member).await, now);
    wait(&app, 1).await;
    assert_eq!(record(&app, &member).await, Record::default());
}

#[tokio::test]
async fn a_witness_that_is_suspended_or_gone_confirms_nothing() {
    let app = App::start().await;
    let member = app.member_on(registered()).await;
    let (ann, bob) = (app.member(Role::Free).await, app.member(Role::Free).await);
    let confirmed = async || record(&app, &member).await.confirmed;
    confirm_two(&app, &member, &[&ann, &app.another_key(&ann).await]).await;
    assert_eq!(confirmed().await, 0);
    confirm_two(&app, &member, &[&ann, &bob]).await;
    assert_eq!(confirmed().await, 2);

    for (suspended, expected) in [(true, 0), (false, 2)] {
        app.admin().set_suspended(bob.email(), suspended).await.unwrap();
        app.settle().await;
        assert_eq!(confirmed().await, expected);
    }
    app.admin().remove_account(bob.email()).await.unwrap();
    assert_eq!(confirmed().await, 0);
}
