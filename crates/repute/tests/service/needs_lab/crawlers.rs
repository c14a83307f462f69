use serde_json::json;

use super::lab::{Endpoint, assert_no_trespass};
use crate::harness::Answer;

const PATH: &str = "/bot/verify";

async fn verify(bots: &Endpoint, ip: &str, crawler: &str) -> Answer {
    bots.post(json!({"ip": ip, "user_agent": format!("Mozilla/5.0 (compatible; {crawler}/2.1)")}))
        .await
}

#[tokio::test]
#[ignore = "needs the lab"]
async fn a_crawler_is_confirmed_by_its_operators_method() {
    let bots = Endpoint::at(PATH).await;
    for (ip, crawler, method) in [
        ("198.51.100.40", "SearchBot", "reverse_dns"),
        ("198.51.100.45", "RangeBot", "published_ranges"),
        ("2001:db8:44::1", "RangeBot", "published_ranges"),
        ("198.51.100.50", "SocialBot", "as_number"),
    ] {
        let expected =
            json!({"verdict": "confirmed", "method": method, "crawler": {"name": crawler}});
        verify(&bots, ip, crawler).await.assert_reports(expected.clone());
        bots.ip(ip).await.assert_reports(expected);
    }
}

#[tokio::test]
#[ignore = "needs the lab"]
async fn an_impostor_is_unconfirmed() {
    let bots = Endpoint::at(PATH).await;
    for (ip, crawler) in [
        ("198.51.100.41", "SearchBot"),
        ("198.51.100.42", "SearchBot"),
        ("198.51.100.48", "RangeBot"),
        ("198.51.100.51", "SocialBot"),
    ] {
        verify(&bots, ip, crawler).await.assert_reports(json!({"verdict": "unconfirmed"}));
    }
}

#[tokio::test]
#[ignore = "needs the lab"]
async fn a_crawler_without_a_method_is_unattributable() {
    let answer = verify(&Endpoint::at(PATH).await, "198.51.100.25", "MuteBot").await;
    answer.assert_reports(json!({"verdict": "unattributable", "method": "none"}));
}

#[tokio::test]
#[ignore = "needs the lab"]
async fn a_failed_look_up_or_a_missing_list_makes_nobody_an_impostor() {
    let bots = Endpoint::at(PATH).await;
    for (crawler, code, words) in [
        ("SearchBot", "dns_lookup_failed", "in-addr.arpa"),
        ("SocialBot", "dns_lookup_failed", "asn.lab"),
        ("DeadBot", "fetch_failed", "deadbot.json"),
        ("EmptyBot", "upstream_failed", "emptybot.json"),
    ] {
        verify(&bots, "203.0.113.5", crawler).await.assert_not_made(code, words);
    }
}

#[tokio::test]
#[ignore = "needs the lab"]
async fn a_list_is_not_followed_to_a_private_address() {
    let answer = verify(&Endpoint::at(PATH).await, "198.51.100.25", "StrayingBot").await;
    answer.assert_not_made("fetch_failed", "not public");
    assert_no_trespass();
}
