//! Policies and the allowlist on the dashboard.

use repute_core::account::Role;
use serde_json::json;

use crate::harness::App;

const POLICY: [(&str, &str); 4] = [
    ("threshold", "90"),
    ("categories", "SSH, 14"),
    ("most_entries", "500"),
    ("own_ban_duration", "2h"),
];

#[tokio::test]
async fn a_policy_and_an_allowlist_are_set_audited_and_exported() {
    let app = App::start().await;
    let mut owner = app.signed_in("owner@example.org", Role::Business).await;
    let client = app.anonymous().with_key(&owner.make_key("web-1").await);
    assert!(owner.read("/dashboard/bans/policies/1").await.contains(r#"value="75""#));
    let refused = owner.post("/dashboard/bans/policies/1", &[("threshold", "101")]).await;
    refused.assert_says(400, "from 1 to 100");
    owner.post("/dashboard/bans/policies/1", &POLICY).await.assert_leads_to("/dashboard/bans");
    let policy = json!({"threshold": 90, "categories": [14, 22], "mostEntries": 500, "ownReports": false, "ownBanDuration": "2h"});
    assert_eq!(client.get("/policy").await.data(), policy);

    let entry = [("range", "192.0.2.9/28"), ("note", "<b>Office"), ("duration", "1d")];
    owner.post("/dashboard/bans", &entry).await.assert_leads_to("/dashboard/bans");
    owner
        .post("/dashboard/bans", &[("range", "office")])
        .await
        .assert_says(400, r#"value="office""#);
    client.post("/allowlist", json!({"ip": "198.51.100.1"})).await.data();
    owner.post("/dashboard/bans/remove", &[("range", "198.51.100.1")]).await;
    let page = owner.read("/dashboard/bans").await;
    assert!(
        page.contains("192.0.2.0/28") && page.contains("Scores from 90") && !page.contains("<b>")
    );

    let export = owner.post("/dashboard/account/export", &[]).await.json();
    assert_eq!(export["keys"][0]["policy"], policy);
    let entry =
        json!({"ip": "192.0.2.0/28", "note": "<b>Office", "expiresAt": "2026-06-02T12:00:00Z"});
    assert_eq!(export["allowlist"], json!([entry]));
    let trail = export["auditTrail"].as_array().unwrap().iter().skip(1).take(4);
    assert_eq!(
        serde_json::Value::from_iter(trail.map(|event| json!([event["actor"], event["action"]]))),
        json!([
            ["owner", "allowlist_removed"],
            ["key", "allowlist_added"],
            ["owner", "allowlist_added"],
            ["owner", "policy_changed"]
        ])
    );
}

#[tokio::test]
async fn the_policy_of_another_accounts_key_cannot_be_changed() {
    let app = App::start().await;
    let victim = app.member(Role::Free).await;
    let mut other = app.signed_in("other@example.org", Role::Free).await;
    assert_eq!(other.post("/dashboard/bans/policies/1", &POLICY).await.status, 404);
    assert_eq!(victim.get("/policy").await.data()["threshold"], 75);
}
