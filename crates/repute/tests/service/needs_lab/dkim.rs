use serde_json::json;

use super::lab::Endpoint;

const PATH: &str = "/security/dkim";

#[tokio::test]
#[ignore = "needs the lab"]
async fn a_key_at_a_common_selector_is_found_also_behind_an_alias() {
    let dkim = Endpoint::at(PATH).await;
    for (domain, selector) in [("perfect.lab", "selector1"), ("hosted.dkim.lab", "default")] {
        let keys = json!([{"selector": selector, "key_type": "rsa", "bits": 2048}]);
        dkim.domain(domain).await.assert_verdict("pass", &[]).assert_reports(json!({"keys": keys}));
    }
}

#[tokio::test]
#[ignore = "needs the lab"]
async fn an_unusual_selector_is_found_only_when_named() {
    let dkim = Endpoint::at(PATH).await;
    dkim.domain("custom.dkim.lab").await.assert_reports(json!({"status": "warn", "keys": []}));
    let named = dkim.post(json!({"domain": "custom.dkim.lab", "selectors": ["autumn"]})).await;
    named.assert_verdict("pass", &[]).assert_reports(json!({"keys": [{"key_type": "ed25519"}]}));
}

#[tokio::test]
#[ignore = "needs the lab"]
async fn each_bad_key_is_faulted_for_its_own_reason() {
    let dkim = Endpoint::at(PATH).await;
    for (domain, status, code) in [
        ("rsa1024.dkim.lab", "warn", "dkim_key_weak"),
        ("rsa512.dkim.lab", "fail", "dkim_key_too_short"),
        ("garbled.dkim.lab", "fail", "dkim_invalid_key"),
        ("revoked.dkim.lab", "fail", "dkim_all_revoked"),
    ] {
        let answer = dkim.post(json!({"domain": domain, "selectors": ["default"]})).await;
        answer.assert_verdict(status, &[code]);
    }
}

#[tokio::test]
#[ignore = "needs the lab"]
async fn a_key_that_cannot_be_looked_up_is_not_called_missing() {
    let dkim = Endpoint::at(PATH).await;
    for domain in ["lame.lab", "unreachable.dkim.lab"] {
        dkim.domain(domain).await.assert_not_made("dns_lookup_failed", domain);
    }
}
