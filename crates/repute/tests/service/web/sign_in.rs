//! Passwords, sessions and the authenticator.

use futures_util::future::join_all;
use repute_core::Period;
use repute_core::account::Role;
use repute_engine::TermsChange;
use reqwest::Method;

use crate::harness::browser::{Browser, PASSWORD, between};
use crate::harness::{Answer, App};

const EMAIL: &str = "owner@example.org";

struct Phone {
    secret: String,
    recovery_codes: Vec<String>,
}

impl Phone {
    async fn enrol(app: &App, browser: &mut Browser) -> Self {
        const PATH: &str = "/dashboard/security/authenticator";
        let secret = between(&browser.read(PATH).await, r#"name="secret" value=""#, "\"").into();
        let mut phone = Self { secret, recovery_codes: Vec::new() };
        let (secret, code) = (phone.secret.as_str(), phone.code(app));
        let fields = |code, password| [("secret", secret), ("code", code), ("password", password)];
        browser.post(PATH, &fields("000000", PASSWORD)).await.assert_says(400, secret);
        browser.post(PATH, &fields(&code, "wrong")).await.assert_says(400, "current password");

        let page = browser.post(PATH, &fields(&code, PASSWORD)).await.text;
        phone.recovery_codes = between(&page, "<code>", "<").lines().map(String::from).collect();
        app.clock.advance(Period::seconds(30));
        phone
    }

    fn code(&self, app: &App) -> String {
        let secret = totp_rs::Secret::try_from_base32(&self.secret).unwrap();
        let totp = totp_rs::Builder::new().with_secret(secret).build_noncompliant();
        totp.generate(app.clock.now().unix().cast_unsigned()).to_string()
    }
}

async fn halfway(app: &App) -> Browser {
    let mut browser = app.browser();
    browser.sign_in(EMAIL, PASSWORD).await.assert_leads_to("/sign-in/code");
    browser
}

async fn enter(browser: &mut Browser, code: &str) -> Answer {
    browser.post("/sign-in/code", &[("code", code)]).await
}

#[tokio::test]
async fn a_token_from_before_the_sign_in_or_after_the_sign_out_opens_nothing() {
    let app = App::start().await;
    app.signed_in(EMAIL, Role::Free).await;
    let mut browser = app.browser();
    browser.proof().await;
    let mut planter = browser.clone();
    browser.sign_in(EMAIL, PASSWORD).await;
    let mut copier = browser.clone();
    assert!(copier.is_signed_in().await && !planter.is_signed_in().await);

    browser.post("/sign-out", &[]).await.assert_leads_to("/sign-in");
    assert!(!copier.is_signed_in().await);
}

#[tokio::test]
async fn a_session_holds_on_every_node_until_it_expires_or_is_disabled() {
    let app = App::start().await;
    let (mut first, node) = (app.signed_in(EMAIL, Role::Free).await, app.another_node().await);
    first.server = node.server.address;
    app.clock.advance(Period::days(13));
    let mut second = app.browser();
    second.sign_in(EMAIL, PASSWORD).await;
    assert!(first.is_signed_in().await);
    app.clock.advance(Period::DAY);
    assert!(!first.is_signed_in().await && second.is_signed_in().await);

    let disable = TermsChange { disabled: Some(true), ..TermsChange::default() };
    app.admin().change_account(&EMAIL.parse().unwrap(), disable).await.unwrap();
    assert!(!second.is_signed_in().await);
    second.sign_in(EMAIL, PASSWORD).await.assert_says(403, "disabled");
}

#[tokio::test]
async fn signing_in_leads_back_only_to_our_own_pages() {
    let app = App::start().await;
    app.signed_in(EMAIL, Role::Free).await;
    let mut browser = app.browser();
    let detour = browser.get("/dashboard/report?ip=203.0.113.7").await;
    let fields = [("email", EMAIL), ("password", PASSWORD)];
    let back = browser.post(detour.header("Location"), &fields).await;
    assert_eq!(back.header("Location"), "/dashboard/report?ip=203.0.113.7");
    for next in ["//evil.example", "https://evil.example", "/%5Cevil.example", "/admin%0D%0AX:1"] {
        browser.post(&format!("/sign-in?next={next}"), &fields).await.assert_leads_to("/dashboard");
    }
}

#[tokio::test]
async fn parallel_guesses_from_everywhere_get_ten_tries_and_do_not_lock_the_owner_out() {
    let app = App::start_with(&[("accounts.wrong_passwords_in_all.most", "10")]).await;
    let mut owner = app.signed_in(EMAIL, Role::Free).await;
    let guess = async |number| {
        app.browser_at(&format!("198.51.100.{number}")).sign_in(EMAIL, "guess").await
    };
    let answers = join_all((1..=16).map(guess)).await;
    assert_eq!(answers.iter().filter(|answer| answer.status == 400).count(), 10);

    let app = app.restart(|_| ()).await;
    let mut elsewhere = app.browser_at("198.51.100.99");
    elsewhere.sign_in(EMAIL, PASSWORD).await.assert_says(429, "try again in 15 min");
    owner.server = app.server.address;
    owner.sign_in(EMAIL, PASSWORD).await.assert_leads_to("/dashboard");
    app.clock.advance(Period::minutes(15));
    elsewhere.sign_in(EMAIL, PASSWORD).await.assert_leads_to("/dashboard");
}

#[tokio::test]
async fn one_address_has_only_so_many_sign_ins() {
    let app = App::start_with(&[("accounts.sign_ins_per_address.most", "3")]).await;
    let mut browser = app.signed_in(EMAIL, Role::Free).await;
    for (email, status) in [("a@example.org", 400), ("b@example.org", 400), (EMAIL, 429)] {
        assert_eq!(browser.sign_in(email, PASSWORD).await.status, status);
    }
}

#[tokio::test]
async fn changing_the_password_needs_the_old_one_and_ends_the_other_sessions() {
    let app = App::start().await;
    let (mut here, mut there) = (app.signed_in(EMAIL, Role::Free).await, app.browser());
    there.sign_in(EMAIL, PASSWORD).await;
    const PATH: &str = "/dashboard/security/password";
    let fields = |old| [("password", old), ("new_password", " spaces count too ")];
    let refused = here.post(PATH, &fields("wrong")).await;
    refused.assert_says(400, "not your current password");
    assert!(!refused.text.contains("spaces count"));

    here.post(PATH, &fields(PASSWORD)).await.assert_leads_to("/dashboard/security");
    assert!(here.is_signed_in().await && !there.is_signed_in().await);
    assert_eq!(there.sign_in(EMAIL, "spaces count too").await.status, 400);
    there.sign_in(EMAIL, " spaces count too ").await.assert_leads_to("/dashboard");
    assert!(app.letters(1).await[0].contains("Your password was changed"));
}

#[tokio::test]
async fn with_an_authenticator_neither_password_nor_mailbox_is_enough() {
    let app = App::start().await;
    let mut owner = app.signed_in(EMAIL, Role::Free).await;
    let phone = Phone::enrol(&app, &mut owner).await;
    assert!(!halfway(&app).await.is_signed_in().await);
    enter(&mut app.browser(), &phone.code(&app)).await.assert_says(400, "start again");

    owner.post("/reset", &[("email", EMAIL)]).await;
    owner.follow(&app.letters(2).await[1], PASSWORD).await.assert_leads_to("/sign-in");
    let mut browser = halfway(&app).await;
    enter(&mut browser, &phone.code(&app)).await.assert_leads_to("/dashboard");
    assert!(browser.is_signed_in().await);

    browser.post("/dashboard/security/remove-authenticator", &[("password", PASSWORD)]).await;
    app.browser().sign_in(EMAIL, PASSWORD).await.assert_leads_to("/dashboard");
}

#[tokio::test]
async fn no_code_works_twice_even_in_parallel() {
    let app = App::start().await;
    let phone = Phone::enrol(&app, &mut app.signed_in(EMAIL, Role::Free).await).await;
    assert_eq!(phone.recovery_codes.len(), 10);
    for code in [phone.code(&app), phone.recovery_codes[3].to_uppercase()] {
        let (mut one, mut other) = (halfway(&app).await, halfway(&app).await);
        let answers = tokio::join!(enter(&mut one, &code), enter(&mut other, &code));
        assert_eq!(answers.0.status + answers.1.status, 303 + 400, "{code}");
    }
}

#[tokio::test]
async fn a_new_sign_in_gives_no_new_guesses_at_the_code() {
    let app = App::start().await;
    let phone = Phone::enrol(&app, &mut app.signed_in(EMAIL, Role::Free).await).await;
    for _ in 0..5 {
        enter(&mut halfway(&app).await, "000000").await.assert_says(400, "code is wrong");
    }
    let mut browser = halfway(&app).await;
    assert_eq!(enter(&mut browser, &phone.code(&app)).await.status, 429);
    app.clock.advance(Period::HOUR);
    enter(&mut browser, &phone.code(&app)).await.assert_says(400, "took too long");
    enter(&mut halfway(&app).await, &phone.code(&app)).await.assert_leads_to("/dashboard");
}

#[tokio::test]
async fn the_operator_lets_in_an_owner_who_lost_the_phone() {
    let app = App::start().await;
    Phone::enrol(&app, &mut app.signed_in(EMAIL, Role::Free).await).await;
    app.administrator().await.post("/admin/accounts/1/remove-authenticator", &[]).await;
    app.browser().sign_in(EMAIL, PASSWORD).await.assert_leads_to("/dashboard");
}

#[tokio::test]
async fn signing_in_raises_the_budget_for_diagnostics_and_a_key_does_not() {
    let app = App::start().await;
    let mut browser = app.signed_in(EMAIL, Role::Free).await;
    let key = app.anonymous().with_key(&browser.make_key("web-1").await).from(&browser.address);
    // A request without a domain asks nobody, and costs one.
    const PATH: &str = "/wp-json/tools/v1/check";
    assert_eq!(browser.send(browser.request(Method::POST, PATH)).await.rate(), ["100", "99"]);
    assert_eq!(Answer::to(key.raw(Method::POST, PATH)).await.rate(), ["30", "28"]);
}
