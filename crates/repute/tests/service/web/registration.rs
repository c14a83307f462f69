//! Making an account, and the links that set a password.

use repute_core::Period;
use repute_core::account::{Role, Standing};

use crate::harness::browser::{Browser, PASSWORD, link_in};
use crate::harness::{Answer, App};

async fn ask(browser: &mut Browser, path: &str, email: &str) -> Answer {
    browser.post(path, &[("email", email)]).await
}

#[tokio::test]
async fn an_account_begins_free_and_new_once_its_link_is_used() {
    let app = App::start().await;
    let mut browser = app.browser();
    ask(&mut browser, "/register", "New@Example.org").await.assert_leads_to("/register");
    let letter = app.letters(1).await.remove(0);
    assert!(letter.starts_with("To: new@example.org\n"), "{letter}");

    // A mail scanner looks first, and a short password is no use of the link either.
    assert!(app.browser().read(&link_in(&letter)).await.contains("new@example.org"));
    browser.follow(&letter, "short").await.assert_says(400, "at least 12 characters");
    assert_eq!(app.admin().accounts().await.unwrap(), []);

    browser.follow(&letter, PASSWORD).await.assert_leads_to("/sign-in");
    browser.follow(&letter, "a second password").await.assert_says(400, "has been used");
    browser.sign_in("new@example.org", PASSWORD).await.assert_leads_to("/dashboard");
    let terms = app.admin().accounts().await.unwrap()[0].terms;
    assert_eq!(
        (terms.role, terms.standing(), terms.administrator),
        (Role::Free, Standing::New, false)
    );
}

#[tokio::test]
async fn no_answer_shows_who_has_an_account() {
    let app = App::start_with(&[("accounts.mails_per_recipient.most", "1")]).await;
    app.signed_in("known@example.org", Role::Free).await;
    // The stranger shares the owner's address.
    let mut browser = app.browser();
    let mut seen = Vec::new();
    for email in ["known@example.org", "other@example.org"] {
        let mut answers = Vec::new();
        for path in ["/register", "/reset", "/register", "/reset"] {
            answers.push(ask(&mut browser, path, email).await);
        }
        for _ in 0..11 {
            answers.push(browser.sign_in(email, "not the password").await);
        }
        seen.push(Vec::from_iter(answers.into_iter().map(|answer| {
            (answer.status, answer.headers.get("Location").cloned(), answer.text.replace(email, ""))
        })));
    }
    assert_eq!(seen[0], seen[1]);
    let statuses = Vec::from_iter(seen[0].iter().map(|(status, ..)| *status));
    assert_eq!(statuses, [&[303, 303, 429, 429][..], &[400; 10], &[429]].concat());
    assert!(app.letters(1).await[0].contains("already has an account"));
}

#[tokio::test]
async fn mail_is_limited_for_each_mailbox_and_each_sender() {
    let app = App::start().await;
    for (number, status) in [(1, 303), (2, 303), (3, 303), (4, 429)] {
        let (mut browser, email) =
            (app.browser_at(&format!("192.0.2.{number}")), format!("a+{number}@example.org"));
        assert_eq!(ask(&mut browser, "/register", &email).await.status, status);
    }
    for number in 1..=11 {
        let mut browser = app.browser_at(&format!("2001:db8::{number}"));
        let answer = ask(&mut browser, "/reset", &format!("b{number}@example.org")).await;
        assert_eq!(answer.status, if number <= 10 { 303 } else { 429 });
    }
    app.clock.advance(Period::HOUR);
    ask(&mut app.browser(), "/register", "a@example.org").await.assert_leads_to("/register");
}

