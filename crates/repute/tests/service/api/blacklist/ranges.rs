//! `source=all`: ranges that never overlap, and never cover what is protected.

use serde_json::json;

use super::listing;
use crate::api::{ATTACKER, assert_fields};

#[tokio::test]
async fn ranges_are_listed_only_on_request() {
    let (_app, firewall) = listing(&[("198.51.100.0/24", 90), (ATTACKER, 80)]).await;
    assert_eq!(firewall.listed("").await, [ATTACKER]);
    assert_eq!(firewall.listed("source=dynamic").await, [ATTACKER]);
    assert_eq!(firewall.listed("source=all").await, ["198.51.100.0/24", ATTACKER]);

    let entry = &firewall.get("/blacklist?source=all").await.data()[0];
    assert_fields(entry, json!({"ip": "198.51.100.0/24", "ipAddress": "198.51.100.0/24"}));
}

#[tokio::test]
async fn a_range_stands_for_everything_inside_it() {
    let entries = [("198.51.100.0/24", 80), ("198.51.100.128/25", 90), ("2001:db8:1:2::/64", 100)];
    let (app, firewall) = listing(&entries).await;
    app.import("other", &[("198.51.100.0/24", 80), ("198.51.100.7", 100)]).await;
    app.accuse("2001:db8:1:2::7", 5).await;

    assert_eq!(firewall.listed("source=all").await, ["2001:db8:1:2::/64", "198.51.100.0/24"]);
    assert_eq!(firewall.get("/blacklist?source=all").await.header("X-Total-Count"), "2");
}

#[tokio::test]
async fn a_range_that_is_left_out_does_not_take_a_worse_address_along() {
    let entries = [("198.51.100.0/24", 80), ("198.51.100.7", 100), (ATTACKER, 90)];
    let (app, firewall) = listing(&entries).await;
    assert_eq!(firewall.listed("source=all&confidence=85").await, ["198.51.100.7", ATTACKER]);
    assert_eq!(firewall.listed("source=all&limit=1").await, ["198.51.100.7"]);

    app.accuse("198.51.100.9", 5).await;
    assert_eq!(firewall.listed("source=all&category=22").await, ["198.51.100.9"]);
}

#[tokio::test]
async fn a_protected_address_is_cut_out_of_its_range() {
    let (app, firewall) = listing(&[("198.51.100.0/24", 90)]).await;
    app.protect("198.51.100.7").await;

    let rest = ["0/30", "4/31", "6", "8/29", "16/28", "32/27", "64/26", "128/25"];
    assert_eq!(firewall.listed("source=all").await, rest.map(|it| format!("198.51.100.{it}")));
    assert_eq!(
        [firewall.score("198.51.100.6").await, firewall.score("198.51.100.7").await],
        [90, 0]
    );
}

#[tokio::test]
async fn an_address_that_a_cut_leaves_alone_is_listed_once_at_its_own_score() {
    let (app, firewall) = listing(&[("198.51.100.6/31", 80), ("198.51.100.6", 95)]).await;
    app.protect("198.51.100.7").await;

    let list = firewall.get("/blacklist?source=all").await;
    assert_fields(&list.json()["meta"], json!({"count": 1, "total": 1}));
    assert_fields(&list.data()[0], json!({"ip": "198.51.100.6", "abuseConfidencePercentage": 95}));
}
