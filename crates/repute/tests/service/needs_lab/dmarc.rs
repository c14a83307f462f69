use serde_json::json;

use super::lab::Endpoint;

const PATH: &str = "/security/dmarc";

#[tokio::test]
#[ignore = "needs the lab"]
async fn a_rejecting_policy_passes_and_covers_subdomains() {
    let dmarc = Endpoint::at(PATH).await;
    for domain in ["perfect.lab", "mx.perfect.lab"] {
        let expected = json!({"policy": "reject", "policy_domain": "perfect.lab", "score": 100});
        dmarc.domain(domain).await.assert_verdict("pass", &[]).assert_reports(expected);
    }
}

#[tokio::test]
#[ignore = "needs the lab"]
async fn each_bad_record_is_faulted_for_its_own_reason() {
    let dmarc = Endpoint::at(PATH).await;
    for (domain, status, codes) in [
        ("monitoring.dmarc.lab", "warn", &["dmarc_policy_none"][..]),
        ("twice.dmarc.lab", "fail", &["dmarc_multiple_records"]),
        ("misspelt.dmarc.lab", "fail", &["dmarc_invalid_policy", "dmarc_no_reports"]),
    ] {
        dmarc.domain(domain).await.assert_verdict(status, codes);
    }
}

#[tokio::test]
#[ignore = "needs the lab"]
async fn reports_to_another_organisation_need_its_consent() {
    let dmarc = Endpoint::at(PATH).await;
    for (domain, status, authorization) in [
        ("authorised.dmarc.lab", "pass", "granted"),
        ("unauthorised.dmarc.lab", "warn", "missing"),
        ("unreachable.dmarc.lab", "warn", "unknown"),
    ] {
        let expected = json!({"status": status, "addresses": [{"authorization": authorization}]});
        dmarc.domain(domain).await.assert_reports(expected);
    }
}

#[tokio::test]
#[ignore = "needs the lab"]
async fn a_missing_record_is_told_from_a_failed_look_up() {
    let dmarc = Endpoint::at(PATH).await;
    dmarc.domain("unsigned.lab").await.assert_verdict("missing", &["dmarc_missing"]);
    dmarc.domain("lame.lab").await.assert_not_made("dns_lookup_failed", "_dmarc.lame.lab");
}
