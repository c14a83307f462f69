//! Every statistic against a naive count over the stored reports.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use proptest::prelude::*;
use proptest::sample::{select, subsequence};
use repute_core::account::Role;
use repute_core::category::THEMES;
use repute_core::report::Report;
use repute_core::testing::seeded;
use repute_core::{Category, Period, Timestamp};
use serde_json::{Value, json};

use crate::harness::{App, Client};

const ADDRESSES: &[&str] = &[
    "203.0.113.1",
    "203.0.113.2",
    "198.51.100.1",
    "192.0.2.1",
    "2001:db8::1",
    "2001:db9::1",
    "1.1.1.1",
];

#[derive(Debug, Clone)]
enum Step {
    Report {
        by: usize,
        from: &'static str,
        ip: &'static str,
        categories: Vec<u8>,
        minutes_ago: u32,
        echo: bool,
    },
    Wait {
        minutes: u32,
    },
    SettleTotals,
    RemoveFirstAccount,
}

fn step() -> impl Strategy<Value = Step> {
    let minutes_ago = prop_oneof![Just(0), 0..8u32, 0..3_000u32, 0..15_000u32];
    let report = (
        0..3usize,
        select(ADDRESSES),
        select(ADDRESSES),
        subsequence(vec![4, 14, 18, 22, 39], 1..3),
        minutes_ago,
        prop::bool::weighted(0.1),
    );
    prop_oneof![
        40 => report.prop_map(|(by, from, ip, categories, minutes_ago, echo)| Step::Report { by, from, ip, categories, minutes_ago, echo }),
        4 => (1..120u32).prop_map(|fives| Step::Wait { minutes: 5 * fives }),
        3 => Just(Step::SettleTotals),
        1 => Just(Step::RemoveFirstAccount),
    ]
}

proptest! {
    #![proptest_config(ProptestConfig { max_shrink_iters: 20, ..seeded(8) })]

    #[test]
    fn every_statistic_equals_a_count_over_the_reports(steps in prop::collection::vec(step(), 20..90)) {
        tokio::runtime::Runtime::new().unwrap().block_on(async {
            let app = App::start().await;
            let reports = play(&app, steps).await;
            let (reader, now) = (app.member(Role::Enterprise).await, app.clock.now());
            compare_overview(&reader, &reports, now).await;
            compare_map(&reader, &reports, now).await;
            compare_trends(&reader, &reports, now).await;
            compare_lists(&reader, &reports).await;
        });
    }
}

/// Returns the stored reports that have weight.
async fn play(app: &App, steps: Vec<Step>) -> Vec<Report> {
    let store = app.database.open().await;
    let mut members = Vec::new();
    for role in [Role::Enterprise, Role::Enterprise, Role::Honeypot] {
        members.push(app.member(role).await);
    }
    for step in steps {
        match step {
            Step::Report { by, from, ip, categories, minutes_ago, echo } => {
                let timestamp = app.clock.now().minus(Period::minutes(minutes_ago));
                let report = json!({"ip": ip, "categories": categories, "timestamp": timestamp, "comment": echo.then_some("reputation_threat")});
                members[by].from(from).post("/report", report).await.data();
                // Fills the cache, which the next change must not leave stale.
                members[by].get("/stats-public").await.data();
            }
            Step::Wait { minutes } => app.clock.advance(Period::minutes(minutes)),
            Step::SettleTotals => {
                let mut transaction = store.write().await.unwrap();
                transaction.settle_totals().await.unwrap();
                transaction.commit().await.unwrap();
            }
            Step::RemoveFirstAccount => {
                app.admin().remove_account(members[0].email()).await.unwrap();
                members[0] = app.member(Role::Enterprise).await;
            }
        }
    }
    assert_eq!(app.differences(false).await, [""; 0]);
    app.settle().await;
    let mut reports = app.stored_reports().await;
    reports.retain(|report| !report.echo);
    reports
}

/// The reports under each key, most first.
fn grouped<K: Ord, I: IntoIterator<Item = K>>(
    reports: &[Report],
    keys: impl Fn(&Report) -> I,
) -> Vec<(K, Vec<&Report>)> {
    let mut groups = BTreeMap::<K, Vec<_>>::new();
    for report in reports {
        keys(report).into_iter().for_each(|key| groups.entry(key).or_default().push(report));
    }
    let mut groups = Vec::from_iter(groups);
    groups.sort_by_key(|(_, group)| Reverse(group.len()));
    groups
}

/// How many reports are `wanted`, and how many of those were the first to arrive on their address.
fn count(reports: &[Report], wanted: impl Fn(&Report) -> bool) -> (usize, usize) {
    let is_first = |report: &&Report| {
        !reports.iter().any(|other| other.address == report.address && other.id < report.id)
    };
    let wanted = || reports.iter().filter(|report| wanted(report));
    (wanted().count(), wanted().filter(is_first).count())
}

fn within_hours(report: &Report, hours: i64, now: Timestamp) -> bool {
    now.unix() / 3_600 - report.reported_at.unix() / 3_600 < hours
}

