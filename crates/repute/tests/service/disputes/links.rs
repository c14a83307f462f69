//! The link to an abuse contact, from where the registry has named the mailbox.

use futures_util::future::join_all;
use repute_core::Period;
use repute_core::testing::address;
use repute_engine::{AccountError, DisputeError};

use super::LISTED;
use crate::harness::App;
use crate::harness::browser::link_in;

const DESK: &str = "abuse@hosting.example";
const STATEMENT: [(&str, &str); 1] = [("statement", "Our customer has mended it.")];

async fn mail(app: &App, host: &str, mailbox: &str) -> Result<(), DisputeError> {
    app.server.engine.mail_dispute_link(address(host), &mailbox.parse().unwrap()).await
}

async fn mailed_link(app: &App) -> String {
    app.accuse(LISTED, 5).await;
    mail(app, LISTED, DESK).await.unwrap();
    link_in(&app.letters(1).await[0]).replace("/password", "/dispute")
}

#[tokio::test]
async fn a_link_files_one_dispute_and_then_shows_it() {
    let app = App::start().await;
    let (link, mut desk) = (mailed_link(&app).await, app.browser());
    for _ in 0..2 {
        assert!(desk.read(&link).await.contains("Send the dispute"));
    }
    assert_eq!(app.waiting_disputes().await, 0);
    desk.post(&link.replace("/dispute", "/password"), &[("new_password", "a long password here")])
        .await
        .assert_says(400, "has expired");

    desk.post(&link, &STATEMENT).await.assert_leads_to("/dispute");
    let page = desk.read(&link).await;
    assert!(page.contains("Waiting for the operator") && page.contains(DESK), "{page}");

    app.administrator().await.post("/admin/disputes/1", &[("decision", "refused")]).await;
    desk.post(&link, &STATEMENT).await.assert_says(400, "has been used");
    assert!(desk.read(&link).await.contains("Refused."));
}

#[tokio::test]
async fn a_link_expires_and_only_then_is_another_sent() {
    let app = App::start().await;
    let (link, mut desk) = (mailed_link(&app).await, app.browser());
    app.clock.advance(Period::seconds(3 * 86_400 - 1));
    assert_eq!(mail(&app, LISTED, DESK).await, Err(DisputeError::AlreadyMailed));

    app.clock.advance(Period::seconds(1));
    for dead in [link.as_str(), "/dispute", "/dispute?token=00"] {
        desk.get(dead).await.assert_says(410, "no longer works");
        desk.post(dead, &STATEMENT).await.assert_says(400, "has expired");
    }
    assert_eq!(mail(&app, LISTED, DESK).await, Ok(()));
}

#[tokio::test]
async fn nodes_share_the_limits_for_one_mailbox_and_for_all() {
    let first = App::start_with(&[("disputes.mails_in_all.most", "4")]).await;
    let nodes = [&first, &first.another_node().await];
    let flood = (0..20).map(async |host: usize| {
        let mailbox = format!("abuse+{host}@hosting.example");
        mail(nodes[host % 2], &format!("203.0.113.{host}"), &mailbox).await
    });
    assert_eq!(join_all(flood).await.iter().flatten().count(), 3);

    assert_eq!(mail(nodes[0], "192.0.2.1", "abuse@cable.example").await, Ok(()));
    let beyond = mail(nodes[1], "192.0.2.2", "abuse@outback.example").await;
    assert_eq!(beyond, Err(AccountError::Throttled { wait: Period::DAY }.into()));
    assert_eq!(first.letters(4).await.len(), 4);
}
