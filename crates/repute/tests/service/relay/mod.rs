//! The relay for mail and SMS, against a mail server and a carrier on loopback.

mod delivery;
mod funds;
mod sites;
mod sms;

use serde_json::{Value, json};

use crate::harness::post::PostOffice;
use crate::harness::{Answer, App, Client};

async fn with_mail(flags: &[(&str, &str)]) -> (App, PostOffice) {
    let smtp = PostOffice::smtp().await;
    let url = format!("smtp://{}", smtp.address);
    let usual = [("mail.smtp_url", url.as_str()), ("mail.from", "Relay <relay@example.org>")];
    (App::start_with(&[&usual, flags].concat()).await, smtp)
}

/// As a client in the field sends it.
fn mail(recipient: &str) -> Value {
    json!({
        "recipient": recipient, "subject": "Your code", "body_text": "It is 481516.", "body_html": "<p>481516</p>",
        "site_url": "https://blog.example", "headers": [],
    })
}

async fn send(member: &Client, recipient: &str) -> Answer {
    member.post("/relay-mail", mail(recipient)).await
}

async fn quota(member: &Client, channel: &str) -> Value {
    member.get("/relay-quota").await.json()[channel].take()
}

#[track_caller]
fn assert_code(answer: &Answer, status: u16, code: &str) {
    assert_eq!(
        (answer.status, answer.json()["code"].as_str()),
        (status, Some(code)),
        "{}",
        answer.text
    );
}
