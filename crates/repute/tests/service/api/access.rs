//! Every endpoint as every role: who gets in, and what it costs them.

use std::collections::BTreeSet;

use repute_core::account::Role;
use repute_core::account::Role::{Contributor, Enterprise, Free, Professional};
use reqwest::Method;
use serde_json::{Value, json};

use crate::harness::{Answer, App, Client};

struct Endpoint {
    path: &'static str,
    body: Option<Value>,
    /// `None` if it needs no key.
    least_role: Option<Role>,
    status: u16,
    /// The charge without a key, then to checks and to reports with one.
    charges: (i64, i64, i64),
}

fn endpoints() -> Vec<Endpoint> {
    let get =
        |path, least_role, charges| Endpoint { path, body: None, least_role, status: 200, charges };
    let post =
        |path, body, role, charges| Endpoint { body: Some(body), ..get(path, Some(role), charges) };
    let moved = |path| Endpoint { status: 301, ..get(path, None, (0, 0, 0)) };
    let report = |ip| json!({"ip": ip, "categories": [22]});
    vec![
        get("/check-public?ip=203.0.113.7", None, (1, 1, 0)),
        get("/stats-public", None, (1, 1, 0)),
        get("/search-public?q=203.0.", None, (1, 1, 0)),
        get("/categories", None, (1, 0, 0)),
        get("/attack-map-data", None, (0, 0, 0)),
        get("/statistics", None, (0, 0, 0)),
        get("/check?ip=203.0.113.7&include_reports=true", Some(Free), (0, 1, 0)),
        post("/report", report("203.0.113.7"), Free, (0, 0, 1)),
        post("/withdraw", json!({"ip": "203.0.113.7"}), Free, (0, 0, 0)),
        post("/whitelist", json!({"ipAddress": "203.0.113.7"}), Free, (0, 0, 1)),
        get("/verify-key", Some(Free), (0, 0, 0)),
        get("/blacklist", Some(Contributor), (0, 0, 0)),
        get("/blacklist-categories", Some(Free), (0, 0, 0)),
        get("/blacklist-stats", Some(Free), (0, 0, 0)),
        get("/group-list", Some(Free), (0, 0, 0)),
        get("/tor-exits", Some(Free), (0, 0, 0)),
        get("/bans", Some(Free), (0, 0, 0)),
        get("/bans/changes?cursor=00000000000000000000000000000000", Some(Free), (0, 0, 0)),
        get("/policy", Some(Free), (0, 0, 0)),
        post("/policy", json!({"threshold": 90}), Free, (0, 0, 0)),
        get("/allowlist", Some(Free), (0, 0, 0)),
        post("/allowlist", json!({"ip": "192.0.2.1"}), Free, (0, 0, 0)),
        get("/watches", Some(Free), (0, 0, 0)),
        post("/watches", json!({"ip": "192.0.2.0/24"}), Free, (0, 0, 0)),
        post("/watches/remove", json!({"ip": "192.0.2.0/24"}), Free, (0, 0, 0)),
        post("/allowlist/remove", json!({"ip": "192.0.2.1"}), Free, (0, 0, 0)),
        get("/reports/203.0.113.7", Some(Professional), (0, 0, 0)),
        post(
            "/bulk-check",
            json!({"ips": ["192.0.2.1", "nonsense", "192.0.2.2", "::1"]}),
            Professional,
            (0, 3, 0),
        ),
        post(
            "/bulk-report",
            json!({"reports": [report("192.0.2.1"), report("10.0.0.1"), report("192.0.2.2")]}),
            Enterprise,
            (0, 0, 2),
        ),
        get("/trends", Some(Professional), (0, 0, 0)),
        get("/relay-quota", Some(Free), (0, 0, 0)),
        Endpoint { status: 503, ..post("/relay-mail", json!({}), Professional, (0, 0, 0)) },
        Endpoint { status: 503, ..post("/relay-sms", json!({}), Professional, (0, 0, 0)) },
        moved("/blacklist-detailed"),
        moved("/blacklist-combined"),
        moved("/blacklist-export/git"),
    ]
}

async fn call(client: &Client, endpoint: &Endpoint) -> Answer {
    match &endpoint.body {
        Some(body) => client.post(endpoint.path, body.clone()).await,
        None => client.get(endpoint.path).await,
    }
}

