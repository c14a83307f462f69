//! Two servers on one database, kept in step by the change log.

use repute_core::Period;
use repute_core::account::Role;

use super::{ATTACKER, eventually};
use crate::edge::{await_sample, monitored};
use crate::harness::App;

#[tokio::test]
async fn a_node_follows_reports_sources_protection_and_keys_by_itself() {
    let first = App::start().await;
    let second = first.another_node().await;
    let member = first.member(Role::Enterprise).await.at(second.server.address);
    let knows_key = async || member.get("/verify-key").await.status == 200;
    eventually("the key arrives", knows_key).await;

    first.accuse(ATTACKER, 5).await;
    eventually("the reports arrive", async || member.score(ATTACKER).await == 77).await;
    first.import("feed", &[("192.0.2.1", 90)]).await;
    eventually("the source arrives", async || member.score("192.0.2.1").await == 90).await;
    first.protect(ATTACKER).await;
    eventually("protection arrives", async || member.listed("").await == ["192.0.2.1"]).await;
    first.admin().revoke_key(member.key.as_deref().unwrap()).await.unwrap();
    eventually("the revocation arrives", async || !knows_key().await).await;
}

#[tokio::test]
async fn nodes_give_the_same_list_under_the_same_etag_whenever_they_started() {
    let first = App::start().await;
    let firewall = first.member(Role::Contributor).await;
    first.import("feed", &[("192.0.2.0/24", 90), ("2001:db8::1", 80)]).await;
    let following = first.another_node().await;
    first.accuse(ATTACKER, 6).await;
    first.clock.advance(Period::seconds(86_400 + 10));
    first.accuse("198.51.100.1", 5).await;
    following.settle().await;

    for format in ["json", "txt", "csv"] {
        let path = format!("/blacklist?source=all&format={format}");
        let list = firewall.get(&path).await;
        assert_eq!(list.header("X-Total-Count"), "4");

        first.clock.advance(Period::minutes(1));
        let late = first.another_node().await;
        for node in [&following, &late] {
            let again =
                firewall.at(node.server.address).get_unless(&path, list.header("ETag")).await;
            assert_eq!((again.status, again.header("ETag")), (304, list.header("ETag")));
        }
        late.server.stop().await.unwrap();
    }
}

#[tokio::test]
async fn a_burst_and_its_charges_span_nodes() {
    let first = App::start().await;
    let member = first.member(Role::Free).await;
    let second = first.another_node().await;

    let id = member.report(ATTACKER).await.data()["reportId"].take();
    let repeat = member.at(second.server.address).report(ATTACKER).await;
    assert_eq!((repeat.data()["reportId"].take(), repeat.rate()), (id, ["50", "48"]));
    assert_eq!(repeat.data()["abuseConfidencePercentage"], 26);
}

#[tokio::test]
async fn a_node_learns_of_the_checks_that_another_has_counted() {
    let first = App::start_with(&[("quotas.free.checks", "100000")]).await;
    let member = first.member(Role::Free).await;
    let second = first.another_node().await;
    let elsewhere = member.at(second.server.address);
    for _ in 0..10 {
        member.check(ATTACKER).await;
    }
    first.server.stop().await.unwrap();

    elsewhere.check(ATTACKER).await;
    eventually("the counters merge", async || elsewhere.usage().await == [11, 0]).await;
}

#[tokio::test]
async fn a_gap_in_the_log_makes_a_node_reload_and_then_follow_again() {
    let first = App::start().await;
    let member = first.member(Role::Free).await;
    first.accuse(ATTACKER, 5).await;
    first.import("feed", &[("1.1.1.1", 90), ("192.0.2.1", 90)]).await;
    first.import("withdrawn", &[("192.0.2.2", 90)]).await;
    let second = first.another_node().await;

    let unannounced = "
        DELETE FROM reports; DELETE FROM evidence;
        DELETE FROM sources WHERE name = 'withdrawn';
        DELETE FROM protected_ranges;
        UPDATE accounts SET role = 'contributor';
        UPDATE installation SET position = position + 10;
        DELETE FROM changes";
    first.database.tamper(unannounced).await;
    second.settle().await;

    let elsewhere = member.at(second.server.address);
    assert_eq!(elsewhere.listed("confidence=0").await, ["1.1.1.1", "192.0.2.1"]);
    member.report(ATTACKER).await.data();
    second.settle().await;
    assert_eq!(elsewhere.score(ATTACKER).await, 26);
}

#[tokio::test]
async fn a_node_that_was_never_called_shows_what_an_account_used_on_another() {
    let first = App::start().await;
    let member = first.member(Role::Free).await;
    let second = first.another_node().await;
    member.check(ATTACKER).await;
    member.check(ATTACKER).await;
    member.report(ATTACKER).await.data();
    first.server.stop().await.unwrap();

    let elsewhere = member.at(second.server.address);
    assert_eq!(elsewhere.usage().await, [2, 1]);
    assert_eq!(elsewhere.get("/verify-key").await.rate(), ["1000", "998"]);
}

#[tokio::test]
async fn a_node_that_cannot_apply_the_log_says_that_it_is_behind_until_it_can() {
    let app = monitored(&[]).await;
    app.member(Role::Free).await;
    let readiness = async || {
        let answer = app.anonymous().raw(reqwest::Method::GET, "/readyz").send().await.unwrap();
        (answer.status().as_u16(), answer.text().await.unwrap())
    };
    // As a newer version might leave it.
    let unreadable = "
        UPDATE accounts SET role = 'patron';
        UPDATE installation SET position = position + 10;
        DELETE FROM changes";
    app.database.tamper(unreadable).await;
    assert!(app.server.engine.catch_up().await.is_err());
    assert_eq!(readiness().await.0, 200);

    app.clock.advance(Period::seconds(6));
    assert_eq!(readiness().await, (503, "behind: 6s after the database\n".into()));
    await_sample(&app, "repute_follower_lag_seconds", 6).await;

    app.database.tamper("UPDATE accounts SET role = 'free'").await;
    eventually("it catches up", async || readiness().await == (200, "ready\n".into())).await;
}
