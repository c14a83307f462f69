use futures_util::future::join_all;
use repute_core::Period;
use repute_core::account::Role;
use repute_core::relay::Channel;

use super::*;
use crate::harness::program::Program;

#[tokio::test]
async fn each_role_has_its_volumes_or_no_relay() {
    let (app, _smtp) = with_mail(&[]).await;
    for (role, status, volumes) in [
        (Role::Free, 403, [0, 0]),
        (Role::Contributor, 403, [0, 0]),
        (Role::Professional, 200, [500, 25]),
        (Role::Business, 200, [2_500, 75]),
        (Role::Enterprise, 200, [25_000, 750]),
        (Role::Honeypot, 403, [0, 0]),
    ] {
        let member = app.member(role).await;
        let told = member.get("/relay-quota").await.json();
        assert_eq!(
            json!([told["tier"], told["mail"]["limit"], told["sms"]["limit"]]),
            json!([role, volumes[0], volumes[1]])
        );
        assert_eq!(send(&member, "ann@example.net").await.status, status, "{role}");
    }
}

#[tokio::test]
async fn concurrent_sends_on_two_nodes_never_overspend() {
    let (app, smtp) = with_mail(&[("relay.professional.mail", "3")]).await;
    let member = app.member(Role::Professional).await;
    app.admin().credit_bundle(member.email(), Channel::Mail, 4).await.unwrap();
    app.admin().credit_bundle(member.email(), Channel::Sms, 50).await.unwrap();
    let other = app.another_node().await;
    let nodes = [member.clone(), member.at(other.server.address)];

    let sends = (0..24).map(|number| {
        let node = &nodes[number % 2];
        async move { send(node, &format!("user{number}@example.net")).await }
    });
    let (taken, refused): (Vec<_>, Vec<_>) =
        join_all(sends).await.into_iter().partition(|answer| answer.status == 200);
    assert_eq!(taken.len(), 7);
    refused.iter().for_each(|refusal| assert_code(refusal, 402, "relay_quota_exhausted"));

    let left = quota(&member, "mail").await;
    assert_eq!(
        json!([left["inclusive_used"], left["bundle_balance"], left["queued_total"]]),
        json!([3, 0, 7])
    );
    assert_eq!(smtp.taken(7).await.len(), 7);
}

#[tokio::test]
async fn a_refund_blocks_sending_until_a_new_bundle_even_in_a_new_month() {
    let (app, _smtp) = with_mail(&[("relay.professional.mail", "1")]).await;
    let member = app.member(Role::Professional).await;
    let (bundle, _) = app.admin().credit_bundle(member.email(), Channel::Mail, 5).await.unwrap();
    for balance in [5, 4, 3] {
        assert_eq!(
            send(&member, "ann@example.net").await.json()["remaining_quota"]["bundle_balance"],
            balance
        );
    }
    app.admin().refund_bundle(bundle.id).await.unwrap();
    app.clock.advance(Period::days(30));
    assert_code(&send(&member, "ann@example.net").await, 402, "negative_balance");
    assert_eq!(member.get("/relay-quota").await.json()["mail_bundle_balance"], -2);

    app.admin().credit_bundle(member.email(), Channel::Mail, 3).await.unwrap();
    let left = send(&member, "ann@example.net").await.json()["remaining_quota"].take();
    assert_eq!(
        json!([left["inclusive_used"], left["bundle_balance"], left["period_start"]]),
        json!([1, 1, "2026-07-01T00:00:00Z"])
    );
}

#[tokio::test]
async fn the_operator_credits_and_refunds_from_the_command_line() {
    let program = Program::new().await;
    program.ok("account add site@example.org --role professional");
    assert_eq!(
        program.ok("bundle credit site@example.org sms 100"),
        "Credited bundle 1. The sms balance is 100.\n"
    );
    program.ok("bundle credit site@example.org sms 20");
    assert_eq!(program.ok("bundle refund 1"), "Refunded bundle 1. The sms balance is 20.\n");
    program.run("bundle refund 1").assert_refused("no bundle 1 that could be refunded");
    assert!(
        program
            .ok("bundle list site@example.org")
            .ends_with("The mail balance is 0.\nThe sms balance is 20.\n")
    );
}
