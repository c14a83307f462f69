use serde_json::json;

use super::lab::Endpoint;

const PATH: &str = "/reverse-dns/check";

#[tokio::test]
#[ignore = "needs the lab"]
async fn a_name_that_leads_back_is_confirmed_in_both_families() {
    let answer = Endpoint::at(PATH).await.query("mx.perfect.lab").await;
    answer.assert_verdict("pass", &[]).assert_reports(json!({"results": [
        {"ip": "198.51.100.25", "status": "confirmed", "hostname": "mx.perfect.lab"},
        {"ip": "2001:db8::25", "status": "confirmed", "hostname": "mx.perfect.lab"},
    ]}));
}

#[tokio::test]
#[ignore = "needs the lab"]
async fn a_name_that_leads_elsewhere_or_nowhere_is_a_mismatch() {
    let reverse = Endpoint::at(PATH).await;
    for ip in ["198.51.100.26", "198.51.100.27"] {
        let results = json!([{"status": "mismatch", "names": [{"confirmed": false}]}]);
        reverse.query(ip).await.assert_reports(json!({"status": "fail", "results": results}));
    }
}

#[tokio::test]
#[ignore = "needs the lab"]
async fn one_address_without_a_name_fails_its_host() {
    Endpoint::at(PATH).await.query("pair.hosts.lab").await.assert_reports(json!({
        "status": "fail", "results": [{"status": "confirmed"}, {"status": "missing"}],
    }));
}

#[tokio::test]
#[ignore = "needs the lab"]
async fn a_failed_look_up_in_either_direction_is_an_error() {
    let reverse = Endpoint::at(PATH).await;
    reverse.query("203.0.113.5").await.assert_not_made("dns_lookup_failed", "in-addr.arpa");
    reverse.query("198.51.100.28").await.assert_not_made("dns_lookup_failed", "host.lame.lab");
}
