//! Disputes through the abuse contact that a registry names.

use super::lab::{assert_no_trespass, lab_file};
use crate::harness::{Answer, App};

/// A server on which all the lab's addresses are listed.
async fn app() -> App {
    assert!(lab_file("ca.pem").exists());
    let app = App::start_with(&[("tools.rdap_bootstrap_url", "https://bootstrap.lab")]).await;
    app.import("feed", &[("198.51.100.0/24", 90), ("2001:db8::/32", 90)]).await;
    app
}

async fn ask(app: &App, caller: &str, address: &str) -> Answer {
    let smuggled = [("statement", "Buy pills"), ("email", "victim@example.org")];
    app.browser_at(caller).post(&format!("/ip/{address}/dispute/mail"), &smuggled).await
}

#[tokio::test]
#[ignore = "needs the lab"]
async fn the_link_goes_to_the_registered_contact_with_no_word_of_the_stranger() {
    let app = app().await;
    ask(&app, "192.0.2.9", "198.51.100.40").await.assert_leads_to("/ip/198.51.100.40/dispute");
    let letter = app.letters(1).await.remove(0);
    assert!(letter.contains("abuse@hosting.example") && letter.contains("?token="), "{letter}");
    assert!(["pills", "victim", "192.0.2.9"].iter().all(|word| !letter.contains(word)), "{letter}");
    ask(&app, "192.0.2.10", "198.51.100.40").await.assert_says(409, "already has a link");
}

#[tokio::test]
#[ignore = "needs the lab"]
async fn many_callers_and_addresses_cannot_flood_one_mailbox() {
    let app = app().await;
    for number in 1..=8 {
        let answer =
            ask(&app, &format!("192.0.2.{number}"), &format!("2001:db8:{number}::1")).await;
        assert_eq!(answer.status, if number <= 3 { 303 } else { 429 }, "{}", answer.text);
    }
    ask(&app, "192.0.2.1", "198.51.100.66").await.assert_leads_to("/ip/198.51.100.66/dispute");
    assert_eq!(app.letters(4).await.len(), 4);
}

#[tokio::test]
#[ignore = "needs the lab"]
async fn without_a_contact_nothing_is_sent_and_the_caller_runs_out_of_tries() {
    let app = app().await;
    for (address, status, words) in [
        ("203.0.113.5", 409, "nothing to dispute"),
        ("198.51.100.130", 409, "names no abuse contact"),
        ("198.51.100.20", 409, "names no abuse contact"),
        ("198.51.100.23", 502, "describes no network"),
        ("198.51.100.21", 502, "not public"),
        ("198.51.100.160", 502, "could not be asked"),
        ("198.51.100.40", 429, "too many attempts"),
    ] {
        ask(&app, "192.0.2.9", address).await.assert_says(status, words);
    }
    assert!(!app.database.folder().join("mail").exists());
    assert_no_trespass();
}
