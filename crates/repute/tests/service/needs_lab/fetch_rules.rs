//! The fetch rules, through the header check. The tests of MTA-STS, BIMI, the abuse contact and
//! the crawlers show that their fetches obey them too.

use serde_json::json;

use super::lab::{Endpoint, assert_no_trespass};
use crate::harness::program::wait_for;

const PATH: &str = "/headers/check";

async fn assert_refused(urls: &[&str], words: &str) {
    let headers = Endpoint::at(PATH).await;
    for url in urls {
        let answer = headers.url(url).await;
        assert_no_trespass();
        answer.assert_invalid(words);
    }
}

#[tokio::test]
#[ignore = "needs the lab"]
async fn a_private_address_is_refused() {
    assert_refused(&["http://10.53.0.1/", "https://[fd53::1]/", "private.web.lab"], "not public")
        .await;
}

#[tokio::test]
#[ignore = "needs the lab"]
async fn a_refusal_does_not_give_away_the_address_behind_a_name() {
    let answer = Endpoint::at(PATH).await.url("private.web.lab").await;
    answer.assert_invalid("not public");
    assert!(!answer.text.contains("10.53.0.1"), "{}", answer.text);
}

#[tokio::test]
#[ignore = "needs the lab"]
async fn a_redirect_to_a_private_address_is_refused() {
    let urls = [
        "https://redirects.web.lab/to-private-address",
        "https://redirects.web.lab/to-private-ipv6",
        "https://redirects.web.lab/to-private-name",
    ];
    assert_refused(&urls, "not public").await;
}

#[tokio::test]
#[ignore = "needs the lab"]
async fn a_name_with_a_public_and_a_private_address_is_refused() {
    assert_refused(&["mixed.web.lab", "mixed-family.web.lab"], "not public").await;
}

#[tokio::test]
#[ignore = "needs the lab"]
async fn another_port_is_refused() {
    let urls = ["http://good.web.lab:8080/", "https://redirects.web.lab/to-other-port"];
    assert_refused(&urls, "ports 80 and 443").await;
}

#[tokio::test]
#[ignore = "needs the lab"]
async fn a_name_that_changes_its_answer_is_fetched_at_the_address_that_was_vetted() {
    let headers = Endpoint::at(PATH).await;
    // On a slow machine a repeated query can use up a name's one public answer.
    let mut names = (0..).map(|number| format!("http://fetched-{number}.rebinding.lab/"));
    let url = wait_for("a name's first answer", async || {
        let url = names.next()?;
        let status = headers.url(&url).await.status;
        assert_no_trespass();
        (status == 200).then_some(url)
    })
    .await;

    headers.url(&format!("{url}once-more")).await.assert_invalid("not public");
    assert_no_trespass();
}

#[tokio::test]
#[ignore = "needs the lab"]
async fn a_name_that_changes_its_answer_is_vetted_again_when_it_redirects_to_itself() {
    assert_refused(&["http://redirecting.rebinding.lab/again"], "not public").await;
}

#[tokio::test]
#[ignore = "needs the lab"]
async fn three_redirects_are_followed_and_a_fourth_is_not() {
    let answer = Endpoint::at(PATH).await.url("https://redirects.web.lab/3").await;
    answer.assert_reports(json!({"final_url": "https://good.web.lab/", "redirects": [{}, {}, {}]}));
    assert_refused(&["https://redirects.web.lab/4"], "3 redirects").await;
}

#[tokio::test]
#[ignore = "needs the lab"]
async fn only_the_start_of_a_body_without_end_is_read() {
    let answer = Endpoint::at(PATH).await.url("https://endless.web.lab/").await;
    // A policy in the page counts only if the reading came to an end.
    answer
        .assert_reports(json!({"status_code": 200}))
        .assert_mentions("default-src endless.web.lab");
}

#[tokio::test]
#[ignore = "needs the lab"]
async fn a_page_is_graded_without_following_its_plain_http_to_a_private_address() {
    let answer = Endpoint::at(PATH).await.url("astray.web.lab").await;
    assert_no_trespass();
    answer
        .assert_reports(json!({"final_url": "https://astray.web.lab/"}))
        .assert_mentions("not public");
}
