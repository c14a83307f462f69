//! The page of an address.

use repute_core::account::Role;
use repute_core::testing::{network, time};
use repute_core::{Period, Timestamp};
use serde_json::json;

use super::{assert_hides, assert_shows, between, open};
use crate::harness::{Answer, App};

const ATTACKER: &str = "203.0.113.7";
const PAGE: &str = "/ip/203.0.113.7";

fn fade_date(page: &Answer) -> Timestamp {
    time(between(between(&page.text, "falls below 75", "</p>"), "datetime=\"", "\""))
}

/// The counts in the chart's table, oldest first.
fn weeks(page: &Answer) -> Vec<u64> {
    let rows = between(&page.text, "<caption>Reports a week", "</table>").split("<tr>").skip(1);
    rows.map(|row| between(row, "<td>", "</td>").parse().unwrap()).collect()
}

/// The API must block the address one second before the page's date, and not at it.
async fn assert_fades_as_told(app: &App) -> Timestamp {
    let (date, member) = (fade_date(&open(app, PAGE).await), app.member(Role::Free).await);
    app.clock.advance(date.minus(Period::seconds(1)).since(app.clock.now()));
    assert!(member.score(ATTACKER).await >= 75);
    app.clock.advance(Period::seconds(1));
    assert!(member.score(ATTACKER).await < 75);
    assert_hides(&open(app, PAGE).await, &["falls below"]);
    date
}

#[tokio::test]
async fn it_tells_the_score_the_categories_the_network_and_the_sources() {
    let app = App::start().await;
    app.accuse(ATTACKER, 5).await;
    app.import("a-feed", &[("203.0.113.0/24", 60)]).await;

    let told = [
        "Score: 77 of 100",
        "reported 5 times",
        ">SSH<",
        ">Port Scan<",
        ">Netherlands<",
        "Example Net NL",
        ">AS64500<",
        "a-feed",
        "Rates it 60",
    ];
    let page = open(&app, "/ip/::ffff:203.0.113.7").await;
    assert_shows(&page, 200, &told);
    assert_hides(&page, &["5 reporters"]);
}

#[tokio::test]
async fn reports_fade_at_the_moment_that_it_names() {
    let app = App::start().await;
    app.accuse(ATTACKER, 10).await;
    assert_fades_as_told(&app).await;
}

#[tokio::test]
async fn a_source_that_outlasts_the_reports_sets_that_moment() {
    let app = App::start().await;
    app.accuse(ATTACKER, 5).await;
    app.import("a-feed", &[("203.0.113.0/24", 90)]).await;
    assert_shows(&open(&app, PAGE).await, 200, &["rates it higher than the reports do"]);
    assert_eq!(assert_fades_as_told(&app).await, time("2026-06-15T12:00:00Z"));
}

#[tokio::test]
async fn it_says_why_an_address_is_not_blocked() {
    let app = App::start().await;
    app.accuse("192.0.2.1", 5).await;
    app.protect("192.0.2.1").await;
    let member = app.member(Role::Free).await;
    for _ in 0..5 {
        member.report_with("192.0.2.2", json!({"categories": [46]})).await.data();
        app.clock.advance(Period::HOUR);
    }

    for (address, told) in [
        ("192.0.2.1", ["Score: 0 of", "is protected", "Never on a blacklist"]),
        ("192.0.2.2", ["Score: 49 of", "one witness", "Too low to be blocked"]),
        ("192.0.2.3", ["Score: 0 of", "Never reported", "On no blacklist"]),
        ("10.0.0.1", ["Score: 0 of", "private or reserved", "Never on a blacklist"]),
    ] {
        let page = open(&app, &format!("/ip/{address}")).await;
        assert_shows(&page, 200, &told);
        assert_hides(&page, &["falls below", "Our office"]);
    }
}

#[tokio::test]
async fn a_stranger_sees_reports_by_the_week_from_monday_and_no_echoes() {
    let app = App::start().await;
    let member = app.member(Role::Free).await;
    for moment in ["2026-05-24T23:00:00Z", "2026-05-25T00:00:00Z", "2026-05-31T23:59:59Z"] {
        member.report_with(ATTACKER, json!({"timestamp": moment})).await.data();
    }
    member.report_with(ATTACKER, json!({"comment": "community confidence 90%"})).await.data();
    member.report("192.0.2.1").await.data();

    assert_eq!(weeks(&open(&app, PAGE).await), [0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 2, 0]);
    assert_eq!(weeks(&open(&app, "/statistics").await), [0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 2, 1]);
}

#[tokio::test]
async fn the_weeks_count_only_so_many_reports_and_say_so() {
    let app = App::start().await;
    let reports = Vec::from_iter((0..2_010).map(|index| {
        let moment = app.clock.now().minus(Period::minutes(10 * index));
        json!({"ip": ATTACKER, "categories": [22], "timestamp": moment})
    }));
    let member = app.member(Role::Enterprise).await;
    member.post("/bulk-report", json!({"reports": reports})).await.data();

    let page = open(&app, PAGE).await;
    assert_shows(&page, 200, &["reported 2,010 times", "Only the newest 2,000 reports"]);
    assert_eq!(weeks(&page).iter().sum::<u64>(), 2_000);
}

#[tokio::test]
async fn no_public_page_shows_a_comment() {
    let app = App::start_with(&[("reports.share_comments", "true")]).await;
    let member = app.member(Role::Free).await;
    member.report_with(ATTACKER, json!({"comment": "Seen on our host zebra"})).await.data();
    assert!(app.stored_reports().await[0].comment.contains("zebra"));

    for path in [PAGE, "/", "/search?q=203.0.", "/statistics", "/map"] {
        let page = open(&app, path).await;
        assert_shows(&page, 200, &[]);
        assert_hides(&page, &["zebra", &member.email().to_string()]);
    }
}

#[tokio::test]
async fn markup_in_the_names_of_providers_and_sources_stays_text() {
    let app = App::start().await;
    let record = json!({"autonomous_system_organization": "<script>alert(1)</script>"});
    let file = app.database.folder().join("a-first.mmdb");
    repute_net::testing::write_mmdb(&file, &[(network("203.0.113.0/24"), record)]);
    app.server.engine.geo().reload();
    app.import("<img src=x onerror=alert(2)>", &[(ATTACKER, 80)]).await;

    let page = open(&app, PAGE).await;
    assert_shows(&page, 200, &["&#60;script&#62;alert(1)", "&#60;img src=x onerror=alert(2)&#62;"]);
    assert_hides(&page, &["<script>alert", "<img src=x"]);
}
