//! What is stored of a comment, and what an echo of our own score is worth.

use repute_core::Period;
use repute_core::account::Role;
use serde_json::json;

use super::{ATTACKER, assert_fields};
use crate::harness::App;

/// Reports each comment, and asserts that it is stored as the text paired with it.
async fn assert_stored_as(comments: &[(&str, &str)]) {
    let app = App::start().await;
    let member = app.member(Role::Free).await;
    for (host, (sent, _)) in comments.iter().enumerate() {
        member.report_with(&format!("203.0.113.{host}"), json!({"comment": sent})).await.data();
    }
    let stored = Vec::from_iter(app.stored_reports().await.into_iter().map(|it| it.comment));
    assert_eq!(stored, Vec::from_iter(comments.iter().map(|(_, kept)| *kept)));
}

#[tokio::test]
async fn secrets_and_mail_addresses_are_removed_before_storing() {
    assert_stored_as(&[
        (
            "GET /reset?token=SECRET&email=jane%40example.com",
            "GET /reset?token=[removed]&email=[removed]",
        ),
        ("from=<jane.doe+x@example.com> rejected", "from=<[email]> rejected"),
        ("login as jane%40example.com", "login as [email]"),
        ("user=root password=hunter2 port=22", "user=root password=[removed] port=22"),
        (r#"{"password": "two words"}"#, r#"{"password": [removed]}"#),
        ("sent Bearer abc.DEF-123 twice", "sent Bearer [removed] twice"),
        ("Authorization: Basic amFuZTpodW50ZXIy", "Authorization: [removed]"),
        ("ftp://jane:hunter2@example.com/", "ftp://[removed]@example.com/"),
    ])
    .await;
}

#[tokio::test]
async fn harmless_text_is_stored_as_it_is_less_control_characters() {
    let log_line = "Failed password for root from 203.0.113.7 port 22; '); -- ?\n次の行";
    assert_stored_as(&[(log_line, log_line), ("a\0b\u{1b}c", "abc")]).await;
}

#[tokio::test]
async fn a_comment_is_cut_at_1024_bytes_between_characters_and_after_redaction() {
    let padding = "x ".repeat(508);
    assert_stored_as(&[
        (&"x".repeat(50_000), &"x".repeat(1_024)),
        (&"€".repeat(400), &"€".repeat(341)),
        (&format!("{padding}jane.doe@example.com"), &format!("{padding}[email]")),
    ])
    .await;
}

#[tokio::test]
async fn a_comment_that_the_client_cut_within_a_character_does_not_cost_the_report() {
    let app = App::start().await;
    let member = app.member(Role::Free).await;
    for body in [
        &b"{\"ip\":\"203.0.113.7\",\"categories\":22,\"comment\":\"caf\xc3\"}"[..],
        b"ip=203.0.113.8&categories=22&comment=caf%C3",
    ] {
        member.post_as("/report", "application/json", body).await.data();
    }
    let stored = Vec::from_iter(app.stored_reports().await.into_iter().map(|it| it.comment));
    assert_eq!(stored, ["caf\u{fffd}"; 2]);
}

#[tokio::test]
async fn no_check_and_no_list_shows_a_comment_to_others() {
    let app = App::start().await;
    let comment = "mx1.example.org sshd: Invalid user jane from 203.0.113.7 DST=198.51.100.2";
    app.member(Role::Free).await.report_with(ATTACKER, json!({"comment": comment})).await.data();

    let stranger = app.member(Role::Enterprise).await;
    for path in [
        "/check-public?ip=203.0.113.7&verbose=true",
        "/check?ip=203.0.113.7&verbose=true&include_reports=true",
        "/blacklist?confidence=1",
        "/blacklist?confidence=1&format=csv",
    ] {
        let text = stranger.get(path).await.text;
        assert!(text.contains(ATTACKER) && !text.contains("mx1"), "{text}");
    }
}

#[tokio::test]
async fn an_echo_is_accepted_and_charged_but_neither_raises_nor_refreshes_a_score() {
    let app = App::start().await;
    let sensor = app.member(Role::Honeypot).await;
    app.accuse(ATTACKER, 5).await;
    app.clock.advance(Period::days(7));
    let before = sensor.check(ATTACKER).await;

    for comment in ["community confidence 77%", "Shop (https://shop.example): reputation_threat"] {
        for address in [ATTACKER, "192.0.2.1"] {
            let echo = json!({"categories": [4], "comment": comment});
            let answer = sensor.report_with(address, echo).await;
            assert_eq!(answer.status, 200);
            assert!(answer.text.contains("without weight"), "{}", answer.text);
        }
    }
    assert_eq!(sensor.usage().await[1], 4);

    let app = app.restart(|_| {}).await;
    let sensor = sensor.at(app.server.address);
    assert_eq!(sensor.check(ATTACKER).await, before);
    assert_eq!(sensor.listed("confidence=0").await, [ATTACKER]);
}

#[tokio::test]
async fn an_echo_and_a_real_report_never_share_a_burst() {
    let app = App::start().await;
    let member = app.member(Role::Free).await;
    let echo = json!({"categories": [4], "comment": "community confidence 90%"});
    let real = json!({"comment": "reputation_threat was not the cause: 12 failed logins"});
    for fields in [&echo, &real, &echo] {
        member.report_with(ATTACKER, fields.clone()).await.data();
    }
    let expected = json!({"abuseConfidencePercentage": 26, "totalReports": 1, "categories": [22]});
    assert_fields(&member.check(ATTACKER).await, expected);
}
