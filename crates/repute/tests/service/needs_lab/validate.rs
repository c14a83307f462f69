use serde_json::json;

use super::lab::Endpoint;

const PATH: &str = "/security/validate";

#[tokio::test]
#[ignore = "needs the lab"]
async fn a_perfect_domain_passes_all_seven_checks() {
    let pass = json!({"status": "pass", "score": 100});
    Endpoint::at(PATH).await.domain("Postmaster@Perfect.Lab").await.assert_reports(json!({
        "domain": "perfect.lab", "status": "pass", "score": 100,
        "checks": {
            "spf": pass, "dkim": pass, "dmarc": pass, "dnssec": pass,
            "mta-sts": pass, "tls-rpt": pass, "bimi": pass,
        },
    }));
}

#[tokio::test]
#[ignore = "needs the lab"]
async fn a_domain_that_declares_it_has_no_mail_needs_nothing_more() {
    let answer = Endpoint::at(PATH).await.domain("parked.lab").await;
    answer.assert_reports(json!({"status": "pass", "score": 100}));
}

#[tokio::test]
#[ignore = "needs the lab"]
async fn a_domain_without_any_protection_scores_nothing() {
    let answer = Endpoint::at(PATH).await.domain("unsigned.lab").await;
    answer.assert_reports(json!({"status": "fail", "score": 0}));
}

#[tokio::test]
#[ignore = "needs the lab"]
async fn only_the_requested_checks_count() {
    let validate = Endpoint::at(PATH).await;
    let score = async |checks: &[&str]| {
        let answer = validate.post(json!({"domain": "ecdsa.lab", "checks": checks})).await;
        answer.data()["score"].as_u64().unwrap()
    };
    assert_eq!(score(&["dnssec"]).await, 100);
    assert_eq!(score(&["dnssec", "mta-sts"]).await, 50);
}

#[tokio::test]
#[ignore = "needs the lab"]
async fn a_check_that_cannot_be_made_is_an_error_and_leaves_the_score() {
    let question = json!({"domain": "unreachable.tls-rpt.lab", "checks": ["spf", "tls-rpt"]});
    Endpoint::at(PATH).await.post(question).await.assert_reports(json!({
        "status": "error", "score": 100,
        "checks": {"spf": {"status": "pass"}, "tls-rpt": {"status": "error"}},
    }));
}

#[tokio::test]
#[ignore = "needs the lab"]
async fn a_domain_that_cannot_be_reached_is_an_error_and_not_a_failure() {
    let answer = Endpoint::at(PATH).await.domain("lame.lab").await;
    answer.assert_reports(json!({"status": "error", "score": 0})).assert_mentions("cannot look up");
}
