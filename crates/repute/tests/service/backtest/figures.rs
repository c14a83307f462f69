//! The figures, as the command and the page give them.

use repute_core::Period;
use repute_core::account::Role;
use serde_json::{Value, json};

use super::independent::{self, Sighting};
use super::{History, backtest};
use crate::harness::App;
use crate::harness::program::{Outcome, Program, wait_for};

async fn run(app: &App, arguments: &str) -> Outcome {
    let program = Program::new().await;
    let mut command = program.command(&format!("backtest {arguments}"));
    Outcome::of(command.env("REPUTE_DATABASE", app.database.argument()))
}

#[tokio::test]
async fn they_equal_an_independent_calculation() {
    let mut history = History::begin().await;
    history.live(33).await;
    let as_of = history.app.clock.now();
    history.live(9).await;
    let printed = run(&history.app, &format!("--as-of {as_of} --json")).await.success();
    let printed: Value = serde_json::from_str(&printed).unwrap();

    let now = as_of.unix();
    let cases = independent::cases(&history.sightings, now);
    let compare = |place: usize, starts, rank: &dyn Fn(&[Sighting]) -> i64| {
        let ranked = Vec::from_iter(cases.iter().map(|(evidence, seen)| (rank(evidence), *seen)));
        let ours = &printed["predictors"][place];
        let error = ours["auc"].as_f64().unwrap() - independent::auc(&ranked);
        assert!(error.abs() < 1e-12, "{ours} is off by {error}");
        let bands = ours["bands"].as_array().unwrap().iter();
        let bands = Vec::from_iter(bands.map(|it| [&it["addresses"], &it["seenAgain"]]));
        assert_eq!(json!(bands), json!(independent::bands(&ranked, starts)), "{ours}");
    };
    for (place, days) in [3, 7, 14, 30, 60].into_iter().enumerate() {
        compare(place, [25, 50, 75, 90], &|evidence| independent::score(evidence, now, days));
    }
    compare(5, [2, 5, 10, 30], &|evidence| evidence.len() as i64);
    let starts = [30, 7, 3, 1].map(|days| 1 - 24 * days);
    compare(6, starts, &|evidence| -((now - evidence.last().unwrap().at) / 3600));

    assert_eq!(printed["addresses"], cases.len());
    assert_eq!(printed["seenAgain"], cases.iter().filter(|(_, seen)| *seen).count());
    let bands = printed["predictors"][2]["bands"].as_array().unwrap();
    assert!(bands.iter().all(|band| band["addresses"] != 0), "the history is dull: {bands:?}");
}

/// Of the four pairs, the address at 77 wins two, and the one at 26 ties one and loses one.
#[tokio::test]
async fn a_history_that_fits_on_a_napkin_is_printed_and_plotted() {
    let app = App::start_with(&[("accounts.session", "30d")]).await;
    let mut operator = app.administrator().await;
    assert!(operator.read("/admin/backtest").await.contains("Too little history"));
    run(&app, "").await.assert_refused("too little history");

    for (address, accounts) in
        [("192.0.2.1", 5), ("192.0.2.2", 1), ("192.0.2.3", 1), ("192.0.2.4", 2)]
    {
        app.accuse(address, accounts).await;
    }
    app.import("feed", &[("192.0.2.3", 90), ("198.51.100.0/24", 90)]).await;
    app.clock.advance(Period::hours(50));
    for address in ["192.0.2.1", "192.0.2.2", "198.51.100.7"] {
        app.accuse(address, 1).await;
    }
    insta::assert_snapshot!(run(&app, "--as-of 2026-06-01T12:00Z --half-lives 2d").await.success());
    run(&app, "--as-of 2026-05-31").await.assert_refused("The first came at 2026-06-01T12:00:00Z");
    run(&app, "--as-of 2099-01-01").await.assert_refused("is not over");
    run(&app, "--as-of 01/02/2026").await.assert_refused("ambiguous");

    app.clock.advance(Period::days(6));
    app.server.engine.backtest_if_due().await.unwrap();
    let stored = wait_for("the job", async || app.admin().daily_backtest().await.unwrap()).await;
    assert_eq!(stored.as_of.to_string(), "2026-06-02T00:00:00Z");
    let page = operator.read("/admin/backtest").await;
    for part in ["AUC 0.625", "<title>75–89: 100.0%</title>", "2 d 2 h", "largely chance"] {
        assert!(page.contains(part), "no {part} in {page}");
    }
}

#[tokio::test]
async fn a_network_raises_its_hosts_as_it_did_in_checks() {
    let app = App::start().await;
    let hosts = ["2001:db8::1", "2001:db8::2", "2001:db8::3", "2001:db8::4", "2001:db8:1::1"];
    for host in hosts {
        app.accuse(host, 2).await;
    }
    app.protect(hosts[0]).await;
    let member = app.member(Role::Free).await;
    assert!(matches!((member.score(hosts[1]).await, member.score(hosts[4]).await), (90.., 25..50)));

    let figures = backtest(&app, app.clock.now()).await;
    let bands = Vec::from_iter(figures.predictors[2].bands.iter().map(|band| band.addresses));
    assert_eq!((bands, figures.predictors[2].auc), (vec![0, 1, 0, 0, 3], None));
}

#[tokio::test]
async fn no_report_is_lost_or_repeated_between_pages() {
    let app = App::start().await;
    let row = |number: u32| json!({"ip": format!("2001:db8:{number:x}::1"), "categories": [22]});
    let reports = json!({"reports": Vec::from_iter((0..700).map(row))});
    for _ in 0..3 {
        app.member(Role::Enterprise).await.post("/bulk-report", reports.clone()).await.data();
    }
    let (mut read, as_of) = (0, app.clock.now());
    app.clock.advance(Period::days(7));
    let figures = app.admin().backtest(None, &[], |reports| read += reports).await.unwrap();
    assert_eq!((figures.as_of, read), (as_of, 2_100));
    assert_eq!((figures.addresses, figures.predictors[0].bands[2].addresses), (700, 700));
}
