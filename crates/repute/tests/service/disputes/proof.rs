//! Proof of control by a request from the address.

use repute_core::Period;
use repute_core::dispute::Decision;
use reqwest::Method;

use super::{LISTED, form_of};
use crate::harness::App;

const STATEMENT: [(&str, &str); 1] = [("statement", "It is mended.")];

#[tokio::test]
async fn a_forwarding_header_proves_nothing_unless_a_trusted_proxy_wrote_it() {
    let app = App::start().await;
    app.accuse(LISTED, 5).await;
    let form = form_of(LISTED);
    // A neighbour; a forger behind our proxy; anyone behind a proxy that runs on the address.
    for hops in ["203.0.113.8", "203.0.113.7, 198.51.100.9", "198.51.100.9, 203.0.113.7"] {
        let mut browser = app.browser_at(hops);
        assert!(!browser.read(&form).await.contains("Send the dispute"), "{hops}");
        browser.post(&form, &STATEMENT).await.assert_says(403, "proves no control");
    }

    let app = app.restart(|settings| settings.trusted_proxies.clear()).await;
    app.dispute(LISTED).await.assert_says(403, "proves no control");
    assert_eq!(app.waiting_disputes().await, 0);
}

#[tokio::test]
async fn a_request_that_another_site_or_a_proxy_made_proves_nothing() {
    let app = App::start().await;
    app.accuse(LISTED, 5).await;
    let mut owner = app.browser_at(LISTED);
    let body = format!("statement=Mended&csrf={}", owner.proof().await);
    for (name, value, status) in [
        ("Sec-Fetch-Site", "cross-site", 403),
        ("Forwarded", "proto=https;For=\"[2001:db8::9]:80\"", 403),
        ("X-Real-IP", "198.51.100.9", 403),
        ("Forwarded", "for=203.0.113.7;proto=https", 303),
    ] {
        let request = owner.request(Method::POST, &form_of(LISTED)).header(name, value);
        assert_eq!(owner.send(request.body(body.clone())).await.status, status, "{name}: {value}");
    }
}

#[tokio::test]
async fn it_takes_something_to_dispute_and_a_statement_of_bounded_length() {
    let app = App::start().await;
    app.dispute(LISTED).await.assert_says(409, "nothing to dispute");
    app.accuse(LISTED, 1).await;

    let (mut owner, form, long) = (app.browser_at(LISTED), form_of(LISTED), "é".repeat(2_001));
    owner.post(&form, &[("statement", " ")]).await.assert_says(400, "Fill this in");
    let refused = owner.post(&form, &[("statement", &long)]).await;
    refused.assert_says(400, "has 2001 characters, and may have 2000");
    assert!(refused.text.contains(&long));
    assert_eq!(owner.get("/ip/nonsense/dispute").await.status, 404);

    app.protect(LISTED).await;
    app.dispute(LISTED).await.assert_says(409, "nothing to dispute");
}

#[tokio::test]
async fn each_further_dispute_waits_twice_as_long() {
    let app = App::start().await;
    app.accuse(LISTED, 1).await;
    for (decision, days) in [(Decision::Granted, 7), (Decision::Refused, 14)] {
        app.settle_dispute(LISTED, decision).await;
        app.accuse(LISTED, 1).await;
        app.clock.advance(Period::seconds(days * 86_400 - 1));
        app.dispute(LISTED).await.assert_says(409, "was disputed before");
        app.clock.advance(Period::seconds(1));
    }
    app.dispute(LISTED).await.assert_leads_to("/dispute");
}

#[tokio::test]
async fn the_holder_of_a_listed_range_cannot_fill_the_queue() {
    let app = App::start_with(&[("disputes.per_network.most", "2")]).await;
    app.import("feed", &[("2001:db8::/32", 90)]).await;
    for (host, status) in [
        ("2001:db8:0:1::", 303),
        ("2001:db8:0:2::", 303),
        ("2001:db8:0:3::", 429),
        ("2001:db8:1::", 303),
    ] {
        assert_eq!(app.dispute(host).await.status, status, "{host}");
    }
}
