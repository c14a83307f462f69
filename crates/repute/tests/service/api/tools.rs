//! What all diagnostics share: the envelope, the budget and the cache. The lab tests their verdicts.

use futures_util::future::join_all;
use repute_core::Period;
use repute_core::account::Role;
use repute_net::testing::{DnsServer, Zone};
use reqwest::Method;
use serde_json::{Value, json};

use super::{MIDNIGHT, eventually};
use crate::harness::{Answer, App, Client};

const TLS_RPT: &str = "/security/tls-rpt";

async fn start(flags: &[(&str, &str)]) -> (App, DnsServer) {
    let zone = Zone::default()
        .with_text("_smtp._tls.example.org", "v=TLSRPTv1; rua=mailto:tls@example.org")
        .failing("_smtp._tls.broken.example", None)
        .silent("_smtp._tls.silent.example");
    let dns = zone.serve().await;
    let resolver = dns.address.to_string();
    let usual = [
        ("tools.resolver", resolver.as_str()),
        ("tools.dns_timeout", "10m"),
        ("tools.timeout", "10m"),
    ];
    (App::start_with(&[&usual, flags].concat()).await, dns)
}

async fn call(client: &Client, method: Method, path: &str, body: String) -> Answer {
    Answer::to(client.raw(method, &format!("/wp-json/tools/v1{path}")).body(body)).await
}

async fn post(client: &Client, path: &str, body: Value) -> Answer {
    call(client, Method::POST, path, body.to_string()).await
}

async fn ask_about(client: &Client, domain: &str) -> Answer {
    post(client, TLS_RPT, json!({"domain": domain})).await
}

fn left(answer: &Answer) -> &str {
    answer.header("x-ratelimit-remaining")
}

fn times_asked(dns: &DnsServer, domain: &str) -> usize {
    dns.questions()
        .iter()
        .filter(|question| question.name.to_ascii() == format!("_smtp._tls.{domain}."))
        .count()
}

#[track_caller]
fn assert_failure(answer: &Answer, status: u16, code: &str, words: &str) {
    let body = answer.json();
    let message = body["error"]["message"].as_str().unwrap();
    assert_eq!(
        (answer.status, &body),
        (status, &json!({"success": false, "error": {"code": code, "message": message}}))
    );
    assert!(message.contains(words), "{message}");
}

#[tokio::test]
async fn a_diagnostic_needs_no_key_and_ignores_one() {
    let (app, _dns) = start(&[]).await;
    let answer = ask_about(&app.anonymous().with_key("wrong"), "example.org").await;
    assert_eq!(
        (&answer.json()["success"], &answer.data()["status"]),
        (&json!(true), &json!("pass"))
    );
    assert_eq!(
        [answer.header("x-ratelimit-limit"), left(&answer), answer.header("x-ratelimit-reset")],
        ["30", "29", MIDNIGHT]
    );
    assert_eq!(app.anonymous().get("/openapi.json").await.header("x-ratelimit-remaining"), "100");
}

#[tokio::test]
async fn thirty_a_day_are_shared_by_all_endpoints_and_a_whole_slash_64() {
    let (app, _dns) = start(&[]).await;
    for number in 1..=30 {
        let caller = app.anonymous().from(&format!("2001:db8::{number}"));
        let path = if number % 2 == 0 { TLS_RPT } else { "/security/dmarc" };
        post(&caller, path, json!({"domain": format!("{number}.example")})).await.data();
    }
    let app = app.restart(|_| ()).await;
    let caller = app.anonymous().from("2001:db8::ffff");

    for refusal in
        [ask_about(&caller, "example.org").await, ask_about(&caller, "not a domain").await]
    {
        assert_failure(
            &refusal,
            429,
            "rate_limit_exceeded",
            "Daily limit of 30 checks reached. Please try again tomorrow.",
        );
        assert_eq!(refusal.header("retry-after"), "43200");
    }
    assert_eq!(
        left(&ask_about(&app.anonymous().from("2001:db8:0:1::1"), "example.org").await),
        "29"
    );
    assert_eq!(ask_about(&caller, "example.org").await.status, 200, "a cached answer is free");
    app.clock.advance(Period::hours(12));
    assert_eq!(left(&ask_about(&caller, "example.org").await), "29");
}

