//! The consistency check finds each kind of damage, and none where there is none.

use repute_core::Period;
use repute_core::account::Role;
use serde_json::json;

use crate::harness::{App, Client};

const NONE: [&str; 0] = [];

/// Reports of two days, on an IPv4 address and on a scored /64, all settled.
async fn reported(app: App) -> (App, Client) {
    let member = app.member(Role::Enterprise).await.from("192.0.2.9");
    for _ in 0..2 {
        app.clock.advance(Period::DAY);
        for address in ["203.0.113.7", "2001:db8::1", "2001:db8::2", "2001:db8::3"] {
            member.report_with(address, json!({"categories": [22]})).await.data();
        }
    }
    let store = app.database.open().await;
    let mut transaction = store.write().await.unwrap();
    transaction.settle_totals().await.unwrap();
    transaction.commit().await.unwrap();
    store.close().await;
    (app, member)
}

#[tokio::test]
async fn each_kind_of_damage_is_named_and_repaired() {
    let (app, _) = reported(App::start().await).await;
    assert_eq!(app.differences(false).await, NONE);

    for (damage, words) in [
        (
            "DELETE FROM evidence WHERE account_id > 0",
            "203.0.113.7: the testimony of account 1 is missing",
        ),
        ("UPDATE evidence SET record = substr(record, 1, 3)", "a row of evidence is unreadable"),
        ("UPDATE evidence SET account_id = 9 WHERE account_id = 1", "account 1 is missing"),
        ("DELETE FROM network_testimonies", "2001:db8::: the testimony of account 1 on the /64"),
        ("UPDATE networks SET record = substr(record, 1, 3)", "2001:db8::: a row of evidence"),
        // Only the weights change.
        ("UPDATE installation SET half_life = 86400", "203.0.113.7: the summary differs"),
        (
            "UPDATE reports SET categories = 16384 WHERE id = 1",
            "2026-06-02, category 14, NL: off by -1",
        ),
        (
            "UPDATE totals SET reports = reports + 5 WHERE grain = 'hour'",
            "2026-06-03 12:00: off by +5",
        ),
        (
            "UPDATE totals SET starts_at = starts_at - 864000 WHERE grain = 'day'",
            "2026-05-23: off by +4",
        ),
        ("UPDATE totals SET score_sum = 0 WHERE grain = 'all'", "total of all time, JP: off by +0"),
        ("DELETE FROM routes", "route from NL to DE, 2026-06-03 12:00: off by -1"),
        (
            "INSERT INTO unsettled_totals (contributions) SELECT substr(address, 1, 0) FROM reports",
            "unsettled",
        ),
        ("DELETE FROM reports", "203.0.113.7: the testimony of account 1 has no reports"),
    ] {
        app.database.tamper(damage).await;
        let found = app.differences(false).await;
        assert!(found.iter().any(|line| line.contains(words)), "{damage}: {found:#?}");
        assert_eq!(app.differences(true).await, found, "{damage}");
        assert_eq!(app.differences(false).await, NONE, "{damage}");
    }
}

#[tokio::test]
async fn damage_is_found_beyond_the_first_stretch_of_addresses() {
    let app = App::start().await;
    let table: String = (1..=1_200).map(|number| format!("2001:db8:{number:x}::1,22\n")).collect();
    app.member(Role::Enterprise).await.post_as("/bulk-report", "text/csv", table).await.data();
    assert_eq!(app.differences(false).await, NONE);

    app.database.tamper("DELETE FROM evidence WHERE account_id = 0").await;
    assert_eq!(app.differences(true).await.len(), 1_200);
    assert_eq!(app.differences(false).await, NONE);
}

#[tokio::test]
async fn the_totals_of_pruned_reports_are_no_difference() {
    let (app, _) = reported(App::start_with(&[("reports.keep", "30d")]).await).await;
    app.clock.advance(Period::days(30));
    app.settle().await;
    assert_eq!(app.stored_reports().await.len(), 4);
    assert_eq!(app.differences(false).await, NONE);
}

#[tokio::test]
async fn evidence_that_awaits_a_recount_is_held_only_to_its_counts() {
    let (app, _) = reported(App::start().await).await;
    let pending = r#"UPDATE installation SET half_life = 86400;
        INSERT INTO jobs VALUES ('recount', '{"task":"recount","from":"2001:db8::2"}', 4000000000, 0)"#;
    app.database.tamper(pending).await;
    assert_eq!(app.differences(false).await, ["203.0.113.7: the summary differs from the reports"]);

    app.database.tamper("DELETE FROM reports WHERE id = 4").await;
    assert!(app.differences(false).await.iter().any(|line| line.starts_with("2001:db8::3: ")));
}