fn mean_score(reports: &[&Report]) -> f64 {
    reports.iter().map(|report| f64::from(report.score)).sum::<f64>() / reports.len() as f64
}

async fn compare_overview(reader: &Client, reports: &[Report], now: Timestamp) {
    let addresses = BTreeSet::from_iter(reports.iter().map(|report| report.address)).len();
    let activity = |hours| {
        let (reports, firsts) = count(reports, |report| within_hours(report, hours, now));
        json!({"newReports": reports, "newIPs": firsts})
    };
    let categories = grouped(reports, |report| report.categories.ids());
    let countries = grouped(reports, |report| report.country);
    let expected = json!({
        "totalIPs": addresses,
        "totalReports": reports.len(),
        "last24h": activity(24),
        "last7d": activity(168),
        "categoryBreakdown": Value::from_iter(categories.iter().map(|(id, group)| json!({"id": id, "name": Category::by_id(*id).unwrap().name, "count": group.len()}))),
        "topCountries": Value::from_iter(countries.iter().map(|(code, group)| json!({"code": code, "count": group.len()}))),
    });
    assert_eq!(reader.get("/stats-public").await.data(), expected);

    let today = count(reports, |report| report.reported_at >= now.day()).0;
    let expected = json!({"total_ips": addresses, "total_reports": reports.len(), "reports_today": today, "active_api_keys": 4});
    assert_eq!(reader.get("/statistics").await.data(), expected);
}

async fn compare_map(reader: &Client, reports: &[Report], now: Timestamp) {
    let countries = grouped(reports, |report| report.country);
    let routes = grouped(reports, |report| {
        report
            .country
            .zip(report.reporter_country)
            .filter(|(source, target)| source != target && within_hours(report, 24, now))
    });
    let attacks = (1..).zip(routes).map(|(id, ((source, target), group))| {
        json!({"id": id, "source_country": source, "target_country": target, "confidence_score": mean_score(&group).round() as u8, "attack_count": group.len()})
    });
    let by_country = countries.iter().map(|(code, group)| {
        (
            code.to_string(),
            json!({"count": group.len(), "avgThreat": (mean_score(group) * 10.0).round() / 10.0}),
        )
    });

    let map = reader.get("/attack-map-data").await.data();
    let expected = json!({
        "country_data": Value::from_iter(by_country),
        "country_info": map["country_info"],
        "total_reports": reports.len(),
        "max_reports": countries[0].1.len(),
        "recent_attacks": Value::from_iter(attacks),
        "today_logs": count(reports, |report| report.reported_at >= now.day()).0,
    });
    assert_eq!(map, expected);
}

async fn compare_trends(reader: &Client, reports: &[Report], now: Timestamp) {
    let filters = (0..8).map(|bits| {
        (
            (bits & 1 > 0).then_some("203.0.113.1"),
            (bits & 2 > 0).then_some(22),
            (bits & 4 > 0).then_some("NL"),
        )
    });
    for (ip, category, country) in filters.chain([(Some("203.0.113.1"), None, Some("US"))]) {
        for (interval, step, days, points) in [("day", 86_400, 9, 9), ("hour", 3_600, 2, 48)] {
            let series = (0..points).rev().map(|back| {
                let number = now.unix() / step - back;
                let (reports, firsts) = count(reports, |report| {
                    report.reported_at.unix() / step == number
                        && ip.is_none_or(|ip| report.address.to_string() == ip)
                        && category.is_none_or(|id| report.categories.ids().any(|held| held == id))
                        && country.is_none_or(|code| report.country == code.parse().ok())
                });
                json!({"start": Timestamp::from_unix(number * step), "reports": reports, "newIPs": firsts})
            });
            let category = category.map(|id| id.to_string()).unwrap_or_default();
            let path = format!(
                "/trends?interval={interval}&days={days}&ip={}&category={category}&country={}",
                ip.unwrap_or(""),
                country.unwrap_or("")
            );
            assert_eq!(
                reader.get(&path).await.data(),
                json!({"interval": interval, "series": Value::from_iter(series)}),
                "{path}"
            );
        }
    }
}

async fn compare_lists(reader: &Client, reports: &[Report]) {
    let mut listed = Vec::new();
    for (address, group) in grouped(reports, |report| [report.address]) {
        listed.push((reader.score(&address.to_string()).await, group));
    }
    listed.retain(|(score, _)| *score >= 25);
    let band =
        |least, most| listed.iter().filter(|(score, _)| (least..=most).contains(score)).count();
    let themes = THEMES.iter().map(|theme| {
        let in_theme = listed.iter().filter(|(_, group)| {
            group.iter().any(|report| report.categories.intersects(theme.categories))
        });
        json!({"id": theme.id, "name": theme.name, "count": in_theme.count()})
    });
    let expected = json!({
        "total": listed.len(),
        "community": listed.len(),
        "byConfidence": {"90-100": band(90, 100), "75-89": band(75, 89), "50-74": band(50, 74), "25-49": band(25, 49)},
        "byCategory": Value::from_iter(themes),
    });
    assert_eq!(reader.get("/blacklist-stats").await.data(), expected);
}
