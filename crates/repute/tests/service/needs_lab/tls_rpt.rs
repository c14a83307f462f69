use serde_json::json;

use super::lab::Endpoint;

const PATH: &str = "/security/tls-rpt";

#[tokio::test]
#[ignore = "needs the lab"]
async fn a_record_with_a_mailbox_and_a_url_passes() {
    let answer = Endpoint::at(PATH).await.domain("two-ways.tls-rpt.lab").await;
    let addresses = ["mailto:tls@perfect.lab", "https://reports.web.lab/tls"];
    answer.assert_verdict("pass", &[]).assert_reports(json!({"addresses": addresses}));
}

#[tokio::test]
#[ignore = "needs the lab"]
async fn each_broken_record_fails_for_its_own_reason() {
    let tls_rpt = Endpoint::at(PATH).await;
    for (domain, codes) in [
        ("no-rua.tls-rpt.lab", &["tls_rpt_no_address"][..]),
        ("no-scheme.tls-rpt.lab", &["tls_rpt_no_address", "tls_rpt_invalid_address"]),
        ("twice.tls-rpt.lab", &["tls_rpt_multiple_records"]),
    ] {
        tls_rpt.domain(domain).await.assert_verdict("fail", codes);
    }
}

#[tokio::test]
#[ignore = "needs the lab"]
async fn a_missing_record_is_told_from_a_failed_look_up() {
    let tls_rpt = Endpoint::at(PATH).await;
    tls_rpt.domain("unsigned.lab").await.assert_verdict("missing", &["tls_rpt_missing"]);
    tls_rpt.domain("lame.lab").await.assert_not_made("dns_lookup_failed", "_tls.lame.lab");
}
