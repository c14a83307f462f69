use repute_core::account::Role;
use serde_json::json;

use crate::harness::App;

fn addresses(count: usize) -> Vec<String> {
    (0..count).map(|number| format!("2001:db8::{number:x}")).collect()
}

#[tokio::test]
async fn results_are_full_checks_in_order_and_bad_entries_are_named() {
    let app = App::start().await;
    let member = app.member(Role::Professional).await;
    member.report("203.0.113.7").await.data();

    let ips = json!(["192.0.2.1", "203.0.113.040", " ::ffff:203.0.113.7", 7, "192.0.2.1"]);
    let data = member.post("/bulk-check?verbose=true", json!({"ips": ips})).await.data();

    let single = async |ip| member.get(&format!("/check?ip={ip}&verbose=true")).await.data();
    assert_eq!(
        data["results"],
        json!([single("192.0.2.1").await, single("203.0.113.7").await, single("192.0.2.1").await])
    );
    assert_eq!(
        [&data["invalid"][0]["input"], &data["invalid"][1]["input"]],
        ["203.0.113.040", "7"]
    );
    assert!(data["invalid"][0]["message"].as_str().unwrap().contains("leading zeros"));
}

#[tokio::test]
async fn plain_text_has_one_address_a_line_whatever_curl_calls_it() {
    let app = App::start().await;
    let member = app.member(Role::Professional).await;
    let expected = member
        .post("/bulk-check", json!({"ips": ["192.0.2.1", "2001:db8::1", "what"]}))
        .await
        .data();

    for content_type in ["text/plain", "application/x-www-form-urlencoded"] {
        let text = "\u{feff}192.0.2.1\r\n\r\n# seen today\r\n2001:db8::1\r\nwhat";
        assert_eq!(member.post_as("/bulk-check", content_type, text).await.data(), expected);
    }
}

#[tokio::test]
async fn a_thousand_addresses_are_the_most() {
    let app = App::start().await;
    let member = app.member(Role::Professional).await;

    member
        .post("/bulk-check", json!({"ips": addresses(1_001)}))
        .await
        .assert_refused(400, "'ips': it has more than 1000 entries");
    member
        .post_as("/bulk-check", "text/plain", addresses(1_001).join("\n"))
        .await
        .assert_refused(400, "more than 1000 entries");

    let answer = member.post("/bulk-check", json!({"ips": addresses(1_000)})).await;
    assert_eq!(answer.data()["results"].as_array().unwrap().len(), 1_000);
    assert_eq!(answer.header("x-ratelimit-remaining"), "24000");
}

#[tokio::test]
async fn a_call_over_the_quota_charges_nothing() {
    let app = App::start_with(&[("quotas.professional.checks", "10")]).await;
    let member = app.member(Role::Professional).await;
    member.score("192.0.2.1").await;

    let refusal = member.post("/bulk-check", json!({"ips": addresses(10)})).await;
    refusal.assert_refused(429, "Rate limit exceeded.");
    assert_eq!(
        [refusal.header("x-ratelimit-remaining"), refusal.header("retry-after")],
        ["9", "43200"]
    );
    assert_eq!(
        member
            .post("/bulk-check", json!({"ips": addresses(9)}))
            .await
            .header("x-ratelimit-remaining"),
        "0"
    );
}

#[tokio::test]
async fn a_body_that_is_no_list_is_refused_with_its_cause() {
    let app = App::start().await;
    let member = app.member(Role::Professional).await;
    for (body, status, cause) in [
        ("{}".to_owned(), 400, "Missing parameter 'ips'"),
        (r#"{"ips": []}"#.into(), 400, "'ips': it is empty"),
        (String::new(), 400, "'ips': it is empty"),
        (r#"{"ips": "192.0.2.1"}"#.into(), 400, "'ips' to be an array"),
        (r#"{"ips": ["192.0.2.1""#.into(), 400, "not the JSON expected"),
        (
            format!(r#"{{"ips": {}{}}}"#, "[".repeat(50_000), "]".repeat(50_000)),
            400,
            "nested more than 16 levels",
        ),
        (" ".repeat(131_073), 413, "limit of 131072 bytes"),
    ] {
        let refusal = member.post_as("/bulk-check", "application/json", body).await;
        refusal.assert_refused(status, cause);
        assert_eq!(refusal.header("x-ratelimit-remaining"), "25000");
    }
}
