//! What every refusal has: the envelope, a stable word, and the rate headers.

use repute_core::account::Role;
use reqwest::Method;

use super::{ATTACKER, MIDNIGHT};
use crate::harness::{Answer, App};

const ROUTES: [(Method, &str); 6] = [
    (Method::GET, "/check-public?ip=203.0.113.7"),
    (Method::GET, "/categories"),
    (Method::GET, "/check?ip=203.0.113.7"),
    (Method::POST, "/report"),
    (Method::GET, "/verify-key"),
    (Method::GET, "/blacklist"),
];

#[track_caller]
fn assert_error(answer: &Answer, status: u16, code: &str, message: &str, rate: [&str; 2]) {
    answer.assert_refused(status, message);
    assert_eq!([&answer.json()["code"], &answer.json()["message"]], [code, message]);
    assert_eq!(answer.header("Content-Type"), "application/json");
    assert_eq!(answer.rate(), rate);
    assert_eq!(answer.header("X-RateLimit-Reset"), MIDNIGHT);
    assert_eq!(answer.headers.contains_key("Retry-After"), matches!(status, 429 | 503));
}

#[track_caller]
fn assert_unauthorized(answer: &Answer) {
    assert_error(answer, 401, "invalid_api_key", "Invalid or missing API key.", ["100", "100"]);
}

#[tokio::test]
async fn a_missing_key_is_refused_before_the_input_is_read() {
    let app = App::start().await;
    let visitor = app.anonymous();
    for path in ["/check?ip=203.0.113.7", "/check?ip=bad", "/verify-key", "/blacklist?limit=x"] {
        assert_unauthorized(&visitor.get(path).await);
    }
    assert_unauthorized(&visitor.report("bad").await);

    let refusal = visitor.report(ATTACKER).await;
    insta::assert_json_snapshot!(refusal.json());
    assert_eq!(app.stored_reports().await, []);
}

#[tokio::test]
async fn a_wrong_key_is_refused_on_public_routes_too() {
    let app = App::start().await;
    let key = app.member(Role::Enterprise).await.key.unwrap();
    for wrong in ["wrong", &key.to_uppercase(), &format!("{key}0")] {
        for (method, path) in ROUTES {
            let request = app.anonymous().with_key(wrong).request(method, path);
            assert_unauthorized(&Answer::to(request).await);
        }
    }
    assert_unauthorized(&app.anonymous().get("/categories?key=wrong").await);
}

#[tokio::test]
async fn a_role_without_the_feature_is_forbidden() {
    let app = App::start().await;
    let refusal = app.member(Role::Free).await.get("/blacklist").await;
    let message = "Your role does not have access to this endpoint.";
    assert_error(&refusal, 403, "forbidden", message, ["1000", "1000"]);
}

#[tokio::test]
async fn an_unknown_path_is_not_found() {
    let app = App::start().await;
    let member = app.member(Role::Free).await;
    for path in ["/nothing", "/check/more", "/", ""] {
        for (caller, limit) in [(&member, "1000"), (&app.anonymous(), "100")] {
            let refusal = caller.get(path).await;
            assert_error(&refusal, 404, "not_found", "There is no such endpoint.", [limit; 2]);
        }
    }
    let elsewhere = Answer::to(member.raw(Method::GET, "/api/v1/check")).await;
    elsewhere.assert_refused(404, "no such endpoint");
}

#[tokio::test]
async fn a_wrong_method_is_refused_with_the_right_ones() {
    let app = App::start().await;
    let member = app.member(Role::Free).await;
    for (method, path, allowed, limit) in [
        (Method::POST, "/check?ip=203.0.113.7", "GET,HEAD", "1000"),
        (Method::DELETE, "/blacklist", "GET,HEAD", "1000"),
        (Method::GET, "/report", "POST", "50"),
    ] {
        let refusal = Answer::to(member.request(method, path)).await;
        let message = "This endpoint does not take that method.";
        assert_error(&refusal, 405, "method_not_allowed", message, [limit; 2]);
        assert_eq!(refusal.header("Allow"), allowed);
    }
}

#[tokio::test]
async fn bad_input_has_a_word_for_each_kind() {
    let app = App::start_with(&[("api.most_body_bytes", "20")]).await;
    let member = app.member(Role::Free).await;
    let not_an_address = "Invalid parameter 'ip': 'x' is not an IPv4 or IPv6 address.";
    let too_large = "The body is larger than the limit of 20 bytes.";
    for (body, status, code, message) in [
        ("{}", 400, "missing_parameter", "Missing parameter 'ip'."),
        (r#"{"ip": "x"}"#, 400, "invalid_parameter", not_an_address),
        ("[]", 400, "invalid_body", "Invalid body: a JSON object is expected."),
        (r#"{"ip": "203.0.113.7"}"#, 413, "body_too_large", too_large),
    ] {
        let refusal = member.post_as("/report", "application/json", body).await;
        assert_error(&refusal, status, code, message, ["50", "50"]);
    }
}

#[tokio::test]
async fn a_spent_quota_says_when_to_come_back() {
    let app = App::start_with(&[("quotas.public", "1")]).await;
    app.anonymous().get("/categories").await.data();

    let refusal = app.anonymous().get("/categories").await;
    let message = "Rate limit exceeded. Try again later.";
    assert_error(&refusal, 429, "rate_limit_exceeded", message, ["1", "0"]);
    assert_eq!(refusal.header("Retry-After"), "43200");
    insta::assert_json_snapshot!(refusal.json());
}

#[tokio::test]
async fn a_loading_server_refuses_everything_and_never_gives_an_empty_list() {
    let app = App::loading(&[]).await;
    let member = app.member(Role::Contributor).await;
    for (method, path) in ROUTES {
        for caller in [&member, &app.anonymous()] {
            let refusal = Answer::to(caller.request(method.clone(), path)).await;
            assert_error(&refusal, 503, "loading", "The service is starting.", ["100", "100"]);
            assert_eq!(refusal.header("Retry-After"), "5");
        }
    }
    let probe = async |path| Answer::to(member.raw(Method::GET, path)).await.status;
    assert_eq!([probe("/healthz").await, probe("/readyz").await], [200, 503]);

    let _app = app.started().await;
    assert_eq!(probe("/readyz").await, 200);
    member.get("/blacklist").await.data();
}

#[tokio::test]
async fn an_internal_error_shows_the_request_id_and_not_its_cause() {
    let app = App::start().await;
    let member = app.member(Role::Free).await;
    app.database.tamper("DROP TABLE evidence").await;

    let failure = member.report(ATTACKER).await;
    failure.assert_refused(500, failure.header("X-Request-Id"));
    assert!(!failure.text.contains("evidence"), "{}", failure.text);
    assert_eq!(failure.rate(), ["50", "50"]);
    assert_ne!(
        member.get("/verify-key").await.header("X-Request-Id"),
        failure.header("X-Request-Id")
    );
}
