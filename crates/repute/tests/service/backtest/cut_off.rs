//! Nothing that happens after the cut-off changes a score.

use repute_core::account::{Role, Standing};
use repute_core::testing::network;
use repute_core::{Period, Timestamp};
use repute_engine::TermsChange;
use serde_json::json;

use super::{History, backtest};

#[tokio::test]
async fn whatever_comes_later_leaves_the_figures_as_they_were() {
    let mut history = History::begin().await;
    history.live(15).await;
    let idle = history.app.member(Role::Free).await;
    idle.report("192.0.2.200").await.data();
    history.app.protect("192.0.2.1").await;
    history.app.import("feed", &[("192.0.2.0", 90), ("192.0.2.99", 90)]).await;
    let as_of = history.app.clock.now();
    history.live(3).await;
    let History { app, witnesses, sightings, .. } = &history;
    let before = backtest(app, as_of).await;
    // The next cut-off shows that each change does count from then on.
    let mut later = backtest(app, app.clock.now().plus(Period::HOUR)).await;
    let mut assert_unchanged = async |by: &str| {
        app.settle().await;
        assert_eq!(backtest(app, as_of).await, before, "changed by {by}");
        let now = backtest(app, later.as_of).await;
        assert_ne!(now, std::mem::replace(&mut later, now.clone()), "{by} did nothing");
    };

    for (_, witness) in witnesses {
        let backdated = json!({"timestamp": as_of.minus(Period::minutes(30))});
        witness.report_with("192.0.2.200", backdated.clone()).await.data();
        witness.report_with("192.0.2.201", backdated).await.data();
    }
    assert_unchanged("backdated reports").await;

    for sighting in sightings.iter().filter(|it| it.at <= as_of.unix()) {
        let at = Timestamp::from_unix(sighting.at);
        let repeat = json!({"timestamp": at, "categories": [25]});
        let address = format!("192.0.2.{}", sighting.host);
        witnesses[sighting.witness].1.report_with(&address, repeat).await.data();
    }
    assert_unchanged("categories that joined earlier bursts").await;

    for standing in [Standing::Sensor, Standing::Established] {
        app.clock.advance(Period::minutes(1));
        let change = TermsChange { standing: Some(standing), ..TermsChange::default() };
        app.change(&witnesses[0].1, change).await;
        assert_unchanged("a new standing").await;
    }
    app.change(&idle, TermsChange { suspended: Some(true), ..TermsChange::default() }).await;
    app.admin().remove_account(idle.email()).await.unwrap();
    assert_unchanged("a suspension").await;

    app.protect("192.0.2.0").await;
    assert_unchanged("protection").await;
    app.admin().unprotect(network("192.0.2.1")).await.unwrap();
    assert_unchanged("the end of protection").await;

    app.import("feed", &[("192.0.2.2", 90)]).await;
    app.import("another", &[("192.0.2.0/24", 90)]).await;
    assert_unchanged("imports").await;
}

#[tokio::test]
async fn echoes_and_suspended_accounts_see_nothing_again() {
    let History { app, witnesses, .. } = History::begin().await;
    let (liar, echo) = (&witnesses[2].1, &witnesses[3].1);
    app.accuse("192.0.2.1", 1).await;
    let as_of = app.clock.now();
    app.clock.advance(Period::DAY);
    echo.report_with("192.0.2.1", json!({"comment": "community confidence 80%"})).await.data();
    assert_eq!(backtest(&app, as_of).await.seen_again, 0);

    liar.report("192.0.2.1").await.data();
    assert_eq!(backtest(&app, as_of).await.seen_again, 1);
    app.change(liar, TermsChange { suspended: Some(true), ..TermsChange::default() }).await;
    assert_eq!(backtest(&app, as_of).await.seen_again, 0);
}
