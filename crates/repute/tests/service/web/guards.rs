//! Every route of the closed areas, and every form, against those who must not use them.

use repute_core::account::Role;
use repute_web::Website;
use reqwest::Method;

use crate::harness::App;
use crate::harness::browser::{PASSWORD, between};

/// Enough for any form to do its work, were it let through. Number 1 is the victim's.
const FIELDS: &[(&str, &str)] = &[
    ("email", "victim@example.org"),
    ("password", PASSWORD),
    ("new_password", "another long password"),
    ("name", "taken"),
    ("key", "1"),
    ("report", "1"),
    ("since", "2026-01-01T00:00"),
    ("site", "victim.example"),
    ("ip", "203.0.113.7"),
    ("categories", "22"),
    ("range", "203.0.113.0/24"),
    ("reason", "taken"),
    ("role", "enterprise"),
    ("disabled", "on"),
    ("colour", "#000000"),
    ("channel", "sms"),
    ("messages", "5"),
];

fn routes(areas: &[&str]) -> Vec<(Method, String)> {
    let all = Website::routes().into_iter();
    let inside = all.filter(|(_, path)| areas.iter().any(|area| path.starts_with(area)));
    let routes = Vec::from_iter(inside.map(|(method, path)| (method, path.replace("{id}", "1"))));
    assert!(routes.len() > 20, "{routes:?}");
    routes
}

#[tokio::test]
async fn a_stranger_is_refused_everywhere() {
    let app = App::start().await;
    app.signed_in("victim@example.org", Role::Enterprise).await;
    let mut stranger = app.browser();
    for (method, path) in routes(&["/dashboard", "/admin"]) {
        if method == Method::GET {
            stranger.get(&path).await.assert_leads_to("/sign-in");
            let head = stranger.send(stranger.request(Method::HEAD, &path)).await;
            assert_eq!(head.status, 403, "{path}");
        } else {
            stranger.post(&path, FIELDS).await.assert_says(403, "Please sign in");
        }
    }
}

#[tokio::test]
async fn a_member_is_refused_everywhere_in_the_administration() {
    let app = App::start().await;
    app.signed_in("victim@example.org", Role::Free).await;
    let mut member = app.signed_in("other@example.org", Role::Enterprise).await;
    for (method, path) in routes(&["/admin"]) {
        let answer = match method {
            Method::GET => member.get(&path).await,
            _ => member.post(&path, FIELDS).await,
        };
        answer.assert_says(403, "For administrators only");
    }
}

#[tokio::test]
async fn no_page_or_form_of_one_member_reaches_another() {
    let app = App::start().await;
    let mut victim = app.signed_in("victim@example.org", Role::Enterprise).await;
    let key = app.anonymous().with_key(&victim.make_key("victim's key").await);
    let report =
        key.request(Method::POST, "/report").header("X-Rip-Site", "https://victim.example");
    report.body("ip=198.51.100.9&categories=22&comment=victim").send().await.unwrap();
    victim.post("/dashboard/brand", &[("name", "victim"), ("colour", "#123456")]).await;

    let mut other = app.signed_in("other@example.org", Role::Enterprise).await;
    // The password stays, so that the last form can delete the account.
    let fields = [&[("new_password", PASSWORD)], FIELDS].concat();
    for (method, path) in routes(&["/dashboard"]) {
        let answer = match method {
            Method::GET => other.get(&path).await,
            _ => other.post(&path, &fields).await,
        };
        assert!(!answer.text.contains("victim"), "{path}: {}", answer.text);
        if ["/dashboard/keys/revoke", "/dashboard/sites/remove"].contains(&path.as_str()) {
            assert_eq!(answer.status, 404, "{path}");
        }
    }
    assert!(!other.is_signed_in().await);
    assert_eq!(app.stored_reports().await[0].comment, "victim");
    assert_eq!(key.get("/verify-key").await.data()["domains"]["used"], 1);
    assert!(victim.read("/dashboard/brand/theme.css").await.contains("#123456"));
}

#[tokio::test]
async fn no_form_works_without_this_browsers_own_proof() {
    let app = App::start().await;
    let foreign = app.signed_in("victim@example.org", Role::Free).await.proof().await;
    let mut admin = app.administrator().await;
    let (own, trail) = (admin.proof().await, admin.read("/dashboard/audit/export").await);

    for (_, path) in routes(&["/"]).into_iter().filter(|(method, _)| method == Method::POST) {
        for proof in [&[][..], &[("csrf", "")], &[("csrf", foreign.as_str())]] {
            admin
                .post_as_is(&path, &[FIELDS, proof].concat())
                .await
                .assert_says(403, "has expired");
        }
        let from_afar = admin.request(Method::POST, &path).header("Sec-Fetch-Site", "same-site");
        admin.send(from_afar.body(format!("csrf={own}"))).await.assert_says(403, "has expired");
        let as_a_link = admin.get(&format!("{path}?csrf={own}&key=1&name=taken")).await;
        assert_ne!(as_a_link.status, 303, "{path}");
    }
    assert_eq!(admin.read("/dashboard/audit/export").await, trail);
}

#[tokio::test]
async fn pages_allow_no_inline_code_and_no_framing_and_are_not_cached() {
    let app = App::start().await;
    for path in ["/", "/sign-in", "/nothing"] {
        let page = app.browser().get(path).await;
        let policy = page.header("Content-Security-Policy");
        assert!(policy.starts_with("default-src 'none'; script-src 'self';"), "{policy}");
        assert!(policy.contains("frame-ancestors 'none'") && !policy.contains("unsafe"));
        assert_eq!(page.header("Cache-Control"), "no-store");
        assert_eq!(page.headers.contains_key("Set-Cookie"), path == "/sign-in", "{path}");
    }
}

#[tokio::test]
async fn behind_https_the_cookie_is_secure_and_links_ignore_the_host_header() {
    let app = App::start_with(&[("public_url", "https://repute.example")]).await;
    let mut browser = app.browser();
    let page = browser.get("/register").await;
    let cookie = page.header("Set-Cookie");
    assert!(
        cookie.starts_with("__Host-")
            && cookie.ends_with("; Path=/; HttpOnly; SameSite=Lax; Secure")
    );

    let body = format!("email=new@example.org&csrf={}", browser.proof().await);
    let request = browser.request(Method::POST, "/register").header("Host", "evil.example");
    browser.send(request.body(body)).await.assert_leads_to("/register");
    assert_eq!(between(&app.letters(1).await[0], "https://", "?"), "repute.example/password");
}

#[tokio::test]
async fn a_large_form_is_refused_unless_its_sender_may_upload() {
    let app = App::start().await;
    let name = "x".repeat(70_000);
    let mut member = app.signed_in("free@example.org", Role::Free).await;
    member.post("/dashboard/keys", &[("name", &name)]).await.assert_says(413, "at most 64 KB");
    let mut uploader = app.signed_in("bulk@example.org", Role::Enterprise).await;
    uploader.post("/dashboard/keys", &[("name", &name)]).await.assert_says(400, "cannot be a name");
}
