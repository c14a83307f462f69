//! Reports of one witness about one address within five minutes of the first are one report.

use repute_core::account::Role;
use repute_core::{CategorySet, Period};
use serde_json::{Value, json};
use tokio::task::JoinSet;

use super::{ATTACKER, assert_fields};
use crate::harness::{App, Client};

async fn id_of_report(member: &Client, fields: Value) -> i64 {
    member.report_with(ATTACKER, fields).await.data()["reportId"].as_i64().unwrap()
}

#[tokio::test]
async fn a_repeat_gets_the_same_id_adds_its_categories_and_is_charged() {
    let app = App::start().await;
    let member = app.member(Role::Free).await;
    let first = id_of_report(&member, json!({"categories": [14]})).await;
    let mild = member.score(ATTACKER).await;

    app.clock.advance(Period::minutes(1));
    let repeat = member.report_with(ATTACKER, json!({"categories": [25]})).await;
    assert_eq!(repeat.data()["reportId"], first);
    assert_eq!(repeat.rate(), ["50", "48"]);
    assert!(repeat.text.contains("merged") && repeat.text.contains("charged"), "{}", repeat.text);

    assert!(member.score(ATTACKER).await > mild);
    assert_fields(
        &member.check(ATTACKER).await,
        json!({"totalReports": 1, "categories": [14, 25]}),
    );
    let stored = Vec::from_iter(app.stored_reports().await.into_iter().map(|it| it.categories));
    assert_eq!(stored, [CategorySet::of(&[14, 25])]);
}

#[tokio::test]
async fn a_burst_ends_five_minutes_after_its_first_report_also_over_a_restart() {
    let app = App::start().await;
    let member = app.member(Role::Free).await;
    let first = id_of_report(&member, json!({})).await;

    let app = app.restart(|_| {}).await;
    let member = member.at(app.server.address);
    app.clock.advance(Period::seconds(299));
    assert_eq!(id_of_report(&member, json!({})).await, first);
    app.clock.advance(Period::seconds(1));
    assert_ne!(id_of_report(&member, json!({})).await, first);
    assert_fields(&member.check(ATTACKER).await, json!({"totalReports": 2, "numDistinctUsers": 1}));
}

#[tokio::test]
async fn the_keys_of_one_account_are_one_witness() {
    let app = App::start().await;
    let first = app.member(Role::Enterprise).await;
    let second = app.another_key(&first).await;
    assert_eq!(id_of_report(&first, json!({})).await, id_of_report(&second, json!({})).await);

    let expected =
        json!({"abuseConfidencePercentage": 26, "totalReports": 1, "numDistinctUsers": 1});
    assert_fields(&first.check(ATTACKER).await, expected);
}

#[tokio::test]
async fn the_keys_of_a_sensor_confirm_one_another() {
    let app = App::start().await;
    let first = app.member(Role::Honeypot).await;
    let second = app.another_key(&first).await;
    let id = id_of_report(&first, json!({})).await;
    assert_eq!(id_of_report(&first, json!({})).await, id);
    assert_eq!(first.score(ATTACKER).await, 58);
    assert_ne!(id_of_report(&second, json!({})).await, id);

    let check = first.check(ATTACKER).await;
    assert_fields(&check, json!({"abuseConfidencePercentage": 87, "numDistinctUsers": 2}));
    assert_eq!(check["debugInfo"]["honeypotReportsCount"], 2);
}

#[tokio::test(flavor = "multi_thread")]
async fn repeats_that_arrive_together_are_one_report_with_all_their_categories() {
    let app = App::start().await;
    let member = app.member(Role::Free).await;
    let callers = JoinSet::from_iter((1..=20).map(|category| {
        let member = member.clone();
        async move { id_of_report(&member, json!({"categories": category})).await }
    }));
    assert_eq!(callers.join_all().await, [1; 20]);

    let all = Vec::from_iter(1..=20);
    assert_fields(&member.check(ATTACKER).await, json!({"totalReports": 1, "categories": all}));
    assert_eq!(app.stored_reports().await[0].categories, CategorySet::of(&all));
}

#[tokio::test]
async fn replayed_reports_with_their_event_times_add_nothing() {
    let app = App::start().await;
    let member = app.member(Role::Free).await;
    let send_all = async || {
        let mut ids = Vec::new();
        for at in ["2026-05-30T08:00:00Z", "2026-05-31T08:00:00Z", "2026-06-01T08:00:00Z"] {
            ids.push(id_of_report(&member, json!({"timestamp": at})).await);
        }
        ids
    };
    assert_eq!(send_all().await, [1, 2, 3]);

    app.clock.advance(Period::HOUR);
    let before = member.check(ATTACKER).await;
    assert_eq!(send_all().await, [1, 2, 3]);
    assert_eq!(member.check(ATTACKER).await, before);
}

#[tokio::test]
async fn a_backdated_report_joins_the_burst_of_its_own_time() {
    let app = App::start().await;
    let member = app.member(Role::Free).await;
    let old = id_of_report(&member, json!({"timestamp": "2026-05-20T08:00:00Z"})).await;
    id_of_report(&member, json!({})).await;

    for (at, category) in [("2026-05-20T08:04:00Z", 4), ("2026-05-20T07:58:00Z", 5)] {
        assert_eq!(
            id_of_report(&member, json!({"timestamp": at, "categories": category})).await,
            old
        );
    }
    let expected = json!({"totalReports": 2, "categories": [4, 5, 22], "lastReportedAt": "2026-06-01T12:00:00Z"});
    assert_fields(&member.check(ATTACKER).await, expected);
}

#[tokio::test]
async fn the_order_in_which_bursts_arrive_changes_nothing() {
    let app = App::start().await;
    let member = app.member(Role::Honeypot).await;
    let bursts = [("2026-04-10", 25), ("2026-05-01", 13), ("2026-05-20", 4), ("2026-05-31", 22)];

    let mut checks = Vec::new();
    for (host, order) in [[0, 1, 2, 3], [3, 2, 1, 0], [1, 3, 0, 2]].into_iter().enumerate() {
        let address = format!("203.0.113.{host}");
        for (day, category) in order.map(|position| bursts[position]) {
            let fields = json!({"timestamp": day, "categories": category});
            member.report_with(&address, fields).await.data();
        }
        let mut check = member.check(&address).await;
        check["ip"].take();
        checks.push(check);
    }
    assert_eq!(checks[0]["totalReports"], 4);
    assert_eq!([&checks[1], &checks[2]], [&checks[0]; 2]);
}

#[tokio::test]
async fn a_repeat_finds_its_burst_just_after_a_change_of_standing() {
    use repute_core::account::{Standing, Terms};
    let app = App::start().await;
    let member = app
        .member_on(Terms { granted_standing: Some(Standing::New), ..Terms::new(Role::Free) })
        .await;
    let first = member.report(ATTACKER).await.data();

    let promotion =
        repute_engine::TermsChange { standing: Some(Standing::Established), ..Default::default() };
    app.admin().change_account(member.email(), promotion).await.unwrap();
    let repeat = member.report(ATTACKER).await.data();
    assert_eq!(
        (&repeat["reportId"], repeat["abuseConfidencePercentage"].as_u64()),
        (&first["reportId"], Some(26))
    );
}
