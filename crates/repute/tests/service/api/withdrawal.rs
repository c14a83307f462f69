//! Taking reports back, by API and on the dashboard.

use proptest::prelude::*;
use proptest::sample::select;
use repute_core::account::Role;
use repute_core::report::{Novelty, Report};
use repute_core::testing::seeded;
use repute_core::{CategorySet, Period, ReportId};
use serde_json::{Value, json};

use super::ATTACKER;
use crate::harness::{App, Client};

const ADDRESSES: &[&str] = &["203.0.113.1", "198.51.100.1", "2001:db8::1"];

async fn withdraw(client: &Client, what: Value) -> Value {
    client.post("/withdraw", what).await.data()
}

#[tokio::test]
async fn only_ones_own_reports_go_and_the_next_check_shows_it() {
    let app = App::start().await;
    let (mine, other) = (app.member(Role::Free).await, app.member(Role::Free).await);
    let theirs = other.report(ATTACKER).await.data();
    let id = mine.report(ATTACKER).await.data()["reportId"].take();

    assert_eq!(withdraw(&mine, json!({"reportId": theirs["reportId"]})).await["withdrawn"], 0);
    let done = withdraw(&mine, json!({"reportId": id})).await;
    assert_eq!(done, json!({"withdrawn": 1, "pending": false}));
    assert_eq!(mine.score(ATTACKER).await, theirs["abuseConfidencePercentage"]);
    assert_eq!(withdraw(&mine, json!({"ip": ATTACKER})).await["withdrawn"], 0);
    assert_ne!(mine.report(ATTACKER).await.data()["reportId"], id);
    assert_eq!(mine.usage().await, [1, 2]);
}

#[tokio::test]
async fn an_unclear_withdrawal_takes_nothing() {
    let app = App::start().await;
    let member = app.member(Role::Free).await;
    member.report(ATTACKER).await.data();
    for (body, words) in [
        (json!({}), "exactly one"),
        (json!({"ip": ATTACKER, "since": "2026-06-01"}), "exactly one"),
        (json!({"ip": "203.0.113.0/24"}), "'ip'"),
        (json!({"since": "lately"}), "'since'"),
        (json!({"reportId": "one"}), "'reportId'"),
    ] {
        member.post("/withdraw", body).await.assert_refused(400, words);
    }
    assert_eq!(app.stored_reports().await.len(), 1);
}

#[tokio::test]
async fn a_large_withdrawal_goes_on_after_a_restart_and_spares_other_reports() {
    let app = App::start().await;
    let stolen = app.member(Role::Enterprise).await;
    let honest = app.another_key(&stolen).await;
    stolen.report("192.0.2.1").await.data();
    app.clock.advance(Period::seconds(1));
    let report =
        |n| json!({"ip": format!("2001:db8::{n}"), "categories": 22, "timestamp": "2026-05-20"});
    let reports = Value::from_iter((1..=700).map(report));
    stolen.post("/bulk-report", json!({"reports": reports})).await.data();
    honest.report("192.0.2.2").await.data();

    let done = withdraw(&stolen, json!({"since": app.clock.now()})).await;
    assert_eq!(done, json!({"withdrawn": 700, "pending": true}));
    stolen.report("192.0.2.3").await.data();
    let app = app.restart(|_| ()).await;
    app.settle().await;
    let left = Vec::from_iter(app.stored_reports().await.iter().map(|it| it.address.to_string()));
    assert_eq!(left, ["192.0.2.1", "192.0.2.2", "192.0.2.3"]);
    assert_eq!(honest.at(app.server.address).score("2001:db8::1").await, 0);
}

