//! Which entries a list holds, and in what order.

use repute_core::account::Role;
use serde_json::json;

use super::{import_many, listing};
use crate::api::{ATTACKER, assert_fields, eventually};
use crate::harness::App;

#[tokio::test]
async fn the_worst_come_first_and_equals_in_address_order() {
    let equals = ["192.0.2.9", "192.0.2.10", "198.51.100.1", "2001:db8::1"];
    let (app, firewall) = listing(&equals.map(|address| (address, 77))).await;
    app.import("worse", &[("2001:db8::2", 100)]).await;
    app.accuse("192.0.2.11", 5).await;

    let expected =
        ["2001:db8::2", "192.0.2.9", "192.0.2.10", "192.0.2.11", "198.51.100.1", "2001:db8::1"];
    assert_eq!(firewall.listed("").await, expected);
}

#[tokio::test]
async fn the_lowest_confidence_is_inclusive_has_two_names_and_defaults_to_75() {
    let entries = [("192.0.2.1", 100), ("192.0.2.2", 75), ("192.0.2.3", 74), ("192.0.2.4", 0)];
    let (_app, firewall) = listing(&entries).await;
    for (query, minimum, count) in [
        ("", "75", 2),
        ("confidence=", "75", 2),
        ("confidence=100", "100", 1),
        ("confidence=76", "76", 1),
        ("confidenceMinimum=74", "74", 3),
        ("confidence=0&confidenceMinimum=0", "0", 4),
    ] {
        let list = firewall.get(&format!("/blacklist?{query}")).await;
        let meta = json!({"confidence": minimum, "confidenceMinimum": minimum, "count": count});
        assert_fields(&list.json()["meta"], meta);
        assert_eq!(list.data().as_array().unwrap().len(), count);
    }
}

#[tokio::test]
async fn a_category_is_a_threat_id_or_a_blacklist_category_by_id_or_slug() {
    let app = App::start().await;
    let sensor = app.member(Role::Honeypot).await;
    // Of equal severity, so that they are listed in address order.
    let [ssh, wordpress, spoofing] = ["192.0.2.1", "192.0.2.2", "192.0.2.3"];
    for (address, categories) in [(ssh, "22,14"), (wordpress, "31"), (spoofing, "17")] {
        sensor.report_with(address, json!({"categories": categories})).await.data();
    }
    for (filter, expected) in [
        ("14", &[ssh][..]),
        ("17,22", &[ssh, spoofing]),
        ("17%2C+22", &[ssh, spoofing]),
        ("brute-force", &[ssh, wordpress]),
        ("102", &[ssh, wordpress]),
        ("fraud,31", &[wordpress, spoofing]),
        ("spam", &[]),
        ("", &[ssh, wordpress, spoofing]),
    ] {
        let listed = sensor.listed(&format!("confidence=50&category={filter}")).await;
        assert_eq!(listed, expected, "{filter}");
    }
}

#[tokio::test]
async fn a_limit_keeps_the_worst_and_the_total_shows_the_cut() {
    let entries = [("192.0.2.1", 80), ("192.0.2.2", 100), ("192.0.2.3", 90), ("192.0.2.4", 50)];
    let (_app, firewall) = listing(&entries).await;
    assert_eq!(firewall.listed("limit=2").await, ["192.0.2.2", "192.0.2.3"]);
    for (limit, count) in [(1, 1), (3, 3), (4, 3)] {
        let list = firewall.get(&format!("/blacklist?limit={limit}")).await;
        assert_fields(&list.json()["meta"], json!({"count": count, "total": 3}));
    }
    for format in ["json", "txt", "csv"] {
        let list = firewall.get(&format!("/blacklist?limit=1&format={format}")).await;
        assert_eq!(list.header("X-Total-Count"), "3");
    }
}

#[tokio::test]
async fn the_default_limit_of_10000_does_not_cut_silently() {
    let app = App::start().await;
    let addresses = import_many(&app, 12_000).await;
    let firewall = app.member(Role::Contributor).await;

    let list = firewall.get("/blacklist?confidence=75").await;
    assert_fields(&list.json()["meta"], json!({"count": 10_000, "total": 12_000}));
    assert_eq!(firewall.listed("").await, addresses[..10_000]);
    assert_eq!(firewall.listed("limit=1000000").await, addresses);
}

#[tokio::test]
async fn both_limits_are_settings_and_asking_for_more_gives_the_most() {
    let app = App::start_with(&[("lists.default_entries", "2"), ("lists.most_entries", "3")]).await;
    import_many(&app, 5).await;
    let firewall = app.member(Role::Contributor).await;
    for (query, count) in [("", 2), ("limit=4", 3), ("limit=99999999999999999999999", 3)] {
        assert_eq!(firewall.listed(query).await.len(), count, "{query}");
    }
}

#[tokio::test]
async fn a_large_list_takes_in_reports_by_itself_and_protection_at_once() {
    let app = App::start().await;
    import_many(&app, 21_000).await;
    let firewall = app.member(Role::Contributor).await;
    assert!(firewall.listed("category=22").await.is_empty());

    app.accuse(ATTACKER, 5).await;
    eventually("it is listed", async || firewall.listed("category=22").await == [ATTACKER]).await;
    app.protect(ATTACKER).await;
    assert!(firewall.listed("category=22").await.is_empty());
}

#[tokio::test]
async fn bad_parameters_are_named_in_the_envelope_whatever_the_format() {
    let app = App::start().await;
    let firewall = app.member(Role::Contributor).await;
    for (query, words) in [
        ("format=xml", "'format': 'xml' is not one of json, txt, csv"),
        ("source=static", "'source': 'static' is not one of dynamic, all"),
        ("format=txt&confidence=101", "'confidence': '101' is not a whole number from 0 to 100"),
        ("confidence=-1", "'confidence'"),
        ("confidence=0.75", "'confidence'"),
        ("confidenceMinimum=high", "'confidenceMinimum'"),
        ("confidence=75&confidenceMinimum=90", "the two differ"),
        ("category=59", "'category': '59'"),
        ("category=22,110", "'category': '110'"),
        ("category=,", "'category'"),
        ("format=csv&limit=0", "'limit': '0' is not a whole number from 1 to 1000000"),
        ("limit=-1", "'limit'"),
        ("limit=all", "'limit'"),
    ] {
        firewall.get(&format!("/blacklist?{query}")).await.assert_refused(400, words);
    }
}
