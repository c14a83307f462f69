//! A protected address scores 0 and is in no list, whatever was reported or imported.

use repute_core::account::Role;
use repute_core::testing::network;
use serde_json::json;

use super::{ATTACKER, assert_fields};
use crate::harness::App;

#[tokio::test]
async fn protecting_a_listed_address_lifts_its_ban_at_once_and_keeps_the_evidence() {
    let app = App::start().await;
    let firewall = app.member(Role::Contributor).await;
    app.accuse(ATTACKER, 5).await;
    let listed = firewall.get("/blacklist").await;
    assert_eq!(listed.data()[0]["ip"], ATTACKER);

    app.protect(ATTACKER).await;
    let check = firewall.check(ATTACKER).await;
    let protected = json!({
        "abuseConfidencePercentage": 0,
        "isWhitelisted": true,
        "whitelistReason": "Our office",
        "totalReports": 5,
    });
    assert_fields(&check, protected);
    assert_eq!(check["confidenceBreakdown"]["constraintReasons"], json!(["protected"]));
    let public = app.anonymous().get("/check-public?ip=203.0.113.7").await.data();
    assert_eq!(public["abuseConfidencePercentage"], 0);
    assert_eq!(firewall.get_unless("/blacklist", listed.header("ETag")).await.data(), json!([]));
    assert!(firewall.listed("confidence=0&source=all").await.is_empty());

    app.admin().unprotect(network(ATTACKER)).await.unwrap();
    app.settle().await;
    assert_eq!(firewall.score(ATTACKER).await, 77);
    assert_eq!(firewall.listed("").await, [ATTACKER]);
}

#[tokio::test]
async fn resolvers_cdn_edges_and_crawlers_are_protected_from_the_start() {
    let app = App::start().await;
    let mut sensors = vec![app.member(Role::Honeypot).await];
    for _ in 1..10 {
        sensors.push(app.another_key(&sensors[0]).await);
    }
    for (address, reason) in [
        ("1.1.1.1", "Public DNS resolver"),
        ("::ffff:8.8.8.8", "Public DNS resolver"),
        ("162.159.255.255", "Cloudflare"),
        ("2606:4700::6810:1", "Cloudflare"),
        ("151.101.1.1", "Fastly"),
        ("66.249.66.1", "Googlebot"),
    ] {
        for sensor in &sensors {
            let answer = sensor.report(address).await;
            assert_eq!(answer.data()["abuseConfidencePercentage"], 0);
            assert!(answer.text.contains(reason) && answer.text.contains("proxy"), "{answer:?}");
        }
        let expected =
            json!({"isWhitelisted": true, "whitelistReason": reason, "totalReports": 10});
        assert_fields(&sensors[0].check(address).await, expected);
    }
    assert!(sensors[0].listed("confidence=0&source=all").await.is_empty());
}

#[tokio::test]
async fn a_rented_cloud_machine_is_not_protected() {
    let app = App::start().await;
    app.accuse("20.50.1.1", 5).await;
    assert_eq!(app.member(Role::Contributor).await.listed("").await, ["20.50.1.1"]);
}

#[tokio::test]
async fn a_built_in_range_that_is_removed_stays_removed() {
    let app = App::start().await;
    app.import("feed", &[("151.101.1.1", 90)]).await;
    app.admin().unprotect(network("151.101.0.0/16")).await.unwrap();

    let app = app.restart(|_| {}).await;
    assert_eq!(app.member(Role::Contributor).await.listed("").await, ["151.101.1.1"]);
}

#[tokio::test]
async fn a_protected_range_outweighs_a_source_up_to_its_edges() {
    let app = App::start().await;
    let firewall = app.member(Role::Contributor).await;
    app.protect("192.0.2.16/28").await;
    let entries = ["192.0.2.15", "192.0.2.16", "192.0.2.20/30", "192.0.2.31", "192.0.2.32"];
    app.import("feed", &entries.map(|entry| (entry, 100))).await;

    assert_eq!(firewall.listed("confidence=0&source=all").await, ["192.0.2.15", "192.0.2.32"]);
    let expected = json!({"abuseConfidencePercentage": 0, "isWhitelisted": true, "listedBy": []});
    assert_fields(&firewall.check("192.0.2.21").await, expected);
}