#[tokio::test]
async fn the_dashboard_withdraws_in_all_three_ways_and_the_trail_says_so() {
    let app = App::start().await;
    let mut owner = app.signed_in("owner@example.org", Role::Business).await;
    let server = app.anonymous().with_key(&owner.make_key("web-1").await);
    for address in ADDRESSES {
        server.report(address).await.data();
    }
    let key = app.stored_reports().await[0].key.to_string();
    owner.post("/dashboard/keys/revoke", &[("key", &key)]).await;

    let unclear = owner.post("/dashboard/keys/withdraw", &[("key", &key), ("since", "soon")]).await;
    unclear.assert_says(400, "soon");
    for (left, page, action, fields) in [
        (2, "/dashboard/reports", "withdraw", &[("report", "1")][..]),
        (1, "/dashboard/reports", "withdraw-address", &[("ip", ADDRESSES[1])]),
        (0, "/dashboard/keys", "withdraw", &[("key", &key), ("since", "2026-06-01T12:00")]),
    ] {
        let path = format!("{page}/{action}");
        assert!(owner.read(page).await.contains(&format!(r#"action="{path}""#)), "{path}");
        owner.post(&path, fields).await.assert_leads_to(page);
        assert_eq!(app.stored_reports().await.len(), left);
    }
    let trail = owner.read("/dashboard/audit").await;
    for detail in ["report 1;", "all on 198.51.100.1;", "since 2026-06-01T12:00:00Z; reports: 1"] {
        assert!(trail.contains(detail), "{detail}");
    }
}

#[tokio::test]
async fn keys_that_share_a_burst_are_withdrawn_apart() {
    let app = App::start().await;
    let stolen = app.member(Role::Free).await;
    let (honest, since) = (app.another_key(&stolen).await, json!({"since": app.clock.now()}));
    let (lie, truth) = (json!({"categories": 4, "comment": "lie"}), json!({"comment": "truth"}));
    stolen.report_with(ADDRESSES[0], lie.clone()).await.data();
    for address in &ADDRESSES[..2] {
        honest.report_with(address, truth.clone()).await.data();
    }
    stolen.report_with(ADDRESSES[1], lie).await.data();
    assert_eq!(app.stored_reports().await.len(), 2);

    assert_eq!(withdraw(&stolen, since.clone()).await["withdrawn"], 2);
    let left = app.stored_reports().await;
    let left = Vec::from_iter(left.iter().map(|it| (it.comment.as_str(), it.categories)));
    assert_eq!(left, [("truth", CategorySet::of(&[22])); 2]);
    assert_eq!(withdraw(&honest, since).await["withdrawn"], 2);
    assert_eq!(app.stored_reports().await, []);
}

#[tokio::test]
async fn more_repeats_than_one_step_holds_are_all_withdrawn() {
    let app = App::start().await;
    let stolen = app.member(Role::Enterprise).await;
    let honest = app.another_key(&stolen).await;
    let reports = json!({"reports": vec![json!({"ip": ATTACKER, "categories": 4}); 450]});
    stolen.post("/bulk-report", reports).await.data();
    honest.report(ATTACKER).await.data();

    let done = withdraw(&stolen, json!({"since": app.clock.now()})).await;
    assert_eq!(done, json!({"withdrawn": 450, "pending": true}));
    app.settle().await;
    let left = Vec::from_iter(app.stored_reports().await.iter().map(|it| it.categories));
    assert_eq!(left, [CategorySet::of(&[22])]);
}

/// Who reports (the first two are keys of one account), on what, as what, and how many minutes late.
type Sent = (usize, &'static str, u8, u32);

/// Sends the reports that are `wanted`, a `pause` apart. Returns the keys and the reports' ids.
async fn play(
    app: &App,
    all: &[Sent],
    wanted: &[bool],
    pause: Period,
) -> (Vec<Client>, Vec<Value>) {
    let first = app.member(Role::Enterprise).await;
    let mut keys = vec![app.another_key(&first).await, first];
    keys.extend([app.member(Role::Enterprise).await, app.member(Role::Honeypot).await]);
    let mut ids = Vec::new();
    for (&(by, ip, category, late), wanted) in all.iter().zip(wanted) {
        if *wanted {
            let timestamp = app.clock.now().minus(Period::minutes(late));
            let fields = json!({"categories": category, "timestamp": timestamp});
            ids.push(
                keys[by].from("192.0.2.9").report_with(ip, fields).await.data()["reportId"].take(),
            );
        }
        app.clock.advance(pause);
    }
    (keys, ids)
}

async fn all_that_shows(app: &App, reader: &Client) -> Vec<Value> {
    app.settle().await;
    let mut shown = vec![reader.get("/blacklist?format=csv&confidence=0").await.text.into()];
    let checks =
        ADDRESSES.iter().flat_map(|ip| [format!("/check?ip={ip}"), format!("/trends?ip={ip}")]);
    let figures =
        ["/group-list", "/stats-public", "/attack-map-data", "/trends", "/blacklist-stats"];
    for path in checks.chain(figures.map(String::from)) {
        shown.push(reader.get(&path).await.data());
    }
    shown
}

proptest! {
    #![proptest_config(ProptestConfig { max_shrink_iters: 10, ..seeded(6) })]

    #[test]
    fn afterwards_all_is_as_on_a_twin_that_never_got_the_reports(
        sent in prop::collection::vec((0..4usize, select(ADDRESSES), select(&[4u8, 14, 22][..]), select(&[0u32, 0, 1_800, 12_000][..])), 20..40),
        since in 0..20usize,
    ) {
        let kept = Vec::from_iter(sent.iter().enumerate().map(|(number, &(by, ip, ..))| {
            !(number == 0 || by == 0 && number >= since || by == 2 && ip == ADDRESSES[0])
        }));
        tokio::runtime::Runtime::new().unwrap().block_on(async {
            let (app, twin) = (App::start().await, App::start().await);
            let since = app.clock.now().plus(Period::minutes(10 * since as u32));
            let (keys, ids) = play(&app, &sent, &vec![true; sent.len()], Period::minutes(10)).await;
            let (twin_keys, _) = play(&twin, &sent, &kept, Period::minutes(10)).await;

            withdraw(&keys[sent[0].0], json!({"reportId": ids[0]})).await;
            withdraw(&keys[0], json!({"since": since})).await;
            withdraw(&keys[2], json!({"ip": ADDRESSES[0]})).await;
            assert_eq!(all_that_shows(&app, &keys[0]).await, all_that_shows(&twin, &twin_keys[0]).await);
        });
    }

    #[test]
    fn so_it_is_when_keys_share_bursts(
        sent in prop::collection::vec((select(&[0usize, 0, 1, 1, 3][..]), select(&ADDRESSES[..2]), select(&[4u8, 14, 22][..]), select(&[0u32, 0, 0, 3, 7][..])), 30..50),
        since in (0..15u32, 15..30u32),
    ) {
        let withdrawals = [(0, since.0), (3, since.1)];
        let kept = Vec::from_iter((0..).zip(&sent).map(|(number, &(by, ..))| {
            !withdrawals.iter().any(|&(key, since)| by == key && number >= since)
        }));
        tokio::runtime::Runtime::new().unwrap().block_on(async {
            let (app, twin) = (App::start().await, App::start().await);
            let (start, pause) = (app.clock.now(), Period::minutes(1));
            let (keys, _) = play(&app, &sent, &vec![true; sent.len()], pause).await;
            let (twin_keys, _) = play(&twin, &sent, &kept, pause).await;

            for (key, since) in withdrawals {
                withdraw(&keys[key], json!({"since": start.plus(Period::minutes(since))})).await;
            }
            assert_eq!(all_that_shows(&app, &keys[0]).await, all_that_shows(&twin, &twin_keys[0]).await);
            let but_for_ids = async |app: &App| {
                Vec::from_iter(app.stored_reports().await.into_iter().map(|it| Report { id: ReportId(0), novelty: Novelty::Known, ..it }))
            };
            assert_eq!(but_for_ids(&app).await, but_for_ids(&twin).await);
        });
    }
}
