//! Naming ranges, what is noticed in them, and the digest.

use repute_core::Period;
use repute_core::account::Role;
use serde_json::{Value, json};

use crate::harness::{App, Client};

async fn watcher(app: &App, range: &str) -> Client {
    let member = app.member(Role::Free).await;
    member.post("/watches", json!({"ip": range})).await.data();
    member
}

async fn listed(app: &App, member: &Client) -> Value {
    app.survey().await;
    member.get("/watches").await.data()[0]["listed"].take()
}

#[tokio::test]
async fn an_account_names_ten_ranges_of_limited_width() {
    let app = App::start().await;
    let member = watcher(&app, "2001:db8::/48").await;
    let watch = async |range: &str| member.post("/watches", json!({"ip": range})).await;
    watch("203.0.96.0/19").await.assert_refused(400, "a /20 at most");
    watch("2001:db8::/47").await.assert_refused(400, "a /48 at most");
    watch("10.0.0.0/24").await.assert_refused(400, "no public address");
    for number in 1..10 {
        watch(&format!("192.0.2.{number}")).await.data();
    }
    watch("192.0.2.10").await.assert_refused(400, "may watch 10 ranges");

    let changed = json!({"ip": "192.0.2.1", "note": "Mail", "mail": false});
    assert_eq!(member.post("/watches", changed.clone()).await.data(), changed);
    let stranger = app.member(Role::Free).await;
    assert_eq!(stranger.get("/watches").await.data(), json!([]));
    for (client, removed) in [(&stranger, false), (&member, true), (&member, false)] {
        let answer = client.post("/watches/remove", json!({"ip": "192.0.2.1"})).await;
        assert_eq!(answer.data()["removed"], removed);
    }
}

#[tokio::test]
async fn reports_sources_protection_and_fading_all_show() {
    let app = App::start().await;
    let member = watcher(&app, "203.0.113.0/29").await;
    app.accuse("203.0.113.1", 1).await;
    app.accuse("203.0.113.2", 5).await;
    app.accuse("203.0.113.8", 5).await;
    assert_eq!(listed(&app, &member).await, json!(["203.0.113.2"]));

    app.import("feed", &[("203.0.113.0/24", 90)]).await;
    assert_eq!(listed(&app, &member).await, json!(["203.0.113.0/29"]));
    app.protect("203.0.113.0/30").await;
    assert_eq!(listed(&app, &member).await, json!(["203.0.113.4/30"]));
    app.clock.advance(Period::days(15));
    assert_eq!(listed(&app, &member).await, json!([]));
}

#[tokio::test]
async fn a_network_that_is_scored_as_a_whole_is_listed_once() {
    let app = App::start().await;
    let member = watcher(&app, "2001:db8::/48").await;
    for host in 1..=3 {
        app.accuse(&format!("2001:db8:0:7::{host}"), 5).await;
    }
    assert_eq!(listed(&app, &member).await, json!(["2001:db8:0:7::/64"]));
}

#[tokio::test]
async fn changes_are_gathered_into_one_digest_an_hour_whichever_node_surveys() {
    let app = App::start().await;
    let (other, member) = (app.another_node().await, watcher(&app, "203.0.113.0/24").await);
    member.post("/watches", json!({"ip": "192.0.2.0/24", "mail": false})).await.data();
    let survey = async || tokio::join!(app.survey(), other.survey());

    app.accuse("203.0.113.7", 5).await;
    app.accuse("192.0.2.7", 5).await;
    survey().await;
    let first = app.letters(1).await.remove(0);
    assert_eq!(first.matches("listed  203.0.113.7 (score 7").count(), 1, "{first}");
    assert!(first.contains(member.email().as_str()) && !first.contains("192.0.2.7"), "{first}");

    app.accuse("203.0.113.8", 5).await;
    survey().await;
    app.protect("203.0.113.7").await;
    survey().await;
    app.clock.advance(Period::HOUR);
    survey().await;
    let letters = app.letters(2).await;
    let both =
        |it: &&String| it.contains("listed  203.0.113.8") && it.contains("clear   203.0.113.7");
    assert_eq!((letters.len(), letters.iter().filter(both).count()), (2, 1), "{letters:?}");
}

#[tokio::test]
async fn a_waiting_digest_is_mailed_after_the_last_watch_is_removed() {
    let app = App::start().await;
    let member = watcher(&app, "203.0.113.0/24").await;
    for address in ["203.0.113.7", "203.0.113.8"] {
        app.accuse(address, 5).await;
        app.survey().await;
    }
    member.post("/watches/remove", json!({"ip": "203.0.113.0/24"})).await.data();
    app.clock.advance(Period::HOUR);
    app.survey().await;
    assert!(app.letters(2).await.iter().any(|it| it.contains("listed  203.0.113.8")));
}

#[tokio::test]
async fn changing_ranges_is_no_way_through_the_list() {
    let app = App::start_with(&[("watches.new_ranges.most", "1")]).await;
    let member = watcher(&app, "192.0.2.0/24").await;
    member.post("/watches", json!({"ip": "192.0.2.0/24", "note": "Rack 4"})).await.data();
    member.post("/watches/remove", json!({"ip": "192.0.2.0/24"})).await.data();
    let another = async || member.post("/watches", json!({"ip": "203.0.113.0/24"})).await;
    another().await.assert_refused(400, "more from 2026-06-02T12:00:00Z");
    app.clock.advance(Period::DAY);
    another().await.data();
}
