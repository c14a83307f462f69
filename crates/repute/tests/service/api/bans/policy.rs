//! `/policy`.

use repute_core::account::Role;
use serde_json::json;

use super::{set, snapshot};
use crate::api::ATTACKER;
use crate::harness::App;

#[tokio::test]
async fn each_field_changes_what_this_key_alone_enforces() {
    let app = App::start().await;
    let member = app.member(Role::Contributor).await;
    let sibling = app.another_key(&member).await;
    app.import("scans", &[("192.0.2.1", 95), ("192.0.2.2", 80), ("192.0.2.3", 60)]).await;
    sibling.report(ATTACKER).await.data();
    member.report_with("198.51.100.1", json!({"comment": "community confidence 90%"})).await.data();
    let default = json!({"threshold": 75, "categories": [], "mostEntries": 60000, "ownReports": true, "ownBanDuration": "1d"});
    assert_eq!(member.get("/policy").await.data(), default);

    for (change, banned) in [
        (json!({"threshold": 90}), &["192.0.2.1", ATTACKER][..]),
        (json!({"categories": [22]}), &[ATTACKER]),
        (json!({"categories": [14], "threshold": 60}), &["192.0.2.1", "192.0.2.2", "192.0.2.3"]),
        (json!({"categories": [], "mostEntries": 2}), &["192.0.2.1", ATTACKER]),
        (json!({"ownReports": false}), &["192.0.2.1", "192.0.2.2"]),
    ] {
        member.post("/policy", change.clone()).await.data();
        assert_eq!(snapshot(&member).await, set(banned), "{change}");
    }
    assert_eq!(member.get("/bans").await.data()["truncated"], true);
    assert_eq!(snapshot(&sibling).await, set(&["192.0.2.1", "192.0.2.2", ATTACKER]));
    assert_eq!(member.post("/policy", default.clone()).await.data(), default);
}

#[tokio::test]
async fn a_bad_field_is_named_and_changes_nothing() {
    let app = App::start().await;
    let member = app.member(Role::Free).await;
    let before = member.get("/policy").await.data();
    for (change, words) in [
        (json!({"threshold": 0}), "from 1 to 100"),
        (json!({"threshold": 50, "mostEntries": 500_001}), "'mostEntries'"),
        (json!({"categories": [99]}), "'categories'"),
        (json!({"ownReports": "perhaps"}), "'ownReports'"),
        (json!({"ownBanDuration": "400d"}), "to 365d"),
        (json!({"treshold": 50}), "is none of threshold"),
    ] {
        member.post("/policy", change).await.assert_refused(400, words);
    }
    assert_eq!(member.get("/policy").await.data(), before);
}
