use serde_json::json;

use super::lab::Endpoint;

const PATH: &str = "/headers/check";

#[tokio::test]
#[ignore = "needs the lab"]
async fn a_well_configured_site_gets_the_best_grade() {
    Endpoint::at(PATH).await.url("good.web.lab").await.assert_faults(&[]).assert_reports(json!({
        "grade": "A+",
        "final_url": "https://good.web.lab/",
        "plain_http": {"status": "pass", "route": ["http://good.web.lab/", "https://good.web.lab/"]},
    }));
}

#[tokio::test]
#[ignore = "needs the lab"]
async fn a_badly_configured_site_fails_and_its_cookie_is_not_repeated() {
    let answer = Endpoint::at(PATH).await.url("bad.web.lab").await;
    answer.assert_reports(json!({"grade": "F", "plain_http": {"points": -20}}));
    assert!(!answer.assert_mentions("session").text.contains("cookie-secret"));
}

#[tokio::test]
#[ignore = "needs the lab"]
async fn a_site_without_https_is_graded_over_http() {
    let answer = Endpoint::at(PATH).await.url("plain.web.lab").await;
    answer.assert_reports(json!({"grade": "F", "final_url": "http://plain.web.lab/"}));
}

#[tokio::test]
#[ignore = "needs the lab"]
async fn a_site_with_only_ipv6_is_reached() {
    let answer = Endpoint::at(PATH).await.url("ipv6.web.lab").await;
    answer.assert_reports(json!({"status_code": 200, "final_url": "https://ipv6.web.lab/"}));
}

#[tokio::test]
#[ignore = "needs the lab"]
async fn a_site_that_cannot_be_fetched_gets_no_grade() {
    let headers = Endpoint::at(PATH).await;
    for (url, code, words) in [
        ("https://expired.web.lab", "fetch_failed", "expired"),
        ("expired.web.lab", "upstream_failed", "expired at 2020-02-01"),
        ("failing.web.lab", "upstream_failed", "503"),
        ("dead.web.lab", "fetch_failed", "refused"),
        ("www.lame.lab", "dns_lookup_failed", "SERVFAIL"),
    ] {
        headers.url(url).await.assert_not_made(code, words);
    }
    headers.url("no-address.web.lab").await.assert_invalid("has no address");
}

#[tokio::test]
#[ignore = "needs the lab"]
async fn a_host_that_never_answers_is_given_up_on() {
    let headers = Endpoint::with(PATH, "--set tools.timeout=2s").await;
    headers.url("silent.web.lab").await.assert_not_made("check_abandoned", "2s");
}
