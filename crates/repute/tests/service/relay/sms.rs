use repute_core::Period;
use repute_core::account::Role;

use super::*;
use crate::harness::program::eventually;

async fn with_carrier(flags: &[(&str, &str)]) -> (App, PostOffice, Client) {
    let carrier = PostOffice::carrier().await;
    let url = format!("http://{}/Messages.json", carrier.address);
    let usual = [
        ("sms.url", url.as_str()),
        ("sms.token", "secret"),
        ("sms.from", "Repute"),
        ("sms.countries", "+1555,+49"),
    ];
    let app = App::start_with(&[&usual, flags].concat()).await;
    let member = app.member(Role::Professional).await;
    (app, carrier, member)
}

async fn text(member: &Client, phone: &str) -> Answer {
    member.post("/relay-sms", json!({"recipient_phone": phone, "site_url": "https://blog.example", "message": "a & b"})).await
}

#[tokio::test]
async fn with_a_user_the_carrier_is_spoken_to_as_twilio() {
    let (_app, carrier, member) = with_carrier(&[("sms.user", "AC1")]).await;
    assert_eq!(
        text(&member, "+15555550100").await.json()["remaining_quota"]["inclusive_available"],
        24
    );

    let wire = &carrier.taken(1).await[0];
    assert!(
        wire.starts_with("POST /Messages.json ")
            && wire.contains("authorization: Basic QUMxOnNlY3JldA=="),
        "{wire}"
    );
    assert!(wire.ends_with("\r\nTo=%2B15555550100&From=Repute&Body=a+%26+b"), "{wire}");
}

#[tokio::test]
async fn a_webhook_gets_the_login_code_in_the_users_language() {
    let (_app, carrier, member) = with_carrier(&[]).await;
    let request = json!({
        "recipient_phone": "+15555550100", "site_url": "https://blog.example",
        "template_code": "2fa_login", "template_vars": {"code": "004815", "expiry_min": 5, "lang": "de"},
    });
    assert_eq!(member.post("/relay-sms", request).await.status, 200);

    let wire = &carrier.taken(1).await[0];
    let (head, body) = wire.split_once("\r\n\r\n").unwrap();
    let body: Value = serde_json::from_str(body).unwrap();
    assert!(head.contains("authorization: Bearer secret"), "{head}");
    assert_eq!(
        [&body["to"], &body["text"]],
        ["+15555550100", "Ihr Anmeldecode lautet 004815. Er gilt 5 Minuten."]
    );
}

#[tokio::test]
async fn the_waits_for_one_number_grow_and_are_forgotten() {
    let (app, _carrier, member) = with_carrier(&[]).await;
    for minutes in [2, 5, 15, 30, 60, 60] {
        assert_eq!(text(&member, "+15555550100").await.status, 200);
        assert_eq!(
            text(&member, "+15555550100").await.header("retry-after"),
            (60 * minutes).to_string()
        );
        app.clock.advance(Period::minutes(minutes));
    }
    app.clock.advance(Period::hours(3));
    text(&member, "+15555550100").await;
    assert_eq!(text(&member, "+15555550100").await.header("retry-after"), "120");
}

#[tokio::test]
async fn what_is_refused_costs_nothing() {
    let (_app, _carrier, member) = with_carrier(&[]).await;
    assert_code(&text(&member, "+447700900123").await, 422, "country_not_supported");
    text(&member, "5555550100").await.assert_refused(400, "'recipient_phone'");
    assert_code(&send(&member, "ann@example.net").await, 503, "relay_unavailable");
    assert_eq!(quota(&member, "sms").await["queued_total"], 0);
}

#[tokio::test]
async fn a_login_code_is_not_tried_again_once_it_would_have_expired() {
    let (_app, carrier, member) = with_carrier(&[("relay.retries", "6m")]).await;
    carrier.refuse_with(Some(503));
    let request = json!({
        "recipient_phone": "+15555550100", "site_url": "https://blog.example",
        "template_code": "2fa_login", "template_vars": {"code": "004815", "expiry_min": 5},
    });
    member.post("/relay-sms", request).await;
    eventually("it to be given up", async || quota(&member, "sms").await["failed"] == 1).await;
}
