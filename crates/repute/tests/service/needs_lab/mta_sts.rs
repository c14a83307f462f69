use serde_json::json;

use super::lab::{Endpoint, assert_no_trespass};

const PATH: &str = "/security/mta-sts";

async fn assert_unavailable(cases: &[(&str, &str)]) {
    let mta_sts = Endpoint::at(PATH).await;
    for (domain, words) in cases {
        let answer = mta_sts.domain(domain).await;
        answer.assert_verdict("fail", &["mta_sts_policy_unavailable"]).assert_mentions(words);
        answer.assert_reports(json!({"policy": null}));
    }
}

#[tokio::test]
#[ignore = "needs the lab"]
async fn an_enforced_policy_that_covers_the_mail_hosts_passes() {
    let answer = Endpoint::at(PATH).await.domain("perfect.lab").await;
    answer.assert_verdict("pass", &[]).assert_reports(json!({
        "policy": {"mode": "enforce", "max_age": 1209600, "mx": ["mx.perfect.lab"]},
        "hosts": [{"host": "mx.perfect.lab", "covered": true}],
    }));
}

#[tokio::test]
#[ignore = "needs the lab"]
async fn a_policy_under_test_warns() {
    let answer = Endpoint::at(PATH).await.domain("testing.sts.lab").await;
    answer.assert_verdict("warn", &["mta_sts_testing"]);
}

#[tokio::test]
#[ignore = "needs the lab"]
async fn a_wildcard_covers_only_one_label() {
    let answer = Endpoint::at(PATH).await.domain("uncovered.sts.lab").await;
    answer.assert_reports(json!({"status": "fail", "hosts": [{"covered": false}]}));
}

#[tokio::test]
#[ignore = "needs the lab"]
async fn a_policy_behind_a_bad_certificate_fails() {
    assert_unavailable(&[
        ("expired.sts.lab", "certificate expired at 2020-02-01"),
        ("misnamed.sts.lab", "other names, such as elsewhere.lab"),
        ("self-signed.sts.lab", "not issued by a trusted authority"),
    ])
    .await;
}

#[tokio::test]
#[ignore = "needs the lab"]
async fn a_policy_that_is_redirected_absent_or_without_end_fails() {
    assert_unavailable(&[
        ("redirecting.sts.lab", "301"),
        ("not-found.sts.lab", "404"),
        ("endless.sts.lab", "larger than"),
    ])
    .await;
}

#[tokio::test]
#[ignore = "needs the lab"]
async fn a_policy_host_at_a_private_address_is_not_contacted() {
    assert_unavailable(&[("private.sts.lab", "not public")]).await;
    assert_no_trespass();
}

#[tokio::test]
#[ignore = "needs the lab"]
async fn a_missing_record_is_told_from_a_check_that_could_not_be_made() {
    let mta_sts = Endpoint::at(PATH).await;
    mta_sts.domain("unsigned.lab").await.assert_verdict("missing", &["mta_sts_missing"]);
    for domain in ["dead.sts.lab", "unreachable.sts.lab"] {
        mta_sts.domain(domain).await.assert_not_made("could_not_check", "policy");
    }
    mta_sts.domain("lame.lab").await.assert_not_made("dns_lookup_failed", "lame.lab");
}
