//! `/bans` and `/bans/changes`.

use repute_core::account::Role;
use serde_json::json;

use super::{Bouncer, Follower, set, snapshot};
use crate::api::{ATTACKER, eventually};
use crate::harness::{App, Client};

#[tokio::test]
async fn a_cursor_outlives_the_server_or_else_resets() {
    let app = App::start().await;
    let member = app.member(Role::Free).await;
    let mut behind = Follower::start(&member).await;
    member.report(ATTACKER).await.data();
    let mut current = Follower::start(&member).await;

    let app = app.restart(|_| {}).await;
    let member = member.at(app.server.address);
    assert!(!current.poll(&member, 0).await);
    assert!(behind.poll(&member, 0).await);
    assert_eq!([behind.held, current.held], [set(&[ATTACKER]), set(&[ATTACKER])]);
}

/// Starts a long poll, and returns once it holds the account's only slot.
async fn waiting(member: &Client) -> tokio::task::JoinHandle<crate::harness::Answer> {
    let path = format!("/bans/changes?cursor={}&wait=50", Follower::start(member).await.cursor);
    let client = member.clone();
    let poll = tokio::spawn(async move {
        loop {
            let answer = client.get(&path).await;
            if answer.status != 429 {
                return answer;
            }
        }
    });
    eventually("the poll waits", async || member.get("/bans").await.status == 429).await;
    poll
}

#[tokio::test]
async fn a_long_poll_ends_with_a_change_a_revocation_or_a_shutdown() {
    let app = App::start_with(&[("lists.most_polls", "1")]).await;
    let (member, other) = (app.member(Role::Free).await, app.member(Role::Free).await);
    let poll = waiting(&member).await;
    member.report(ATTACKER).await.data();
    assert_eq!(poll.await.unwrap().data()["added"], json!([ATTACKER]));

    let poll = waiting(&member).await;
    app.admin().revoke_key(member.key.as_deref().unwrap()).await.unwrap();
    assert_eq!(poll.await.unwrap().status, 401);

    let poll = waiting(&other).await;
    app.server.stop().await.unwrap();
    assert_eq!(poll.await.unwrap().data()["added"], json!([]));
}

#[tokio::test]
async fn a_large_set_arrives_whole_and_follows_own_reports() {
    let app = App::start().await;
    let member = app.member(Role::Contributor).await;
    let addresses = Vec::from_iter((1..=5_000).map(|host| format!("2001:db8::{host:x}")));
    app.import("feed", &Vec::from_iter(addresses.iter().map(|it| (it.as_str(), 90)))).await;
    let (mut follower, mut bouncer) = (Follower::start(&member).await, Bouncer::default());
    assert_eq!(bouncer.poll(&app, &member).await.len(), 5_000);

    member.report(ATTACKER).await.data();
    assert!(!follower.poll(&member, 20).await);
    assert_eq!(follower.held.len(), 5_001);
    assert_eq!(bouncer.poll(&app, &member).await, follower.held);
    assert_eq!(snapshot(&member).await, follower.held);
}

#[tokio::test]
async fn a_set_that_memory_has_no_room_for_is_composed_again() {
    let app = App::start_with(&[("lists.most_bans_in_memory", "1")]).await;
    let member = app.member(Role::Free).await;
    let first = Follower::start(&member).await.cursor;
    member.report(ATTACKER).await.data();
    eventually("the steps are forgotten", async || {
        let data = member.get(&format!("/bans/changes?cursor={first}")).await.data();
        assert_eq!(data["added"], json!([ATTACKER]));
        data["reset"] == true
    })
    .await;
}

#[tokio::test]
async fn bad_parameters_are_named() {
    let app = App::start().await;
    let member = app.member(Role::Free).await;
    member.get("/bans/changes").await.assert_refused(400, "Missing parameter 'cursor'");
    member.get("/bans/changes?cursor=7").await.assert_refused(400, "32 hexadecimal digits");
    let path = format!("/bans/changes?cursor={}&wait=51", "0".repeat(32));
    member.get(&path).await.assert_refused(400, "'wait'");
}
