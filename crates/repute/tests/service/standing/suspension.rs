//! A suspension takes an account's reports out of everything, and lifting it puts them back.

use repute_core::Period;
use repute_core::account::{Role, Standing};
use repute_engine::TermsChange;
use serde_json::{Value, json};

use super::reporter;
use crate::harness::{App, Client};

const SHARED: &str = "203.0.113.7";
const ITS_OWN: &str = "203.0.113.8";
const LATER: &str = "203.0.113.9";

async fn suspend(app: &App, member: &Client, suspended: bool) {
    app.admin().set_suspended(member.email(), suspended).await.unwrap();
    app.settle().await;
}

/// Everything in which the member's reports show.
async fn effects(member: &Client) -> Value {
    let data = async |path: &str| member.get(path).await.data();
    json!({
        "scores": [member.score(SHARED).await, member.score(ITS_OWN).await],
        "listed": member.listed("confidence=1").await,
        "group": member.get("/group-list").await.text.contains(ITS_OWN),
        "bans": data("/bans").await["bans"],
        "shown": data(&format!("/reports/{SHARED}")).await["reports"].as_array().unwrap().len(),
    })
}

#[tokio::test]
async fn a_suspension_reaches_scores_lists_and_bans_and_lifting_it_restores_them() {
    let app = App::start().await;
    let member = app.member(Role::Enterprise).await;
    app.accuse(SHARED, 4).await;
    member.report(SHARED).await.data();
    member.report(ITS_OWN).await.data();
    let (before, both) = (effects(&member).await, [SHARED, ITS_OWN]);
    let expected =
        json!({"scores": [77, 26], "listed": both, "group": true, "bans": both, "shown": 5});
    assert_eq!(before, expected);

    suspend(&app, &member, true).await;
    let expected =
        json!({"scores": [70, 0], "listed": [SHARED], "group": false, "bans": [], "shown": 4});
    assert_eq!(effects(&member).await, expected);
    suspend(&app, &member, false).await;
    assert_eq!(effects(&member).await, before);
}

#[tokio::test]
async fn reports_of_a_suspended_account_are_kept_and_count_once_it_is_lifted() {
    let app = App::start().await;
    let sensor = app.member(Role::Honeypot).await;
    sensor.report(SHARED).await.data();
    app.another_key(&sensor).await.report(SHARED).await.data();
    app.change(&sensor, TermsChange { standing: Some(Standing::Suspended), ..Default::default() })
        .await;
    let answer = sensor.report(LATER).await;
    assert!(answer.text.contains("has suspended this account"), "{}", answer.text);
    let figures = async || {
        app.clock.advance(Period::seconds(90));
        let total = sensor.get("/statistics").await.data()["total_reports"].as_u64().unwrap();
        [sensor.score(SHARED).await, sensor.score(LATER).await, total]
    };
    assert_eq!(figures().await, [0, 0, 0]);

    suspend(&app, &sensor, false).await;
    assert_eq!(reporter(&app, sensor.email()).await.account.terms.standing(), Standing::Sensor);
    assert_eq!(figures().await, [87, 58, 3]);
}
