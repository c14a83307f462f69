//! The audit trail and white-label.

use repute_core::Period;
use repute_core::account::Role;
use repute_engine::TermsChange;
use serde_json::json;

use crate::harness::App;
use crate::harness::post::PostOffice;

const EMAIL: &str = "owner@example.org";
const BRAND: [(&str, &str); 3] =
    [("name", "Example Host"), ("sender", "Example \"Desk\""), ("colour", "#aa2200")];
const LOGO: &[u8] = b"GIF89a and so on";

#[tokio::test]
async fn the_trail_says_who_did_what_and_can_be_filtered() {
    let app = App::start().await;
    let mut owner = app.signed_in(EMAIL, Role::Business).await;
    app.clock.advance(Period::DAY);
    app.browser_at("198.51.100.9").sign_in(EMAIL, "guess").await;
    owner.post("/dashboard/report", &[("ip", "203.0.113.7"), ("categories", "22")]).await;
    app.administrator().await.post("/admin/accounts/1/terms", &[("licences", "2")]).await;
    insta::assert_snapshot!(owner.read("/dashboard/audit/export").await);

    for (filter, rows) in [
        ("action=reported", 1),
        ("actor=operator", 3),
        ("address=198.51.100.9", 1),
        ("from=2026-06-02", 3),
        ("to=2026-06-01", 4),
        ("actor=operator&from=2026-06-02&to=2026-06-02&action=", 1),
    ] {
        let file = owner.read(&format!("/dashboard/audit/export?{filter}")).await;
        let page = owner.read(&format!("/dashboard/audit?{filter}")).await;
        assert_eq!(
            [file.lines().count() - 1, page.matches("<time").count()],
            [rows; 2],
            "{filter}"
        );
    }
    assert!(owner.read("/dashboard/audit?from=soon").await.contains("Write the day as"));
}

#[tokio::test]
async fn lower_plans_have_neither() {
    let app = App::start().await;
    let mut owner = app.signed_in(EMAIL, Role::Professional).await;
    assert!(!owner.read("/dashboard/audit").await.contains("<time"));
    assert_eq!(owner.get("/dashboard/audit/export").await.status, 403);
    assert_eq!(owner.post("/dashboard/brand", &BRAND).await.status, 403);
}

#[tokio::test]
async fn a_brand_is_on_its_own_dashboard_while_the_plan_has_it() {
    let app = App::start().await;
    let mut owner = app.signed_in(EMAIL, Role::Business).await;
    owner
        .upload("/dashboard/brand", &BRAND, b"<svg/>")
        .await
        .assert_says(400, "PNG, JPEG or GIF picture");
    owner
        .upload("/dashboard/brand", &BRAND, &LOGO.repeat(7_000))
        .await
        .assert_says(400, "at most 100 KB");
    owner.upload("/dashboard/brand", &BRAND, LOGO).await.assert_leads_to("/dashboard/brand");
    // Saving again without a file keeps the logo.
    owner.post("/dashboard/brand", &BRAND).await.assert_leads_to("/dashboard/brand");

    assert!(owner.read("/dashboard").await.contains("Usage · Example Host</title>"));
    assert!(owner.read("/dashboard/brand/theme.css").await.contains("--accent-fill: #aa2200"));
    let logo = owner.get("/dashboard/brand/logo").await;
    assert_eq!((logo.header("Content-Type"), logo.text.as_bytes()), ("image/gif", LOGO));

    for (role, is_shown) in [(Role::Professional, false), (Role::Business, true)] {
        let change = TermsChange { role: Some(role), ..TermsChange::default() };
        app.admin().change_account(&EMAIL.parse().unwrap(), change).await.unwrap();
        assert_eq!(owner.read("/dashboard").await.contains("Example Host"), is_shown);
    }
}

#[tokio::test]
async fn relayed_messages_bear_the_brand() {
    let (smtp, carrier) = (PostOffice::smtp().await, PostOffice::carrier().await);
    let app = App::start_with(&[
        ("mail.smtp_url", &format!("smtp://{}", smtp.address)),
        ("mail.from", "Relay <relay@example.org>"),
        ("sms.url", &format!("http://{}/", carrier.address)),
        ("sms.countries", "+1"),
    ])
    .await;
    let mut owner = app.signed_in(EMAIL, Role::Business).await;
    owner.upload("/dashboard/brand", &BRAND, LOGO).await;
    let client = app.anonymous().with_key(&owner.make_key("site").await);
    let message = json!({
        "site_url": "https://blog.example", "recipient": "a@example.org", "body_text": "Hi",
        "body_html": "<p>Hi</p>", "recipient_phone": "+15555550100", "message": "Hi",
    });
    for path in ["/relay-mail", "/relay-sms"] {
        assert_eq!(client.post(path, message.clone()).await.status, 200);
    }

    let mail = smtp.taken(1).await[0].replace("=\r\n", "");
    let from = r#"From: "Example \"Desk\"" <relay@example.org>"#;
    for part in [from, "background:#aa2200", "Example Host</div><p>Hi", "Content-ID: <logo@brand>"]
    {
        assert!(mail.contains(part), "{part}: {mail}");
    }
    assert!(carrier.taken(1).await[0].contains(r#""Example \"Desk\": Hi""#));
    assert!(
        owner
            .read("/dashboard/audit/export")
            .await
            .contains("message_relayed,sms 2 for blog.example")
    );
}
