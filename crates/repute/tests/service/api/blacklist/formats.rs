//! The three formats, and that each can be read back.

use repute_core::Period;
use repute_core::account::Role;
use serde_json::json;

use super::{import_many, listing};
use crate::api::sources::read;
use crate::api::{ATTACKER, assert_fields};
use crate::harness::{App, Client};

async fn three_entries() -> (App, Client) {
    let (app, firewall) = listing(&[("2001:db8::1", 100), ("192.0.2.0", 80)]).await;
    app.clock.advance(Period::HOUR);
    app.accuse(ATTACKER, 5).await;
    firewall.report_with(ATTACKER, json!({"categories": [18]})).await.data();
    (app, firewall)
}

#[tokio::test]
async fn json_is_the_default() {
    let (_app, firewall) = three_entries().await;
    let list = firewall.get("/blacklist").await;
    assert_eq!(list.header("Content-Type"), "application/json");
    insta::assert_json_snapshot!(list.json());
    assert_eq!(firewall.get("/blacklist?format=json").await.text, list.text);
}

#[tokio::test]
async fn text_is_bare_addresses() {
    let (_app, firewall) = three_entries().await;
    let list = firewall.get("/blacklist?format=txt").await;
    assert_eq!(list.header("Content-Type"), "text/plain; charset=utf-8");
    assert_eq!(list.header("X-Generated-At"), "2026-06-01T13:00:00Z");
    assert_eq!(list.text, "2001:db8::1\n203.0.113.7\n192.0.2.0\n");
}

#[tokio::test]
async fn csv_has_the_columns_of_the_published_list() {
    let (_app, firewall) = three_entries().await;
    let list = firewall.get("/blacklist?format=csv").await;
    assert_eq!(list.header("Content-Type"), "text/csv; charset=utf-8");
    let lines = [
        "ip,confidence,categories,last_reported",
        r#"2001:db8::1,100,"14","2026-06-01 12:00:00""#,
        r#"203.0.113.7,83,"18;22","2026-06-01 13:00:00""#,
        r#"192.0.2.0,80,"14","2026-06-01 12:00:00""#,
    ];
    assert_eq!(list.text, lines.join("\n") + "\n");
}

#[tokio::test]
async fn an_empty_list_is_well_formed_in_every_format() {
    let app = App::start().await;
    let firewall = app.member(Role::Contributor).await;
    let list = firewall.get("/blacklist").await;
    assert_eq!(list.data(), json!([]));
    assert_fields(&list.json()["meta"], json!({"count": 0, "total": 0}));
    assert!(firewall.listed("").await.is_empty());
    let csv = firewall.get("/blacklist?format=csv").await.text;
    assert_eq!(csv, "ip,confidence,categories,last_reported\n");
}

#[tokio::test]
async fn every_export_reads_back_as_what_checks_say() {
    let mut entries =
        ["192.0.2.0", "198.51.100.0/25", "203.0.113.48", "2001:db8::", "2001:db8:1:2::/64"]
            .to_vec();
    let (app, firewall) = listing(&Vec::from_iter(entries.iter().copied().zip(90..))).await;
    app.clock.advance(Period::HOUR);
    app.accuse(ATTACKER, 5).await;
    entries.insert(2, ATTACKER);
    app.clock.advance(Period::HOUR);

    for format in ["txt", "json", "csv"] {
        let export = firewall.get(&format!("/blacklist?source=all&format={format}")).await;
        let list = read(&app, &export.text);
        assert_eq!(list.skipped, [], "{format}");
        assert_eq!(Vec::from_iter(list.entries.iter().map(|it| it.0.to_string())), entries);

        for (range, claim) in list.entries {
            let check = firewall.check(&range.last().to_string()).await;
            if format != "txt" {
                let read = json!({"abuseConfidencePercentage": claim.confidence, "lastReportedAt": claim.seen_at});
                assert_fields(&check, read);
            }
            if format == "csv" {
                assert_eq!(check["categories"], json!(claim.categories));
            }
        }
    }
}

#[tokio::test]
async fn a_list_that_is_sent_in_many_pieces_reads_back_whole() {
    let app = App::start().await;
    let addresses = import_many(&app, 2_500).await;
    let firewall = app.member(Role::Contributor).await;
    for format in ["txt", "json", "csv"] {
        let list = read(&app, &firewall.get(&format!("/blacklist?format={format}")).await.text);
        assert_eq!(list.skipped, [], "{format}");
        assert_eq!(Vec::from_iter(list.entries.iter().map(|it| it.0.to_string())), addresses);
    }
}
