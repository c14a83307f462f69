//! `GET /tor-exits`, and all that the label leaves alone.

use repute_core::Period;
use repute_core::account::Role;
use repute_core::source::Label;
use serde_json::json;

use super::sources::read;
use super::{ATTACKER, assert_fields};
use crate::harness::App;

/// The entries come with a confidence of 80, which the label must keep from counting.
async fn label(app: &App, source: &str, file: &str, lifetime: Period) {
    let (name, list) = (source.parse().unwrap(), read(app, file));
    app.admin().import(&name, Some(Label::Tor), &list.entries, lifetime, drop).await.unwrap();
    app.settle().await;
}

#[tokio::test]
async fn a_label_changes_no_score_list_or_statistic() {
    let app = App::start().await;
    let member = app.member(Role::Enterprise).await;
    let mut expected = member.check(ATTACKER).await;
    label(&app, "exits", ATTACKER, Period::DAY).await;
    app.import("feed", &[("192.0.2.1", 90)]).await;
    // A node that starts now has nothing cached from before the imports.
    let node = app.another_node().await;
    let member = member.at(node.server.address);

    expected["isTor"] = json!(true);
    assert_eq!(member.check(ATTACKER).await, expected);
    assert_fields(&member.check("192.0.2.1").await, json!({"isTor": false}));
    assert_eq!(member.listed("confidence=0&source=all").await, ["192.0.2.1"]);
    assert_fields(&member.get("/blacklist-stats").await.data(), json!({"total": 1}));
    assert_fields(&member.get("/stats-public").await.data(), json!({"totalIPs": 1}));
    assert!(!member.get("/search-public?q=203.0.").await.data().to_string().contains(ATTACKER));
}

#[tokio::test]
async fn exits_of_all_sources_are_served_until_protected_expired_or_removed() {
    let app = App::start().await;
    let node = app.another_node().await;
    let member = app.member(Role::Free).await.at(node.server.address);
    label(&app, "brief", "2001:db8::1\n192.0.2.2", Period::HOUR).await;
    label(&app, "long", "192.0.2.3\n192.0.2.2\n192.0.2.1", Period::DAY).await;
    app.import("feed", &[(ATTACKER, 90)]).await;
    app.protect("192.0.2.3").await;
    node.settle().await;

    let first = member.get("/tor-exits").await;
    let expected = json!({
        "meta": {"success": true, "code": 200, "list": "tor", "count": 3},
        "data": ["192.0.2.1", "192.0.2.2", "2001:db8::1"],
    });
    assert_eq!(first.json(), expected);
    assert_eq!(member.check("192.0.2.3").await["isTor"], false);
    assert_eq!(member.get_unless("/tor-exits", first.header("etag")).await.status, 304);

    app.clock.advance(Period::HOUR);
    let later = member.get_unless("/tor-exits", first.header("etag")).await;
    assert_eq!(later.data(), json!(["192.0.2.1", "192.0.2.2"]));
    assert_eq!(member.check("2001:db8::1").await["isTor"], false);

    app.admin().remove_source(&"long".parse().unwrap()).await.unwrap();
    node.settle().await;
    assert_eq!(member.get("/tor-exits").await.data(), json!([]));
}
