//! `/allowlist`.

use repute_core::Period;
use repute_core::account::Role;
use repute_core::testing::network;
use serde_json::json;

use super::{set, snapshot};
use crate::api::ATTACKER;
use crate::harness::App;

#[tokio::test]
async fn an_entry_is_cut_out_of_ranges_for_its_account_until_it_expires() {
    let app = App::start().await;
    let (member, other) =
        (app.member(Role::Contributor).await, app.member(Role::Contributor).await);
    app.import("feed", &[("203.0.113.0/24", 90)]).await;
    member.report(ATTACKER).await.data();
    assert_eq!(snapshot(&member).await, set(&["203.0.113.0/24", ATTACKER]));

    member.post("/allowlist", json!({"ip": ATTACKER, "note": "Us", "duration": "1h"})).await.data();
    let left = snapshot(&app.another_key(&member).await).await;
    assert!(
        left.len() == 8 && !left.iter().any(|range| range.contains(network(ATTACKER))),
        "{left:?}"
    );
    let entry = json!({"ip": ATTACKER, "note": "Us", "expiresAt": "2026-06-01T13:00:00Z"});
    assert_eq!(member.get("/allowlist").await.data(), json!([entry]));
    assert_eq!(
        other.post("/allowlist/remove", json!({"ip": ATTACKER})).await.data()["removed"],
        false
    );
    assert_eq!(snapshot(&other).await, set(&["203.0.113.0/24", ATTACKER]));

    app.clock.advance(Period::HOUR);
    assert_eq!(snapshot(&member).await, set(&["203.0.113.0/24", ATTACKER]));
    assert_eq!(member.get("/allowlist").await.data(), json!([]));
}

#[tokio::test]
async fn entries_are_checked_and_bounded() {
    let app = App::start_with(&[("lists.most_allowed", "1")]).await;
    let member = app.member(Role::Free).await;
    member.post("/allowlist", json!({"ip": "192.0.2.0/28"})).await.data();
    member.post("/allowlist", json!({"ip": "192.0.2.0/28", "note": "Replaced"})).await.data();
    for (entry, words) in [
        (json!({"ip": ATTACKER}), "remove one first"),
        (json!({"ip": "192.0.2.0/33"}), "prefix length"),
        (json!({"ip": ATTACKER, "expiresAt": "2026-01-01T00:00:00Z"}), "not in the future"),
        (json!({"ip": ATTACKER, "expiresAt": "2027-01-01T00:00:00Z", "duration": "1h"}), "either"),
    ] {
        member.post("/allowlist", entry).await.assert_refused(400, words);
    }
    let removal = member.post("/allowlist/remove", json!({"ip": "192.0.2.0/28"})).await;
    assert_eq!(removal.data()["removed"], true);
    member.post("/allowlist", json!({"ip": ATTACKER})).await.data();
}