#[tokio::test]
async fn a_malformed_request_and_a_failed_look_up_each_cost_one() {
    let (app, _dns) = start(&[]).await;
    let client = app.anonymous();
    let failures = [
        (r#"{}"#, 400, "rest_missing_callback_param", "'domain'"),
        (r#"{"domain": "a b"}"#, 400, "rest_invalid_param", "'domain': 'a b' is not a domain name"),
        (r#"{"domain": "a b"}"#, 400, "rest_invalid_param", "'domain'"),
        (r#"{"domain": "#, 400, "rest_invalid_param", "JSON"),
        (
            r#"{"domain": "broken.example"}"#,
            500,
            "dns_lookup_failed",
            "TXT at _smtp._tls.broken.example: the resolver answered SERVFAIL",
        ),
    ];
    for (remaining, (body, status, code, words)) in (0..30).rev().zip(failures) {
        let answer = call(&client, Method::POST, TLS_RPT, body.into()).await;
        assert_failure(&answer, status, code, words);
        assert_eq!(left(&answer), remaining.to_string());
    }
}

#[tokio::test]
async fn the_same_question_is_free_for_ninety_seconds_however_it_is_written() {
    let (app, dns) = start(&[]).await;
    let first = ask_about(&app.anonymous(), "example.org").await;
    app.clock.advance(Period::seconds(89));
    let again = post(
        &app.anonymous(),
        "/Security/TLS-RPT/",
        json!({"domain": "https://EXAMPLE.org./", "other": 1}),
    )
    .await;
    assert_eq!(
        (&again.text, left(&again), times_asked(&dns, "example.org")),
        (&first.text, "29", 1)
    );

    app.clock.advance(Period::seconds(1));
    assert_eq!(left(&ask_about(&app.anonymous(), "example.org").await), "28");
    assert_eq!(times_asked(&dns, "example.org"), 2);
}

#[tokio::test]
async fn identical_questions_at_once_run_once() {
    let (app, dns) = start(&[("tools.timeout", "2s")]).await;
    let client = app.anonymous();
    for answer in join_all((0..12).map(|_| ask_about(&client, "silent.example"))).await {
        assert_failure(&answer, 500, "check_abandoned", "gave up after 2s");
        assert_eq!(left(&answer), "29");
    }
    assert_eq!(times_asked(&dns, "silent.example"), 1);
}

#[tokio::test]
async fn a_full_cache_forgets_its_oldest_answers() {
    let (app, dns) = start(&[("tools.cache_bytes", "6000")]).await;
    for number in (1..=20).chain([20, 1]) {
        ask_about(&app.anonymous(), &format!("{number}.example")).await.data();
    }
    assert_eq!([times_asked(&dns, "1.example"), times_asked(&dns, "20.example")], [2, 1]);
}

#[tokio::test]
async fn beyond_the_most_that_may_run_a_caller_is_asked_to_wait_and_pays_nothing() {
    let (app, dns) = start(&[("tools.most_running", "1")]).await;
    let client = app.anonymous();
    let stuck = tokio::spawn(async move { ask_about(&client, "silent.example").await });
    eventually("the first to run", async || times_asked(&dns, "silent.example") > 0).await;

    let refusal = ask_about(&app.anonymous(), "example.org").await;
    assert_failure(&refusal, 503, "overloaded", "Too many checks");
    assert_eq!([refusal.header("retry-after"), left(&refusal)], ["5", "29"]);
    stuck.abort();
}

#[tokio::test]
async fn the_operator_sets_the_limits_on_parameters() {
    let limits = [("tools.most_selectors", "1"), ("tools.most_user_agent_characters", "5")];
    let (app, _dns) = start(&limits).await;
    let selectors = json!({"domain": "example.org", "selectors": ["a", "b"]});
    for (path, body, words) in [
        ("/security/dkim", selectors.clone(), "more than 1 "),
        ("/security/validate", selectors, "more than 1 "),
        ("/bot/verify", json!({"ip": "192.0.2.1", "user_agent": "crawler"}), "longer than 5 "),
    ] {
        let answer = post(&app.anonymous(), path, body).await;
        assert_failure(&answer, 400, "rest_invalid_param", words);
    }
}

#[tokio::test]
async fn each_caller_gets_the_answer_about_itself() {
    let (app, _dns) = start(&[]).await;
    app.member(Role::Free).await.report("203.0.113.7").await.data();
    for (address, score, remaining) in
        [("203.0.113.7", 26, "29"), ("192.0.2.1", 0, "29"), ("203.0.113.7", 26, "29")]
    {
        let answer = call(
            &app.anonymous().from(address),
            Method::GET,
            "/whoami?ip=198.51.100.1",
            String::new(),
        )
        .await;
        assert_eq!(
            [&answer.data()["ip"], &answer.data()["reputation"]["score"]],
            [&json!(address), &json!(score)]
        );
        assert_eq!([left(&answer), answer.header("cache-control")], [remaining, "no-store"]);
    }
}

#[tokio::test]
async fn a_networks_addresses_are_counted_and_never_listed() {
    let (app, _dns) = start(&[]).await;
    app.import("feed", &[("203.0.113.7", 90), ("203.0.113.8", 50), ("192.0.2.1", 90)]).await;
    app.anonymous().get("/stats-public").await.data();

    let answer = post(&app.anonymous(), "/asn/lookup", json!({"query": "AS64500"})).await;
    assert!(
        answer.text.contains(r#"{"known_addresses":2,"listed_addresses":1}"#),
        "{}",
        answer.text
    );
    assert!(!answer.text.contains("203.0.113."), "{}", answer.text);
}

#[tokio::test]
async fn a_wrong_path_or_method_gets_the_envelope_and_costs_nothing() {
    let (app, _dns) = start(&[]).await;
    let client = app.anonymous();
    assert_failure(
        &post(&client, "/nothing", json!({})).await,
        404,
        "rest_no_route",
        "no such endpoint",
    );
    assert_failure(&post(&client, "/whoami", json!({})).await, 405, "rest_no_route", "takes GET");
    let preflight = call(&client, Method::OPTIONS, TLS_RPT, String::new()).await;
    assert_eq!(
        [preflight.header("access-control-allow-methods"), left(&preflight)],
        ["POST", "30"]
    );
}

#[tokio::test]
async fn the_namespace_is_a_setting() {
    let (app, _dns) = start(&[("tools.namespace", "checks")]).await;
    let get = async |path| Answer::to(app.anonymous().raw(Method::GET, path)).await;
    assert_eq!(
        get("/wp-json/checks/v1/openapi.json").await.json()["servers"][0]["url"],
        "/wp-json/checks/v1"
    );
    assert!(get("/docs/api/tools").await.text.contains("/wp-json/checks/v1/openapi.json"));
    assert_eq!(get("/wp-json/tools/v1/openapi.json").await.status, 404);
}

/// Any change to the contract shows here, for review.
#[tokio::test]
async fn the_openapi_document_is_as_reviewed() {
    let (app, _dns) = start(&[]).await;
    insta::assert_json_snapshot!(
        call(&app.anonymous(), Method::GET, "/openapi.json", String::new()).await.json()
    );
}
