use repute_core::Period;
use repute_core::account::Role;
use repute_engine::TermsChange;
use serde_json::json;

use crate::harness::App;

#[tokio::test]
async fn the_answers_have_their_specified_shapes() {
    let app = App::start().await;
    let member = app.member(Role::Professional).await.from("192.0.2.50");
    member.report("203.0.113.7").await.data();
    member
        .post(
            "/report",
            json!({"ip": "192.0.2.9", "categories": [18, 22], "timestamp": "2026-05-30T10:00:00Z"}),
        )
        .await
        .data();
    app.import("feed", &[("198.51.100.1", 95), ("198.51.100.128/25", 60), ("1.1.1.1", 100)]).await;

    for path in [
        "stats-public",
        "statistics",
        "attack-map-data",
        "blacklist-stats",
        "blacklist-categories",
        "trends?days=3",
    ] {
        let name = path.split('?').next().unwrap();
        insta::assert_json_snapshot!(name, member.get(&format!("/{path}")).await.json());
    }
}

#[tokio::test]
async fn an_empty_service_has_zeros_and_empty_objects() {
    let map = App::start().await.anonymous().get("/attack-map-data").await.data();
    let expected = json!({"country_data": {}, "country_info": {}, "total_reports": 0, "max_reports": 0, "recent_attacks": [], "today_logs": 0});
    assert_eq!(map, expected);
}

#[tokio::test]
async fn the_attack_map_is_cached_for_thirty_minutes() {
    let app = App::start().await;
    let member = app.member(Role::Free).await;
    let total = async || member.get("/attack-map-data").await.data()["total_reports"].take();
    assert_eq!(total().await, 0);
    member.report("203.0.113.7").await.data();

    app.clock.advance(Period::minutes(29));
    assert_eq!(total().await, 0);
    app.clock.advance(Period::minutes(1));
    assert_eq!(total().await, 1);
}

#[tokio::test]
async fn service_statistics_allow_sixty_calls_a_minute_for_each_subscriber() {
    let app = App::start().await;
    for host in 1..=60 {
        app.anonymous().from(&format!("2001:db8::{host}")).get("/statistics").await.data();
    }
    app.clock.advance(Period::seconds(45));
    let caller = app.anonymous().from("2001:db8::ffff");

    let refusal = caller.get("/statistics").await;
    refusal.assert_refused(429, "Rate limit exceeded.");
    assert_eq!(
        [refusal.header("retry-after"), refusal.header("x-ratelimit-remaining")],
        ["15", "100"]
    );
    app.anonymous().from("2001:db8:0:1::1").get("/statistics").await.data();
    app.clock.advance(Period::seconds(15));
    caller.get("/statistics").await.data();
}

#[tokio::test]
async fn only_keys_that_work_are_active() {
    let app = App::start().await;
    let (member, disabled) = (app.member(Role::Free).await, app.member(Role::Free).await);
    let revoked = app.another_key(&member).await;
    assert_eq!(member.get("/statistics").await.data()["active_api_keys"], 3);

    app.admin().revoke_key(revoked.key.as_ref().unwrap()).await.unwrap();
    app.admin()
        .change_account(
            disabled.email(),
            TermsChange { disabled: Some(true), ..TermsChange::default() },
        )
        .await
        .unwrap();
    app.settle().await;
    assert_eq!(member.get("/statistics").await.data()["active_api_keys"], 1);
}

#[tokio::test]
async fn a_trend_has_every_interval_and_refuses_bad_parameters() {
    let app = App::start().await;
    let member = app.member(Role::Professional).await;
    for (query, length, first) in [
        ("", 30, "2026-05-03T00:00:00Z"),
        ("days=365&interval=hour", 8_760, "2025-06-01T13:00:00Z"),
    ] {
        let series = member.get(&format!("/trends?{query}")).await.data()["series"].take();
        assert_eq!(
            (series.as_array().unwrap().len(), &series[0]),
            (length, &json!({"start": first, "reports": 0, "newIPs": 0}))
        );
    }
    for query in [
        "days=0",
        "days=366",
        "interval=week",
        "ip=x",
        "category=59",
        "category=18,22",
        "country=DEU",
    ] {
        let parameter = query.split('=').next().unwrap();
        member
            .get(&format!("/trends?{query}"))
            .await
            .assert_refused(400, &format!("'{parameter}'"));
    }
}