/// What the caller has used: public calls, checks and reports.
async fn used(app: &App, client: &Client) -> (i64, i64, i64) {
    let public_left: i64 =
        app.anonymous().get("/openapi.json").await.header("x-ratelimit-remaining").parse().unwrap();
    let usage = match client.key {
        Some(_) => client.get("/verify-key").await.data()["usage"].take(),
        None => json!({"checksToday": 0, "reportsToday": 0}),
    };
    (
        100 - public_left,
        usage["checksToday"].as_i64().unwrap(),
        usage["reportsToday"].as_i64().unwrap(),
    )
}

#[tokio::test]
async fn each_role_gets_the_status_and_the_charge_of_the_endpoint_table() {
    let app = App::start().await;
    for role in Role::ALL.iter().copied().map(Some).chain([None]) {
        let client = match role {
            Some(role) => app.member(role).await,
            None => app.anonymous(),
        };
        for endpoint in endpoints() {
            let (public, checks, reports) = endpoint.charges;
            let expected = match (role, endpoint.least_role) {
                (None, None) => (endpoint.status, (public, 0, 0)),
                (None, Some(_)) => (401, (0, 0, 0)),
                (Some(role), Some(least)) if role < least => (403, (0, 0, 0)),
                (Some(Role::Honeypot), _) if endpoint.status == 503 => (403, (0, 0, 0)),
                (Some(_), _) => (endpoint.status, (0, checks, reports)),
            };

            let before = used(&app, &client).await;
            let answer = call(&client, &endpoint).await;
            let after = used(&app, &client).await;
            let charged = (after.0 - before.0, after.1 - before.1, after.2 - before.2);
            assert_eq!((answer.status, charged), expected, "{role:?} at {}", endpoint.path);
            assert_eq!(
                answer.header("x-ratelimit-reset"),
                "1780358400",
                "{role:?} at {}",
                endpoint.path
            );
        }
    }
}

#[tokio::test]
async fn a_wrong_key_is_refused_everywhere() {
    let app = App::start().await;
    for endpoint in endpoints() {
        call(&app.anonymous().with_key("wrong"), &endpoint)
            .await
            .assert_refused(401, "Invalid or missing API key.");
    }
}

#[tokio::test]
async fn the_table_above_has_every_documented_endpoint() {
    let document = App::start().await.anonymous().get("/openapi.json").await.json();
    let documented = document["paths"].as_object().unwrap().iter().flat_map(|(path, methods)| {
        let methods = methods.as_object().unwrap().keys();
        methods.map(|method| format!("{method} {}", path.replace("{ip}", "203.0.113.7")))
    });
    let tested = endpoints().into_iter().map(|Endpoint { path, body, .. }| {
        let method = if body.is_some() { "post" } else { "get" };
        format!("{method} {}", path.split('?').next().unwrap())
    });
    assert_eq!(BTreeSet::from_iter(documented), BTreeSet::from_iter(tested));
}

#[tokio::test]
async fn only_endpoints_without_a_key_can_be_read_across_origins() {
    let app = App::start().await;
    let member = app.member(Enterprise).await;
    for endpoint in endpoints().iter().filter(|endpoint| endpoint.status == 200) {
        let is_public = endpoint.least_role.is_none();
        let allowed =
            call(&member, endpoint).await.headers.contains_key("access-control-allow-origin");
        let preflight = Answer::to(app.anonymous().request(Method::OPTIONS, endpoint.path)).await;
        assert_eq!(
            (allowed, preflight.status),
            (is_public, if is_public { 204 } else { 405 }),
            "{}",
            endpoint.path
        );
    }

    let refusal = app.anonymous().get("/check-public?ip=nonsense").await;
    assert_eq!(refusal.header("access-control-allow-origin"), "*");
    assert!(refusal.header("access-control-expose-headers").contains("X-RateLimit-Remaining"));
}

#[tokio::test]
async fn deprecated_paths_redirect_with_the_callers_query() {
    let app = App::start().await;
    for (old, new) in [
        ("/blacklist-detailed", "/blacklist"),
        (
            "/blacklist-detailed?confidence=90&category=18%2C22",
            "/blacklist?confidence=90&category=18%2C22",
        ),
        ("/blacklist-combined?limit=5", "/blacklist?source=all&limit=5"),
        ("/blacklist-export/git", "/blacklist?format=txt"),
        ("/blacklist-export/git?format=csv", "/blacklist?format=csv"),
    ] {
        assert_eq!(app.anonymous().get(old).await.header("location"), format!("/api/v2{new}"));
    }
}
