//! What imported lists do to checks and to the blacklist.

use repute_core::account::Role;
use repute_core::{CategorySet, Period};
use repute_formats::{List, ListOptions, read_list};
use serde_json::json;

use super::{ATTACKER, assert_fields};
use crate::harness::App;

/// Reads a file as `repute import --confidence 80` does.
pub(super) fn read(app: &App, file: &str) -> List {
    let options = ListOptions {
        label: None,
        confidence: 80,
        categories: CategorySet::EMPTY,
        now: app.clock.now(),
        date_order: None,
        limits: Default::default(),
    };
    read_list(file.as_bytes(), &options, &mut drop).unwrap()
}

pub(super) async fn import_file(app: &App, file: &str) {
    let (name, list) = ("file".parse().unwrap(), read(app, file));
    app.admin().import(&name, None, &list.entries, Period::days(14), drop).await.unwrap();
    app.settle().await;
}

#[tokio::test]
async fn a_source_gives_its_confidence_categories_and_date_but_is_no_witness() {
    let app = App::start().await;
    let file = "ip,confidence,categories,last_reported\n203.0.113.7,94,18;22,2026-05-01 08:00:00\n";
    import_file(&app, file).await;

    let check = app.member(Role::Free).await.check(ATTACKER).await;
    let expected = json!({
        "abuseConfidencePercentage": 94,
        "categories": [18, 22],
        "lastReportedAt": "2026-05-01T08:00:00Z",
        "listedBy": ["file"],
        "totalReports": 0,
        "numDistinctUsers": 0,
    });
    assert_fields(&check, expected);
    let terms = json!({"constraintReasons": ["listed_by_source"], "diversityScore": 0.0});
    assert_fields(&check["confidenceBreakdown"], terms);
}

#[tokio::test]
async fn an_address_scores_the_highest_of_its_reports_and_sources_and_never_their_sum() {
    let app = App::start().await;
    let member = app.member(Role::Free).await;
    app.import("alpha", &[(ATTACKER, 50)]).await;
    app.import("beta", &[("203.0.113.0/24", 60)]).await;
    app.accuse(ATTACKER, 1).await;
    let expected = json!({"abuseConfidencePercentage": 60, "listedBy": ["alpha", "beta"], "categories": [14, 22]});
    assert_fields(&member.check(ATTACKER).await, expected);

    app.accuse(ATTACKER, 4).await;
    assert_eq!(member.score(ATTACKER).await, 77);
    assert_eq!([member.score("203.0.113.255").await, member.score("192.0.2.1").await], [60, 0]);
}

#[tokio::test]
async fn an_entry_holds_its_whole_confidence_until_the_second_it_expires() {
    let app = App::start().await;
    let firewall = app.member(Role::Contributor).await;
    // So that it expires between two of the ticks at which lists are scored.
    app.clock.advance(Period::seconds(100));
    app.import("feed", &[(ATTACKER, 90), ("192.0.2.0/24", 90)]).await;

    app.clock.advance(Period::seconds(14 * 86_400 - 1));
    assert_eq!(firewall.score(ATTACKER).await, 90);
    assert_eq!(firewall.listed("source=all").await, ["192.0.2.0/24", ATTACKER]);

    app.clock.advance(Period::seconds(1));
    let gone = json!({"abuseConfidencePercentage": 0, "listedBy": [], "lastReportedAt": null});
    assert_fields(&firewall.check(ATTACKER).await, gone);
    assert!(firewall.listed("source=all&confidence=0").await.is_empty());
}

#[tokio::test]
async fn an_address_stays_listed_until_its_last_source_expires() {
    let app = App::start().await;
    let firewall = app.member(Role::Contributor).await;
    app.import("early", &[(ATTACKER, 100)]).await;
    app.clock.advance(Period::days(7));
    app.import("late", &[(ATTACKER, 80)]).await;

    app.clock.advance(Period::days(7));
    let expected = json!({"abuseConfidencePercentage": 80, "listedBy": ["late"]});
    assert_fields(&firewall.check(ATTACKER).await, expected);
    assert_eq!(firewall.listed("").await, [ATTACKER]);
}

#[tokio::test]
async fn an_import_replaces_its_own_source_and_no_other() {
    let app = App::start().await;
    let firewall = app.member(Role::Contributor).await;
    app.import("feed", &[("192.0.2.1", 90), ("192.0.2.2", 90)]).await;
    app.import("other", &[("192.0.2.9", 90)]).await;

    app.import("feed", &[("192.0.2.2", 80), ("192.0.2.3", 95)]).await;
    assert_eq!([firewall.score("192.0.2.1").await, firewall.score("192.0.2.2").await], [0, 80]);
    assert_eq!(firewall.listed("").await, ["192.0.2.3", "192.0.2.9", "192.0.2.2"]);

    let app = app.restart(|_| {}).await;
    let firewall = firewall.at(app.server.address);
    assert_eq!(firewall.listed("").await, ["192.0.2.3", "192.0.2.9", "192.0.2.2"]);

    app.admin().remove_source(&"feed".parse().unwrap()).await.unwrap();
    app.settle().await;
    assert_eq!(firewall.listed("").await, ["192.0.2.9"]);
}

#[tokio::test]
async fn an_empty_import_leaves_the_source_as_it_was() {
    let app = App::start().await;
    app.import("feed", &[(ATTACKER, 90)]).await;
    app.admin().import(&"feed".parse().unwrap(), None, &[], Period::DAY, drop).await.unwrap_err();
    app.settle().await;
    assert_eq!(app.member(Role::Free).await.score(ATTACKER).await, 90);
}

#[tokio::test]
async fn the_bogons_and_ambiguous_lines_of_a_feed_are_never_exported() {
    let app = App::start().await;
    let feed = "172.16.0.0/12\n127.0.0.0/8\n224.0.0.0/3\n203.0.113.040\n\
        ::ffff:203.0.113.7  # AS64500\n192.0.2.0/24 ; SBL1\n203.0.113.48\n";
    import_file(&app, feed).await;

    let listed = app.member(Role::Contributor).await.listed("source=all&confidence=0").await;
    assert_eq!(listed, ["192.0.2.0/24", ATTACKER, "203.0.113.48"]);
}

#[tokio::test]
async fn importing_our_own_list_makes_no_witness() {
    let app = App::start().await;
    let firewall = app.member(Role::Contributor).await;
    app.accuse(ATTACKER, 5).await;
    import_file(&app, &firewall.get("/blacklist?format=csv").await.text).await;

    let expected =
        json!({"abuseConfidencePercentage": 77, "numDistinctUsers": 5, "listedBy": ["file"]});
    assert_fields(&firewall.check(ATTACKER).await, expected);
}
