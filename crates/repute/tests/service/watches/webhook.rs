//! Posting notices to a receiver that the operator trusts.

use repute_core::Period;
use repute_core::account::Role;
use serde_json::json;

use super::{Owner, PAGE};
use crate::harness::App;
use crate::harness::post::PostOffice;

async fn start() -> (App, PostOffice, Owner) {
    let receiver = PostOffice::carrier().await;
    let origin = format!("http://{}", receiver.address);
    let app = App::start_with(&[("watches.trusted_origins", &origin)]).await;
    let owner = Owner::new(&app, &format!("{origin}/hook?token=t")).await;
    (app, receiver, owner)
}

#[tokio::test]
async fn notices_wait_through_a_restart_and_arrive_signed_and_in_order() {
    let (app, receiver, mut owner) = start().await;
    receiver.refuse_with(Some(503));
    app.import("feed", &[("203.0.113.7", 90)]).await;
    app.survey().await;
    owner.await_words("answered 503").await;
    app.protect("203.0.113.7").await;
    app.survey().await;
    assert_eq!(receiver.refused(), 1);

    let app = app.restart(|_| {}).await;
    receiver.refuse_with(None);
    app.clock.advance(Period::minutes(1));
    let taken = receiver.taken(2).await;
    let [(first_id, first), (second_id, second)] = [0, 1].map(|it| owner.verify(&taken[it]));
    assert!(taken[0].starts_with("POST /hook?token=t "));
    assert!(taken[0].contains(&format!("webhook-timestamp: {}", app.clock.now().unix())));
    assert_ne!(first_id, second_id);
    assert_eq!(
        first,
        json!({"type": "watch.changed", "timestamp": "2026-06-01T12:00:00Z", "data":
            {"range": "203.0.113.0/24", "listed": [{"ip": "203.0.113.7", "score": 90}], "clear": []}})
    );
    assert_eq!(second["data"]["clear"], json!(["203.0.113.7"]));
}

#[tokio::test]
async fn a_test_says_at_once_how_it_went_and_cannot_be_sent_without_end() {
    let (_app, receiver, mut owner) = start().await;
    let path = format!("{PAGE}/test-webhook");
    owner.browser.post(&path, &[]).await.assert_leads_to(PAGE);
    assert_eq!(owner.verify(&receiver.taken(1).await[0]).1["type"], "watch.test");

    receiver.refuse_with(Some(302));
    for _ in 2..10 {
        owner.browser.post(&path, &[]).await.assert_says(400, "answered 302");
    }
    owner.browser.post(&path, &[]).await.assert_says(429, "too many attempts");
    assert_eq!(receiver.refused(), 8);
}

#[tokio::test]
async fn a_receiver_that_is_no_longer_trusted_gets_nothing() {
    let (app, receiver, _) = start().await;
    let app = app.restart(|settings| settings.watches.trusted_origins.clear()).await;
    let mut browser = app.signed_in("other@example.org", Role::Free).await;
    for (url, words) in [
        (format!("http://{}/", receiver.address).as_str(), "only the ports 80 and 443"),
        ("http://localhost/", "not public"),
        ("file:///etc/passwd", "only http and https"),
    ] {
        browser.post(&format!("{PAGE}/webhook"), &[("url", url)]).await.assert_says(400, words);
    }

    app.import("feed", &[("203.0.113.7", 90)]).await;
    app.survey().await;
    let mut owner = Owner { browser: app.browser(), secret: Vec::new() };
    owner.browser.sign_in("noc@example.org", crate::harness::browser::PASSWORD).await;
    owner.await_words("is refused").await;
    assert!(receiver.taken(0).await.is_empty());
}