#[tokio::test]
async fn a_reset_ends_every_session_and_every_other_link() {
    let app = App::start().await;
    let mut thief = app.signed_in("owner@example.org", Role::Free).await;
    let mut owner = app.browser();
    for _ in 0..2 {
        ask(&mut owner, "/reset", "owner@example.org").await.assert_leads_to("/reset");
    }
    let letters = app.letters(2).await;
    assert!(thief.is_signed_in().await);

    owner.follow(&letters[0], "a brand new password").await.assert_leads_to("/sign-in");
    assert!(!thief.is_signed_in().await);
    assert_eq!(thief.get(&link_in(&letters[1])).await.status, 410);
    assert_eq!(thief.sign_in("owner@example.org", PASSWORD).await.status, 400);
    owner.sign_in("owner@example.org", "a brand new password").await.assert_leads_to("/dashboard");
}

#[tokio::test]
async fn a_reset_link_lasts_an_hour_and_the_operator_gets_none_by_mail() {
    let app = App::start().await;
    app.signed_in("operator@localhost", Role::Free).await;
    let mut browser = app.signed_in("owner@example.org", Role::Free).await;
    for email in ["operator@localhost", "owner@example.org"] {
        ask(&mut browser, "/reset", email).await.assert_leads_to("/reset");
    }
    let letters = app.letters(1).await;
    assert!(letters.len() == 1 && letters[0].starts_with("To: owner@"), "{letters:?}");
    app.clock.advance(Period::HOUR);
    browser.follow(&letters[0], PASSWORD).await.assert_says(400, "has expired");
}

#[tokio::test]
async fn by_invitation_only_the_invited_get_in_and_with_their_role() {
    let app = App::start_with(&[("accounts.registration", "invitation")]).await;
    let (mut admin, mut guest) = (app.administrator().await, app.browser());
    assert_eq!(ask(&mut guest, "/register", "guest@example.org").await.status, 403);

    let invite = |email| [("email", email), ("role", "business")];
    let revoked = admin.post("/admin/invitations", &invite("gone@example.org")).await.text;
    let id = app.admin().invitations().await.unwrap()[0].id;
    admin.post(&format!("/admin/invitations/{id}/revoke"), &[]).await;
    assert_eq!(guest.follow(&revoked, PASSWORD).await.status, 400);

    admin.post("/admin/invitations", &invite("guest@example.org")).await;
    guest.follow(&app.letters(2).await[1], PASSWORD).await.assert_leads_to("/sign-in");
    let terms = app.admin().accounts().await.unwrap()[1].terms;
    assert_eq!((terms.role, terms.standing()), (Role::Business, Standing::Established));
}

#[tokio::test]
async fn closing_registration_ends_the_links_that_are_out() {
    let app = App::start().await;
    ask(&mut app.browser(), "/register", "late@example.org").await;
    let letter = app.letters(1).await.remove(0);
    let app = app.restart(|it| it.accounts.registration = "closed".parse().unwrap()).await;
    assert_eq!(app.browser().follow(&letter, PASSWORD).await.status, 400);
    let invitation = [("email", "late@example.org"), ("role", "free")];
    let mut admin = app.administrator().await;
    admin.post("/admin/invitations", &invitation).await.assert_says(403, "registration is closed");
}

#[tokio::test]
async fn a_line_break_in_an_address_sends_no_mail() {
    let app = App::start().await;
    let answer = ask(&mut app.browser(), "/register", "a@example.org\r\nBcc: b@example.org").await;
    answer.assert_says(400, "is not a mail address");
    ask(&mut app.browser(), "/register", "c@example.org").await;
    let letters = app.letters(1).await;
    assert!(letters.len() == 1 && letters[0].contains("c@example.org"), "{letters:?}");
}

#[tokio::test]
async fn asking_for_similar_addresses_does_not_keep_an_owner_from_a_reset() {
    let app = App::start().await;
    let mut browser = app.signed_in("owner@example.org", Role::Free).await;
    for path in ["/reset", "/register"] {
        for tag in 1..=3 {
            ask(&mut browser, path, &format!("owner+{tag}@example.org")).await;
        }
    }
    ask(&mut browser, "/reset", "owner@example.org").await.assert_leads_to("/reset");
}
