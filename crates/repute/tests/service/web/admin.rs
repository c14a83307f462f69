//! What the operator does on the website takes effect in the API at once.

use repute_core::account::Role;
use serde_json::json;

use crate::harness::App;
use crate::harness::browser::PASSWORD;

#[tokio::test]
async fn terms_are_changed_and_a_disabled_accounts_keys_stop() {
    let app = App::start().await;
    let (member, mut admin) = (app.member(Role::Free).await, app.administrator().await);
    const PATH: &str = "/admin/accounts/1/terms";
    admin.post(PATH, &[("licences", "21")]).await.assert_says(400, "from 1 to 20");

    let terms =
        [("role", "business"), ("licences", "5"), ("standing", "sensor"), ("agreement", "DPA-7")];
    admin.post(PATH, &terms).await.assert_leads_to("/admin/accounts/1");
    assert_eq!(member.get("/verify-key").await.data()["rateLimits"]["checksPerDay"], 500_000);
    let page = admin.read("/admin/accounts/1").await;
    assert!(page.contains(r#"value="DPA-7""#) && page.contains(r#"value="sensor" selected"#));

    admin.post(PATH, &[("disabled", "on")]).await;
    assert_eq!(member.get("/verify-key").await.status, 401);
}

#[tokio::test]
async fn an_administrator_cannot_lock_themselves_out() {
    let app = App::start().await;
    let mut admin = app.administrator().await;
    for (action, fields) in [
        ("terms", &[("role", "free")][..]),
        ("terms", &[("administrator", "on"), ("disabled", "on")]),
        ("remove", &[]),
    ] {
        admin
            .post(&format!("/admin/accounts/1/{action}"), fields)
            .await
            .assert_says(400, "your own account");
    }
    admin.read("/admin").await;
}

#[tokio::test]
async fn an_account_is_added_found_let_in_and_removed() {
    let app = App::start().await;
    let mut admin = app.administrator().await;
    let account = [("email", "a_b@example.org"), ("role", "professional")];
    admin.post("/admin/accounts/add", &account).await.assert_leads_to("/admin/accounts/2");
    admin.post("/admin/accounts/add", &account).await.assert_says(400, "already an account");
    for (text, found) in [("A_B", 1), ("a_m", 0), ("%25", 0), ("%00", 0), ("example", 2)] {
        let page = admin.read(&format!("/admin/accounts?q={text}")).await;
        assert_eq!(page.matches("href=\"/admin/accounts/").count(), found, "{text}");
    }

    let (link, mut owner) = (admin.post("/admin/accounts/2/reset", &[]).await.text, app.browser());
    owner.follow(&link, PASSWORD).await;
    owner.sign_in("a_b@example.org", PASSWORD).await.assert_leads_to("/dashboard");
    let key = app.anonymous().with_key(&owner.make_key("leaked").await);
    admin.post("/admin/accounts/2/revoke-key", &[("key", "1")]).await;
    assert_eq!(key.get("/verify-key").await.status, 401);
    admin.post("/admin/accounts/2/remove", &[]).await.assert_leads_to("/admin/accounts");
    assert!(!owner.is_signed_in().await);
}

#[tokio::test]
async fn sources_and_protection_change_the_next_check_and_the_checklist() {
    let app = App::start().await;
    let (member, mut admin) = (app.member(Role::Free).await, app.administrator().await);
    let done = |page: String| page.matches(">Done<").count();
    let before = done(admin.read("/admin").await);
    let source = [("name", "feed"), ("confidence", "90"), ("expires", "14d")];
    admin
        .upload("/admin/sources", &source, b"<html>Not found</html>")
        .await
        .assert_says(400, r#"value="feed""#);
    admin
        .upload("/admin/sources", &source, b"203.0.113.7\n10.0.0.1\n")
        .await
        .assert_says(200, "line 2");
    assert_eq!(member.score("203.0.113.7").await, 90);

    let everything = [("range", "0.0.0.0/0"), ("reason", "A slip")];
    admin
        .post("/admin/protected", &everything)
        .await
        .assert_says(400, "large part of the internet");
    admin.post("/admin/protected", &[("range", "203.0.113.0/28"), ("reason", "Office")]).await;
    assert_eq!(member.score("203.0.113.7").await, 0);
    assert_eq!(done(admin.read("/admin").await), before + 2);
    admin.post("/admin/protected/remove", &[("range", "203.0.113.0/28")]).await;
    assert_eq!(member.score("203.0.113.7").await, 90);
    admin.post("/admin/sources/remove", &[("name", "feed")]).await;
    assert_eq!(member.score("203.0.113.7").await, 0);
}

#[tokio::test]
async fn tor_exits_are_imported_as_a_label_and_marked() {
    let app = App::start().await;
    let (member, mut admin) = (app.member(Role::Free).await, app.administrator().await);
    let file = b"ExitNode 00AB\nExitAddress 203.0.113.7 2026-06-01 00:00:00\n";
    let form =
        |label| [("name", "exits"), ("label", label), ("confidence", "90"), ("expires", "2d")];
    admin.upload("/admin/sources", &form(""), file).await.assert_says(400, "no evidence");
    assert!(!admin.read("/ip/203.0.113.7").await.contains("Tor exit"));

    admin.upload("/admin/sources", &form("tor"), file).await.assert_says(200, "changes no score");
    assert!(admin.read("/admin/sources").await.contains("Label: tor"));
    assert!(admin.read("/ip/203.0.113.7").await.contains("Tor exit"));
    assert_eq!(member.score("203.0.113.7").await, 0);
}

#[tokio::test]
async fn bundles_are_credited_and_refunded_once() {
    let app = App::start().await;
    let mut owner = app.signed_in("shop@example.org", Role::Professional).await;
    let mut admin = app.administrator().await;
    let bundle =
        |messages| [("email", "shop@example.org"), ("channel", "sms"), ("messages", messages)];
    admin.post("/admin/bundles", &bundle("-5")).await.assert_says(400, "at least 1");
    admin.post("/admin/bundles", &bundle("1500")).await.assert_leads_to("/admin/bundles");
    assert!(owner.read("/dashboard/relay").await.contains("<strong>1,500</strong>"));

    admin.post("/admin/bundles/1/refund", &[]).await.assert_leads_to("/admin/bundles");
    admin.post("/admin/bundles/1/refund", &[]).await.assert_says(400, "could be refunded");
    let page = owner.read("/dashboard/relay").await;
    assert!(page.contains("Refunded") && !page.contains("<strong>1,500</strong>"));

    owner.post("/dashboard/account/delete", &[("password", PASSWORD)]).await;
    let ledger = admin.read("/admin/bundles").await;
    assert!(ledger.contains("Deleted account 1") && !ledger.contains("shop@"));
}

#[tokio::test]
async fn a_positive_report_costs_a_report_changes_no_score_and_waits_for_review() {
    let app = App::start_with(&[("quotas.free.reports", "2")]).await;
    app.accuse("203.0.113.7", 1).await;
    let (member, mut admin) = (app.member(Role::Free).await, app.administrator().await);
    let score = member.score("203.0.113.7").await;
    let vouch = async |body: &str| {
        member.post_as("/whitelist", "application/x-www-form-urlencoded", body).await
    };
    vouch("ipAddress=10.0.0.1").await.assert_refused(400, "ipAddress");
    assert_eq!(vouch("ipAddress=203.0.113.7&reason=First").await.rate(), ["2", "1"]);
    assert_eq!(
        vouch("ipAddress=203.0.113.7&reason=Second").await.data()["ip"],
        json!("203.0.113.7")
    );
    vouch("ipAddress=203.0.113.8").await.assert_refused(429, "Rate limit");
    assert_eq!((member.score("203.0.113.7").await, member.usage().await[1]), (score, 2));

    let page = admin.read("/admin/disputes").await;
    assert!(page.contains(">Second<") && !page.contains(">First<") && !page.contains("113.8"));
    admin.post("/admin/vouches/1/dismiss", &[]).await;
    assert!(admin.read("/admin/disputes").await.contains("Nothing to review"));
}

#[tokio::test]
async fn an_open_browser_cannot_gain_an_administrators_account() {
    let app = App::start().await;
    let mut admin = app.administrator().await;
    admin.post("/admin/accounts/add", &[("email", "other@example.org"), ("role", "free")]).await;
    let early_link = admin.post("/admin/accounts/2/reset", &[]).await.text;
    for (action, status) in [("2/terms", 303), ("1/reset", 200), ("1/remove-authenticator", 303)] {
        let path = format!("/admin/accounts/{action}");
        let fields = |password| [("administrator", "on"), ("password", password)];
        admin.post(&path, &fields("")).await.assert_says(400, "needs your own password");
        admin.post(&path, &fields("guess")).await.assert_says(400, "not your current password");
        assert_eq!(admin.post(&path, &fields(PASSWORD)).await.status, status, "{action}");
    }
    assert_eq!(app.browser().follow(&early_link, PASSWORD).await.status, 400);
    assert!(app.letters(1).await[0].contains("removed your authenticator"));
}
