//! The score as callers see it: how it rises, what caps it, and how it fades.

use repute_core::Period;
use repute_core::account::{Role, Terms};
use repute_core::score::HalfLife;
use serde_json::json;

use super::{ATTACKER, assert_fields};
use crate::harness::App;

#[tokio::test]
async fn five_established_accounts_get_an_address_blocked_and_four_do_not() {
    let app = App::start().await;
    let firewall = app.member(Role::Contributor).await;
    app.accuse(ATTACKER, 4).await;
    assert!(firewall.score(ATTACKER).await < 75);
    assert!(firewall.listed("").await.is_empty());

    let fifth = app.member(Role::Free).await.report(ATTACKER).await.data();
    assert_eq!(fifth["abuseConfidencePercentage"], 77);
    assert_eq!(firewall.score(ATTACKER).await, 77);
    assert_eq!(firewall.listed("").await, [ATTACKER]);
}

#[tokio::test]
async fn one_witness_cannot_pass_49_however_often_it_reports() {
    let app = App::start().await;
    let member = app.member(Role::Enterprise).await;
    for _ in 0..8 {
        app.clock.advance(Period::minutes(5));
        member.report_with(ATTACKER, json!({"categories": [25]})).await.data();
    }
    let check = member.check(ATTACKER).await;
    assert_fields(&check, json!({"abuseConfidencePercentage": 49, "totalReports": 8}));
    let capped = json!({"maxConfidence": 49, "constraintReasons": ["single_witness"], "severityWeight": 1.15});
    assert_fields(&check["confidenceBreakdown"], capped);
}

#[tokio::test]
async fn accounts_that_registered_themselves_cannot_get_an_address_blocked() {
    let app = App::start().await;
    let mut scores = Vec::new();
    for _ in 0..20 {
        let member = app.member_on(Terms { self_registered: true, ..Terms::new(Role::Free) }).await;
        scores.push(member.report(ATTACKER).await.data()["abuseConfidencePercentage"].as_u64());
    }
    assert_eq!([scores[0], scores[19]], [Some(13), Some(46)]);
}

#[tokio::test]
async fn a_score_fades_out_of_checks_and_lists_with_only_the_clock_moving() {
    let app = App::start().await;
    let firewall = app.member(Role::Contributor).await;
    app.accuse(ATTACKER, 10).await;
    assert_eq!(firewall.score(ATTACKER).await, 96);
    assert_eq!(firewall.listed("confidence=90").await, [ATTACKER]);

    app.clock.advance(Period::days(14));
    let check = firewall.check(ATTACKER).await;
    assert_eq!(check["confidenceBreakdown"]["recencyWeight"], 0.5);
    let halved = json!({"reportCount": 10, "effectiveReportCount": 5, "timeDampeningFactor": 0.5});
    assert_fields(&check["debugInfo"], halved);

    app.clock.advance(Period::days(16));
    assert_eq!(firewall.score(ATTACKER).await, 45);
    assert!(firewall.listed("").await.is_empty());
    assert_eq!(firewall.listed("confidence=45").await, [ATTACKER]);

    app.clock.advance(Period::days(60));
    assert_eq!(firewall.score(ATTACKER).await, 3);
}

#[tokio::test]
async fn after_a_change_of_half_life_old_reports_score_as_if_it_had_always_held() {
    let with_history = async |flags| {
        let app = App::start_with(flags).await;
        let members = [app.member(Role::Contributor).await, app.member(Role::Honeypot).await];
        for (member, day) in members.iter().cycle().zip(["10", "15", "20", "25", "28"]) {
            member
                .report_with(ATTACKER, json!({"timestamp": format!("2026-05-{day}")}))
                .await
                .data();
        }
        (app, members[0].clone())
    };
    let (_reference, member) = with_history(&[("score.half_life", "5d")][..]).await;
    let expected = member.check(ATTACKER).await;

    let (app, member) = with_history(&[]).await;
    assert_ne!(member.check(ATTACKER).await, expected);
    let app = app.restart(|settings| settings.score.half_life = HalfLife(Period::days(5))).await;
    app.settle().await;

    let member = member.at(app.server.address);
    assert_eq!(member.check(ATTACKER).await, expected);
    let entry = &member.get("/blacklist?confidence=1").await.data()[0];
    assert_eq!(entry["abuseConfidencePercentage"], expected["abuseConfidencePercentage"]);
}
