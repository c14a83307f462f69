//! Changing an account's mail address.

use repute_core::Period;
use repute_core::account::{Email, Role};

use crate::harness::browser::{Browser, PASSWORD, between, link_in};
use crate::harness::{Answer, App};

const OLD: &str = "old@example.org";
const NEW: &str = "new@example.org";
const ACCOUNT: &str = "/dashboard/account";

async fn ask(browser: &mut Browser, email: &str, password: &str) -> Answer {
    let fields = [("email", email), ("password", password)];
    browser.post("/dashboard/account/change-email", &fields).await
}

/// Once there are `count` in all.
async fn letters_to(app: &App, email: &str, count: usize) -> Vec<String> {
    let all = app.letters(count).await.into_iter();
    all.filter(|letter| letter.starts_with(&format!("To: {email}\n"))).collect()
}

/// Asks for a change, and returns the link. There are then `count` letters in all.
async fn link_for(app: &App, browser: &mut Browser, email: &str, count: usize) -> String {
    ask(browser, email, PASSWORD).await.assert_leads_to(ACCOUNT);
    let letter = letters_to(app, email, count).await.pop().unwrap();
    let start = format!("{}?token=", Email::CONFIRMATION_PATH);
    format!("{start}{}", between(&letter, &start, "\n").trim())
}

#[tokio::test]
async fn the_address_changes_once_its_link_is_used_and_the_old_one_is_told() {
    let app = App::start().await;
    let (mut owner, mut elsewhere) = (app.signed_in(OLD, Role::Free).await, app.browser());
    let key = app.anonymous().with_key(&owner.make_key("server").await);
    let link = link_for(&app, &mut owner, NEW, 2).await;
    assert!(letters_to(&app, OLD, 2).await[0].contains("was asked for"));
    owner.get(&link).await.assert_says(200, NEW);
    elsewhere.sign_in(OLD, PASSWORD).await.assert_leads_to("/dashboard");
    let reset = app.admin().reset_link(&OLD.parse().unwrap(), &app.server.address.into()).await;

    owner.post(&link, &[]).await.assert_leads_to(ACCOUNT);
    assert!(letters_to(&app, OLD, 3).await[1].contains(&format!("now has the address {NEW}")));
    assert!(!elsewhere.is_signed_in().await);
    elsewhere.sign_in(OLD, PASSWORD).await.assert_says(400, "is wrong");
    elsewhere.sign_in(NEW, PASSWORD).await.assert_leads_to("/dashboard");
    key.report("203.0.113.7").await.data();
    owner.get(&link).await.assert_says(410, "no longer works");
    owner.post("/dashboard/account/export", &[]).await.assert_says(200, &format!("{OLD} to {NEW}"));
    app.browser().get(&link_in(&reset.unwrap())).await.assert_says(410, "no longer works");
}

#[tokio::test]
async fn a_link_works_only_in_its_own_account() {
    let app = App::start().await;
    let link = link_for(&app, &mut app.signed_in(OLD, Role::Free).await, NEW, 2).await;
    app.browser().get(&link).await.assert_leads_to("/sign-in");
    app.browser().post(&link, &[]).await.assert_says(403, "Please sign in");
    let mut other = app.signed_in("other@example.org", Role::Free).await;
    other.get(&link).await.assert_says(410, "no longer works");
    other.post(&link, &[]).await.assert_says(400, "has been used, or has expired");
}

#[tokio::test]
async fn a_later_request_a_day_or_a_new_password_calls_the_change_off() {
    let app = App::start().await;
    let mut owner = app.signed_in(OLD, Role::Free).await;
    let first = link_for(&app, &mut owner, "first@example.org", 2).await;
    let second = link_for(&app, &mut owner, "second@example.org", 4).await;
    assert_eq!([owner.get(&first).await.status, owner.get(&second).await.status], [410, 200]);
    app.clock.advance(Period::DAY);
    assert_eq!(owner.get(&second).await.status, 410);

    let third = link_for(&app, &mut owner, "third@example.org", 6).await;
    let fields = [("password", PASSWORD), ("new_password", "another long password")];
    assert_eq!(owner.post("/dashboard/security/password", &fields).await.status, 303);
    assert_eq!(owner.get(&third).await.status, 410);
}

#[tokio::test]
async fn only_the_reader_of_a_mailbox_learns_that_it_has_an_account() {
    let app = App::start().await;
    app.signed_in(NEW, Role::Free).await;
    let mut owner = app.signed_in(OLD, Role::Free).await;
    let link = link_for(&app, &mut owner, NEW, 2).await;
    owner.post(&link, &[]).await.assert_says(400, "belongs to another account");
    assert!(owner.read(ACCOUNT).await.contains(OLD));
}

#[tokio::test]
async fn a_refused_request_sends_nothing_and_a_mailbox_cannot_be_flooded() {
    let app = App::start().await;
    let mut owner = app.signed_in(OLD, Role::Free).await;
    ask(&mut owner, NEW, "not the password").await.assert_says(400, "not your current password");
    ask(&mut owner, "Old@example.org", PASSWORD).await.assert_says(400, "mail address already");
    ask(&mut owner, "a@b\nBcc: c@d", PASSWORD).await.assert_says(400, "is not a mail address");
    for (tag, status) in [(1, 303), (2, 303), (3, 303), (4, 429)] {
        let answer = ask(&mut owner, &format!("new+{tag}@example.org"), PASSWORD).await;
        assert_eq!(answer.status, status);
    }
    assert_eq!(app.letters(6).await.len(), 6);
}
