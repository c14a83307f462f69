//! Sources as they stood at the cut-off.

use repute_core::{Period, Timestamp};

use super::backtest;
use crate::harness::App;

async fn import(app: &App, hosts: &[&str], then_days: u32) {
    let entries = Vec::from_iter(hosts.iter().map(|host| format!("192.0.2.{host}")));
    app.import("feed", &Vec::from_iter(entries.iter().map(|it| (it.as_str(), 50)))).await;
    app.clock.advance(Period::days(then_days));
}

/// Entries, hits, newcomers that it listed, and the median lead in days.
async fn record(app: &App, as_of: Timestamp) -> Option<(u64, u64, u64, Option<u32>)> {
    let it = backtest(app, as_of).await.sources.pop()?;
    Some((it.entries, it.hits, it.ahead, it.lead_hours.map(|hours| hours / 24)))
}

#[tokio::test]
async fn a_lead_runs_from_the_start_of_an_unbroken_listing() {
    let app = App::start().await;
    app.accuse("192.0.2.9", 1).await;
    import(&app, &["1", "2", "3"], 4).await;
    import(&app, &["1", "3", "9"], 2).await;
    import(&app, &["1", "3", "9"], 1).await;
    import(&app, &["1", "2", "4", "9", "128/25"], 1).await;
    let as_of = app.clock.now();
    app.clock.advance(Period::HOUR);
    import(&app, &["3", "5"], 2).await;
    assert_eq!(record(&app, as_of).await, Some((5, 0, 0, None)));

    for (host, expected) in [
        ("3", (5, 0, 0, None)),
        ("5", (5, 0, 0, None)),
        ("9", (5, 1, 0, None)),
        ("1", (5, 2, 1, Some(10))),
        ("2", (5, 3, 2, Some(3))),
        ("200", (5, 4, 3, Some(3))),
        ("201", (5, 4, 4, Some(3))),
    ] {
        app.accuse(&format!("192.0.2.{host}"), 1).await;
        assert_eq!(record(&app, as_of).await, Some(expected), "{host}");
    }

    app.clock.advance(Period::days(92));
    app.settle().await;
    assert_eq!(record(&app, as_of).await, None);
}

#[tokio::test]
async fn an_expired_source_lists_nothing() {
    let app = App::start().await;
    app.accuse("192.0.2.9", 1).await;
    import(&app, &["1"], 15).await;
    let expired = app.clock.now();
    app.clock.advance(Period::DAY);
    import(&app, &["1"], 1).await;
    let as_of = app.clock.now();
    app.clock.advance(Period::DAY);
    app.accuse("192.0.2.1", 1).await;
    assert_eq!(record(&app, expired).await, None);
    assert_eq!(record(&app, as_of).await, Some((1, 1, 1, Some(2))));
}

#[tokio::test]
async fn a_large_source_is_restored_across_its_chunks() {
    let app = App::start().await;
    app.accuse("192.0.2.9", 1).await;
    let as_of = app.clock.now();
    for numbers in [(5..24_005).step_by(2), (0..33_000).step_by(3)] {
        let hosts = Vec::from_iter(numbers.map(|number| format!("2001:db8::{number:x}")));
        app.import("feed", &Vec::from_iter(hosts.iter().map(|it| (it.as_str(), 50)))).await;
        app.clock.advance(Period::days(2));
    }
    assert_eq!(record(&app, as_of).await, Some((12_000, 0, 0, None)));
}
