use serde_json::json;

use super::lab::{Endpoint, assert_no_trespass};

const PATH: &str = "/security/bimi";

#[tokio::test]
#[ignore = "needs the lab"]
async fn a_logo_with_a_certificate_passes_and_one_without_warns() {
    let bimi = Endpoint::at(PATH).await;
    let certified = bimi.domain("perfect.lab").await;
    certified.assert_verdict("pass", &[]).assert_reports(json!({"logo": {"title": "Perfect"}}));
    bimi.domain("uncertified.bimi.lab").await.assert_verdict("warn", &["bimi_no_certificate"]);
}

#[tokio::test]
#[ignore = "needs the lab"]
async fn a_logo_that_providers_would_not_show_fails() {
    let bimi = Endpoint::at(PATH).await;
    for (domain, words) in [
        ("unenforced.bimi.lab", "bimi_dmarc_not_enforced"),
        ("scripted.bimi.lab", "bimi_logo_not_tiny_ps"),
        ("not-found.bimi.lab", "404"),
        ("endless.bimi.lab", "larger than"),
    ] {
        bimi.domain(domain).await.assert_reports(json!({"status": "fail"})).assert_mentions(words);
    }
}

#[tokio::test]
#[ignore = "needs the lab"]
async fn neither_logo_nor_certificate_is_fetched_from_a_private_address_or_another_port() {
    let bimi = Endpoint::at(PATH).await;
    for (domain, codes, words) in [
        (
            "private.bimi.lab",
            ["bimi_certificate_unavailable", "bimi_logo_unavailable"],
            "not public",
        ),
        ("redirecting.bimi.lab", ["bimi_logo_unavailable", "bimi_no_certificate"], "not public"),
        ("other-port.bimi.lab", ["bimi_logo_unavailable", "bimi_no_certificate"], "80 and 443"),
    ] {
        bimi.domain(domain).await.assert_verdict("fail", &codes).assert_mentions(words);
    }
    assert_no_trespass();
}

#[tokio::test]
#[ignore = "needs the lab"]
async fn a_missing_record_is_told_from_a_check_that_could_not_be_made() {
    let bimi = Endpoint::at(PATH).await;
    bimi.domain("unsigned.lab").await.assert_verdict("missing", &["bimi_missing"]);
    for domain in ["dead.bimi.lab", "unreachable.bimi.lab"] {
        bimi.domain(domain).await.assert_not_made("could_not_check", "logo");
    }
    bimi.domain("lame.lab").await.assert_not_made("dns_lookup_failed", "lame.lab");
}
