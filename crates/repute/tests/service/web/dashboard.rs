//! Keys, usage, reports, and leaving.

use repute_core::Period;
use repute_core::account::Role;
use serde_json::json;

use crate::harness::App;
use crate::harness::browser::{PASSWORD, between};
use crate::harness::program::wait_for;

const EMAIL: &str = "owner@example.org";

#[tokio::test]
async fn a_key_is_shown_once_has_its_last_use_and_dies_when_revoked() {
    let app = App::start().await;
    let mut owner = app.signed_in(EMAIL, Role::Free).await;
    let key = owner.make_key("web-1").await;
    let list = owner.read("/dashboard/keys").await;
    assert!(list.contains("web-1") && list.contains(">never<") && !list.contains(&key));

    app.clock.advance(Period::HOUR);
    let client = app.anonymous().with_key(&key);
    client.check("203.0.113.7").await;
    wait_for("the use to be saved", async || {
        owner.read("/dashboard/keys").await.contains("2026-06-01T13:00:00Z").then_some(())
    })
    .await;

    owner.post("/dashboard/keys/revoke", &[("key", "1")]).await.assert_leads_to("/dashboard/keys");
    assert_eq!(client.get("/verify-key").await.status, 401);
}

#[tokio::test]
async fn an_account_has_only_so_many_keys() {
    let app =
        App::start_with(&[("accounts.most_keys", "1"), ("accounts.new_keys.most", "3")]).await;
    let mut owner = app.signed_in(EMAIL, Role::Free).await;
    owner.make_key("first").await;
    let refused = owner.post("/dashboard/keys", &[("name", "second")]).await;
    refused.assert_says(400, "revoke one first");
    refused.assert_says(400, r#"value="second""#);

    owner.post("/dashboard/keys/revoke", &[("key", "1")]).await;
    owner.make_key("second").await;
    assert_eq!(owner.post("/dashboard/keys", &[("name", "third")]).await.status, 429);
}

#[tokio::test]
async fn the_charts_show_each_days_use() {
    let app = App::start().await;
    let mut owner = app.signed_in(EMAIL, Role::Free).await;
    let client = app.anonymous().with_key(&owner.make_key("web-1").await);
    client.report("203.0.113.7").await.data();
    client.report("203.0.113.8").await.data();
    app.clock.advance(Period::days(2));
    client.check("203.0.113.7").await;

    let page = owner.read("/dashboard").await;
    let used =
        |chart, day| between(between(&page, chart, "</table>"), &format!(">{day}</th><td>"), "<");
    let days = ["1 Jun", "2 Jun", "3 Jun"];
    assert_eq!(days.map(|day| used("Checks a day", day)), ["0", "0", "1"]);
    assert_eq!(days.map(|day| used("Reports a day", day)), ["2", "0", "0"]);
}

#[tokio::test]
async fn a_report_from_the_form_counts_and_is_charged_like_any_other() {
    let app = App::start_with(&[("quotas.free.reports", "1")]).await;
    let mut owner = app.signed_in(EMAIL, Role::Free).await;
    let report =
        |ip| [("ip", ip), ("categories", "18"), ("categories", "22"), ("comment", "my words")];
    let refused = owner.post("/dashboard/report", &report("10.0.0.1")).await;
    refused.assert_says(400, "my words</textarea>");
    refused.assert_says(400, r#"value="22" checked"#);
    owner.post("/dashboard/report", &[("ip", "203.0.113.7")]).await.assert_says(400, "Choose what");

    owner
        .post("/dashboard/report", &report("203.0.113.7"))
        .await
        .assert_leads_to("/dashboard/reports");
    assert_eq!(
        app.member(Role::Free).await.check("203.0.113.7").await["categories"],
        json!([18, 22])
    );
    assert_eq!(owner.post("/dashboard/report", &report("203.0.113.8")).await.status, 429);
}

#[tokio::test]
async fn an_upload_names_each_rejected_row_and_needs_its_role() {
    let app = App::start().await;
    let file = "IP;Categories\n203.0.113.7;22\n<i>nonsense;22\n10.0.0.1;22\n203.0.113.8;999\n";
    let mut business = app.signed_in("business@example.org", Role::Business).await;
    let refused = business.upload("/dashboard/report/upload", &[], file.as_bytes()).await;
    refused.assert_says(403, "enterprise");

    let mut owner = app.signed_in(EMAIL, Role::Enterprise).await;
    owner.upload("/dashboard/report/upload", &[], b"").await.assert_says(400, r#"class="problem""#);
    let page = owner.upload("/dashboard/report/upload", &[], file.as_bytes()).await.text;
    for row in [
        "3</th><td class=\"mono\">&#60;i&#62;nonsense",
        "4</th><td class=\"mono\">10.0.0.1",
        "5</th>",
    ] {
        assert!(page.contains(row), "{row}: {page}");
    }
    assert_eq!(app.stored_reports().await.len(), 1);
}

#[tokio::test]
async fn every_report_is_on_one_page_and_in_the_download() {
    let app = App::start().await;
    let mut owner = app.signed_in(EMAIL, Role::Enterprise).await;
    let file: String = (1..=1_020).map(|host| format!("2001:db8::{host},22\n")).collect();
    owner.upload("/dashboard/report/upload", &[], file.as_bytes()).await.assert_says(200, "1,020");

    let (mut page, mut rows) = (owner.read("/dashboard/reports").await, 0);
    loop {
        rows += page.matches("href=\"/ip/").count();
        let Some((before, _)) = page.split_once("\" rel=\"next\"") else { break };
        page = owner
            .read(&format!("/dashboard/reports?before={}", before.rsplit('=').next().unwrap()))
            .await;
    }
    assert_eq!(rows, 1_020);
    assert_eq!(owner.read("/dashboard/reports/export").await.lines().count(), 1_021);
}

#[tokio::test]
async fn markup_and_formulas_stay_text_in_pages_and_exports() {
    let app = App::start().await;
    let (mut owner, hostile) = (app.administrator().await, "=1+1 \"'><script>alert(1)</script>");
    let made = owner.post("/dashboard/keys", &[("name", hostile)]).await.text;
    let client = app.anonymous().with_key(between(&made, "REPUTE_KEY=", "<"));
    client.report_with("203.0.113.7", json!({"comment": hostile})).await.data();
    client.post("/whitelist", json!({"ip": "203.0.113.8", "reason": hostile})).await.data();
    owner.post("/admin/protected", &[("range", "192.0.2.0/28"), ("reason", hostile)]).await;
    let source = [("name", hostile), ("confidence", "50"), ("expires", "1d")];
    let imported = owner.upload("/admin/sources", &source, b"198.51.100.1\n").await.text;
    owner.post("/dashboard/brand", &[("name", hostile), ("colour", "#123456")]).await;

    let mut pages = vec![made, imported];
    for path in ["keys", "reports", "audit", "brand"] {
        pages.push(owner.read(&format!("/dashboard/{path}")).await);
    }
    for path in
        ["accounts/1", "disputes", "protected", "sources", "accounts?q=%22'%3E%3Cscript%3Ealert(1)"]
    {
        pages.push(owner.read(&format!("/admin/{path}")).await);
    }
    for page in pages {
        assert!(
            page.contains("&#60;script&#62;alert(1)") && !page.contains("<script>alert"),
            "{page}"
        );
    }
    for path in ["/dashboard/reports/export", "/dashboard/audit/export"] {
        let file = owner.read(path).await;
        assert!(file.contains("\"'=1+1") && !file.contains("\"=1+1"), "{file}");
    }
}

#[tokio::test]
async fn the_export_has_the_accounts_data_and_no_secret() {
    let app = App::start().await;
    let mut owner = app.signed_in(EMAIL, Role::Free).await;
    let client = app.anonymous().with_key(&owner.make_key("web-1").await);
    client.report_with("203.0.113.7", json!({"comment": "first"})).await.data();
    client.report("203.0.113.8").await.data();
    client.post("/whitelist", json!({"ipAddress": "203.0.113.9", "reason": "ours"})).await.data();

    let export = owner.post("/dashboard/account/export", &[]).await;
    assert!(export.header("Content-Disposition").starts_with("attachment"));
    let mut document = export.json();
    // The first is random, and the second may not be saved yet.
    for field in ["begins", "lastUsedAt"] {
        document["keys"][0][field].take();
    }
    let made = document["auditTrail"][1]["detail"].take();
    assert!(made.as_str().unwrap().starts_with("web-1 (repute"));
    insta::assert_json_snapshot!(document);
}

#[tokio::test]
async fn a_deleted_account_leaves_evidence_and_nothing_else() {
    let app = App::start().await;
    let mut owner = app.signed_in(EMAIL, Role::Free).await;
    let client = app.anonymous().with_key(&owner.make_key("web-1").await);
    client.report_with("203.0.113.7", json!({"comment": "my host"})).await.data();
    const PATH: &str = "/dashboard/account/delete";
    owner.post(PATH, &[("password", "wrong")]).await.assert_says(400, "not your current password");

    let mut copy = owner.clone();
    owner.post(PATH, &[("password", PASSWORD)]).await.assert_leads_to("/sign-in");
    app.settle().await;
    assert!(!copy.is_signed_in().await);
    assert_eq!(client.get("/verify-key").await.status, 401);
    assert_eq!(owner.sign_in(EMAIL, PASSWORD).await.status, 400);
    assert_eq!(app.stored_reports().await[0].comment, "");

    let mut admin = app.administrator().await;
    admin.post(PATH, &[("password", PASSWORD)]).await.assert_says(400, "only administrator");
}

#[tokio::test]
async fn removing_a_site_frees_its_place() {
    let app = App::start().await;
    let mut owner = app.signed_in(EMAIL, Role::Free).await;
    let client = app.anonymous().with_key(&owner.make_key("web-1").await);
    for site in ["https://old.example", "https://new.example"] {
        wait_for("the site to be learnt", async || {
            let call =
                client.request(reqwest::Method::GET, "/verify-key").header("X-Rip-Site", site);
            call.send().await.unwrap();
            owner
                .read("/dashboard/sites")
                .await
                .contains(site.trim_start_matches("https://"))
                .then_some(())
        })
        .await;
    }
    assert!(owner.read("/dashboard/sites").await.contains("Over the limit"));
    owner.post("/dashboard/sites/remove", &[("site", "old.example")]).await;
    let page = owner.read("/dashboard/sites").await;
    assert!(page.contains("new.example") && !page.contains("Over the limit"));
}
