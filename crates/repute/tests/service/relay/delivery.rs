use repute_core::Period;
use repute_core::account::Role;
use serde_json::json;

use super::*;
use crate::harness::program::{Program, eventually};

async fn await_count(member: &Client, name: &str, count: u64) {
    eventually(name, async || quota(member, "mail").await[name] == count).await;
}

#[tokio::test]
async fn a_mail_is_delivered_and_then_erased() {
    let (app, smtp) = with_mail(&[]).await;
    let member = app.member(Role::Professional).await;
    insta::assert_json_snapshot!(send(&member, "Ann <Ann@example.net>").await.json());

    let wire = &smtp.taken(1).await[0];
    for part in [
        "RCPT TO:<ann@example.net>",
        "From: Relay <relay@example.org>",
        "Subject: Your code",
        "It is 481516.",
        "<p>481516</p>",
    ] {
        assert!(wire.contains(part), "no {part} in {wire}");
    }
    await_count(&member, "sent", 1).await;
    insta::assert_json_snapshot!(member.get("/relay-quota").await.json());

    // This fails on a row that still has content.
    app.database.tamper("UPDATE outbox SET tries = NULL WHERE message IS NOT NULL").await;
    app.server.stop().await.unwrap();
    if let Some(file) = app.database.location.file() {
        let stored = String::from_utf8_lossy(&std::fs::read(file).unwrap()).into_owned();
        assert!(
            stored.contains("blog.example")
                && !stored.contains("481516")
                && !stored.contains("ann@")
        );
    }
}

#[tokio::test]
async fn nothing_that_a_sender_writes_adds_a_header_or_a_recipient() {
    let (app, smtp) = with_mail(&[]).await;
    let member = app.member(Role::Professional).await;
    for recipient in [
        "ann@example.net\r\nBcc: eve@example.net",
        "ann@example.net, eve@example.net",
        "A\r\nBcc: <eve@example.net>",
    ] {
        send(&member, recipient).await.assert_refused(400, "'recipient'");
    }

    let mut request = mail("ann@example.net");
    request["subject"] = json!("Hello\r\nBcc: eve@example.net");
    request["reply_to"] = json!("bob@example.net\r\nBcc: eve@example.net");
    request["headers"] = json!({"Bcc": "eve@example.net", "From": "eve@example.net", "Precedence": "bulk\r\nCc: eve@example.net"});
    assert_eq!(member.post("/relay-mail", request).await.status, 200);

    let wire = &smtp.taken(1).await[0];
    let mentions = Vec::from_iter(
        wire.lines()
            .filter(|line| line.contains("eve@"))
            .map(|line| line.split(':').next().unwrap()),
    );
    assert_eq!(mentions, ["Subject", "Precedence"], "{wire}");
}

#[tokio::test]
async fn a_passing_refusal_is_tried_again_and_at_last_given_up() {
    let (app, smtp) = with_mail(&[("relay.retries", "1m,1m")]).await;
    let member = app.member(Role::Professional).await;
    // Such as "relay access denied", which the operator can mend.
    smtp.refuse_with(Some(554));
    send(&member, "ann@example.net").await;
    eventually("the mail to be given up", async || {
        app.clock.advance(Period::seconds(1));
        quota(&member, "mail").await["failed"] == 1
    })
    .await;
    assert_eq!(smtp.refused(), 3);

    smtp.refuse_with(Some(550));
    send(&member, "bob@example.net").await;
    await_count(&member, "failed", 2).await;
    assert_eq!((smtp.refused(), &quota(&member, "mail").await["queued"]), (4, &json!(0)));
}

#[tokio::test]
async fn one_recipients_mail_is_spaced_out() {
    let (app, _smtp) = with_mail(&[("relay.mail_backoff.after", "2")]).await;
    let member = app.member(Role::Professional).await;
    assert_eq!(
        [
            send(&member, "ann@example.net").await.status,
            send(&member, "ANN+2@example.net").await.status
        ],
        [200, 200]
    );

    app.clock.advance(Period::seconds(15));
    let refusal = send(&member, "ann@example.net").await;
    assert_code(&refusal, 429, "recipient_backoff");
    assert_eq!(refusal.header("retry-after"), "45");
    assert_eq!(
        send(&member, "bob@example.net").await.json()["remaining_quota"]["inclusive_used"],
        3
    );
    app.clock.advance(Period::seconds(45));
    assert_eq!(send(&member, "ann@example.net").await.status, 200);
}

#[tokio::test]
async fn a_mail_queued_before_a_kill_is_delivered_after_the_restart() {
    let (program, smtp) = (Program::new().await, PostOffice::smtp().await);
    let settings = format!(
        "--set mail.smtp_url=smtp://{} --set mail.from=relay@example.org --set relay.retries=5s,5s,5s,5s",
        smtp.address
    );
    let key = program.member("site@example.org", "--role professional");
    smtp.refuse_with(Some(421));

    let server = program.serve_with(&settings).await;
    assert_eq!(send(&server.client(&key).await, "ann@example.net").await.status, 200);
    eventually("a first try", async || {
        !server.process.logged("a message was not taken").is_empty()
    })
    .await;
    assert!(!server.process.output().contains("ann@"));
    drop(server);

    smtp.refuse_with(None);
    let _server = program.serve_with(&settings).await;
    assert!(smtp.taken(1).await[0].contains("It is 481516."));
}

#[tokio::test]
async fn the_mail_servers_password_is_never_printed() {
    let program = Program::new().await;
    let config = "config --set mail.smtp_url=smtps://relay:hunter2@mail.example";
    assert!(
        program
            .ok(&format!("{config} --set mail.from=relay@example.org"))
            .contains("mail.smtp_url = \"(hidden)\"\n")
    );
    program.run(config).assert_refused("mail.from");
}

#[tokio::test]
async fn an_odd_address_is_refused_for_free_or_mended_and_never_costs_the_mail() {
    let (app, smtp) = with_mail(&[]).await;
    let member = app.member(Role::Professional).await;
    send(&member, &format!("{}@example.net", "a".repeat(70)))
        .await
        .assert_refused(400, "no mail can be sent");
    for reply_to in ["x@-a.example", "jörg@example.net"] {
        let mut request = mail("d@bücher.example");
        request["reply_to"] = json!(reply_to);
        assert_eq!(member.post("/relay-mail", request).await.status, 200);
    }
    for wire in smtp.taken(2).await {
        assert!(
            wire.contains("RCPT TO:<d@xn--bcher-kva.example>") && !wire.contains("Reply-To"),
            "{wire}"
        );
    }
    assert_eq!(quota(&member, "mail").await["inclusive_used"], 2);
}

#[tokio::test]
async fn senders_take_turns_whatever_their_backlog() {
    let (app, smtp) = with_mail(&[]).await;
    let (busy, other) =
        (app.member(Role::Professional).await, app.member(Role::Professional).await);
    smtp.refuse_with(Some(451));
    for number in 0..5 {
        send(&busy, &format!("bulk{number}@example.net")).await;
    }
    send(&other, "code@example.net").await;
    eventually("all to wait for a second try", async || smtp.refused() == 6).await;
    // The restart waits until the last refusal is noted.
    let app = app.restart(|_| ()).await;
    smtp.refuse_with(None);
    app.clock.advance(Period::minutes(1));
    let place = smtp.taken(6).await.iter().position(|wire| wire.contains("<code@"));
    assert_eq!(place, Some(1));
}
