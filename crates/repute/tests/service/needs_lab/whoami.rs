use serde_json::json;

use super::lab::Endpoint;

async fn behind_a_proxy() -> Endpoint {
    Endpoint::with("/whoami", "--set trusted_proxies=127.0.0.1").await
}

#[tokio::test]
#[ignore = "needs the lab"]
async fn each_caller_is_told_about_itself() {
    let whoami = behind_a_proxy().await;
    whoami.accuse("198.51.100.25").await;
    for (caller, reports) in [("198.51.100.25", 1), ("2001:db8::25", 0)] {
        whoami.get_from(caller).await.assert_reports(json!({
            "ip": caller,
            "reverse_dns": {"status": "confirmed", "hostname": "mx.perfect.lab"},
            "network": {"asn": 64496},
            "reputation": {"total_reports": reports},
        }));
    }
}

#[tokio::test]
#[ignore = "needs the lab"]
async fn a_forged_name_is_not_given_as_the_callers() {
    let answer = behind_a_proxy().await.get_from("198.51.100.26").await;
    answer.assert_reports(json!({"reverse_dns": {"status": "mismatch", "hostname": null}}));
}

#[tokio::test]
#[ignore = "needs the lab"]
async fn a_caller_cannot_claim_an_address_without_a_trusted_proxy() {
    let answer = Endpoint::at("/whoami").await.get_from("198.51.100.25").await;
    answer.assert_reports(json!({"ip": "127.0.0.1", "reverse_dns": {"status": "not_applicable"}}));
}

#[tokio::test]
#[ignore = "needs the lab"]
async fn failed_look_ups_are_shown_as_failed_beside_the_address() {
    let answer = behind_a_proxy().await.get_from("203.0.113.5").await;
    answer.assert_reports(json!({"ip": "203.0.113.5", "reverse_dns": {"status": "error"}}));
    assert!(answer.data()["network_error"].is_string(), "{}", answer.text);
}
