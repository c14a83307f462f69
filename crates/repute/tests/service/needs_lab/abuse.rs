use serde_json::json;

use super::lab::{Endpoint, assert_no_trespass};

const PATH: &str = "/abuse/lookup";

#[tokio::test]
#[ignore = "needs the lab"]
async fn each_registry_gives_its_block_holder_and_mailbox() {
    let abuse = Endpoint::at(PATH).await;
    for (query, registry, block, holder, mailbox) in [
        ("records.lab", "ARIN", "198.51.100.0/28", "Example Cable Inc.", "abuse@cable.example"),
        (
            "198.51.100.40",
            "RIPE NCC",
            "198.51.100.32/27",
            "Example Hosting B.V.",
            "abuse@hosting.example",
        ),
        ("2001:db8::25", "RIPE NCC", "2001:db8::/32", "EXAMPLE-NL-6", "abuse@hosting.example"),
        ("198.51.100.66", "APNIC", "198.51.100.64/27", "EXAMPLE-AU", "abuse@outback.example"),
        ("198.51.100.99", "LACNIC", "198.51.100.96/27", "Ejemplo S.A.", "abuso@ejemplo.example"),
    ] {
        abuse.query(query).await.assert_reports(json!({
            "registry": registry, "block": {"cidrs": [block]}, "holder": holder, "abuse_email": mailbox,
        }));
    }
}

#[tokio::test]
#[ignore = "needs the lab"]
async fn a_block_without_a_mailbox_says_so() {
    let answer = Endpoint::at(PATH).await.query("198.51.100.130").await;
    answer.assert_reports(json!({
        "registry": "AFRINIC", "country": "KE", "abuse_email": null, "findings": [{"level": "warn"}],
    }));
}

#[tokio::test]
#[ignore = "needs the lab"]
async fn an_address_that_no_registry_knows_has_no_block() {
    let abuse = Endpoint::at(PATH).await;
    for unknown in ["198.51.100.20", "203.0.113.5"] {
        abuse.query(unknown).await.assert_reports(json!({"block": null, "abuse_email": null}));
    }
}

#[tokio::test]
#[ignore = "needs the lab"]
async fn the_registry_that_answers_after_a_redirect_is_named() {
    let answer = Endpoint::at(PATH).await.query("198.51.100.16").await;
    answer.assert_reports(json!({"registry": "RIPE NCC", "abuse_email": "abuse@buyer.example"}));
}

#[tokio::test]
#[ignore = "needs the lab"]
async fn the_communitys_reports_are_added() {
    let abuse = Endpoint::at(PATH).await;
    abuse.accuse("198.51.100.66").await;
    let answer = abuse.query("198.51.100.66").await;
    answer.assert_reports(json!({"reputation": {"total_reports": 1, "categories": [22]}}));
}

#[tokio::test]
#[ignore = "needs the lab"]
async fn neither_a_registry_nor_the_bootstrap_can_lead_to_a_private_address() {
    let abuse = Endpoint::at(PATH).await;
    for led_astray in ["198.51.100.21", "198.51.100.192"] {
        abuse.query(led_astray).await.assert_not_made("fetch_failed", "not public");
    }
    assert_no_trespass();
}

#[tokio::test]
#[ignore = "needs the lab"]
async fn a_registry_that_asks_for_a_pause_gets_it_and_the_others_go_on() {
    let abuse = Endpoint::at(PATH).await;
    for at_arin in ["198.51.100.22", "198.51.100.10"] {
        abuse.query(at_arin).await.assert_not_made("upstream_failed", "rdap.arin.net");
    }
    abuse.query("198.51.100.40").await.assert_reports(json!({"registry": "RIPE NCC"}));
}

#[tokio::test]
#[ignore = "needs the lab"]
async fn a_registry_without_a_usable_answer_is_an_error() {
    let abuse = Endpoint::at(PATH).await;
    abuse.query("198.51.100.23").await.assert_not_made("upstream_failed", "describes no network");
    abuse.query("198.51.100.24").await.assert_not_made("fetch_failed", "is larger than");
    abuse.query("198.51.100.160").await.assert_not_made("fetch_failed", "dead.web.lab");
}

#[tokio::test]
#[ignore = "needs the lab"]
async fn a_bootstrap_that_cannot_be_fetched_is_an_error() {
    let abuse = Endpoint::with(PATH, "--set tools.rdap_bootstrap_url=https://dead.web.lab").await;
    abuse.query("198.51.100.40").await.assert_not_made("fetch_failed", "ipv4.json");
}
