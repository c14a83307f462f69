//! When a list is fetched, and what replaces the copy in force.

use repute_core::Period;
use repute_core::account::Role;
use repute_core::subscription::{Content, Feed, Health};
use repute_engine::{AdminError, Shrink};

use super::publisher::MODIFIED;
use super::{Publisher, THREE, refresh, subscribe};
use crate::harness::App;
use crate::harness::program::{eventually, wait_for};

/// Moves the clock on, and waits for a server to refresh the list by itself.
async fn refreshed_after(app: &App, wait: Period) -> Feed {
    app.clock.advance(wait);
    let feed = wait_for("the refresh", async || {
        let feed = app.admin().feeds().await.unwrap().pop();
        feed.filter(|feed| feed.state.checked_at == Some(app.clock.now()))
    })
    .await;
    app.settle().await;
    feed
}

#[tokio::test]
async fn one_of_two_nodes_fetches_at_the_interval_and_both_follow() {
    let (app, publisher) = (App::start().await, Publisher::of(THREE).await);
    let (other, member) = (app.another_node().await, app.member(Role::Free).await);
    assert_eq!(app.admin().feeds().await.unwrap(), []);
    let feed = subscribe(&app, &publisher, Content::Abuse).await;
    assert_eq!(feed.state.due_at, app.clock.now().plus(Period::hours(6)));
    assert_eq!(member.score("192.0.2.1").await, 90);

    publisher.publish(200, "192.0.2.2\n192.0.2.4\n");
    refreshed_after(&app, Period::hours(6)).await;
    other.settle().await;
    for member in [member.at(other.server.address), member] {
        assert_eq!([member.score("192.0.2.1").await, member.score("192.0.2.4").await], [0, 90]);
    }
    assert_eq!(publisher.requests().len(), 2);
}

#[tokio::test]
async fn an_unchanged_list_is_not_sent_again_and_ages_out() {
    let (app, publisher) = (App::start().await, Publisher::of(THREE).await);
    let member = app.member(Role::Free).await;
    let first = subscribe(&app, &publisher, Content::Abuse).await;

    let feed = refreshed_after(&app, Period::days(13)).await;
    assert_eq!(publisher.requests()[1]["If-None-Match"], "\"0\"");
    assert_eq!(publisher.requests()[1]["If-Modified-Since"], MODIFIED);
    assert_eq!(feed.health(app.clock.now()), Health::Healthy);
    assert_eq!(member.score("192.0.2.1").await, 90);

    publisher.publish(200, &format!("# Made today\n{THREE}"));
    let feed = refreshed_after(&app, Period::DAY).await;
    assert_eq!(feed.state.changed_at, first.state.changed_at);
    assert_eq!(feed.health(app.clock.now()), Health::Stale);
    assert_eq!(member.score("192.0.2.1").await, 0);

    publisher.publish(200, "192.0.2.1\n");
    assert_eq!(refresh(&app, Shrink::Hold).await.health(app.clock.now()), Health::Healthy);
    assert_eq!(member.score("192.0.2.1").await, 90);
}

#[tokio::test]
async fn the_last_good_copy_survives_whatever_comes_instead() {
    let (app, publisher) = (App::start().await, Publisher::of(THREE).await);
    let firewall = app.member(Role::Contributor).await;
    subscribe(&app, &publisher, Content::Abuse).await;

    for (status, body, words) in [
        (503, THREE, "503"),
        (429, "Slow down", "429"),
        (206, "192.0.2.1\n192.0.2.2\n", "206"),
        (200, "<!DOCTYPE html><html><body>Checking 192.0.2.9</body></html>", "error page"),
        (200, "Too many requests from 192.0.2.9, try again later", "not a list"),
        (200, "", "empty"),
        (200, "# This list is retired\n", "no entries"),
        (200, "192.0.2.1\n192.0.2.2\n0.0.0.0/0\n", "wider"),
        (200, "192.0.2.9\n", "shrank from 3 entries to 1"),
    ] {
        publisher.publish(status, body);
        let problem = refresh(&app, Shrink::Hold).await.state.problem.unwrap();
        assert!(problem.contains(words) && !problem.contains("hush"), "{problem}");
        assert_eq!(firewall.listed("source=all").await, Vec::from_iter(THREE.lines()));
    }

    let held = refresh(&app, Shrink::Hold).await;
    assert_eq!((held.health(app.clock.now()), held.state.failures), (Health::Held, 10));
    assert_eq!(refresh(&app, Shrink::Accept).await.health(app.clock.now()), Health::Healthy);
    assert_eq!(firewall.listed("").await, ["192.0.2.9"]);
}

#[tokio::test]
async fn a_stalled_download_holds_up_no_report_and_revives_no_removed_source() {
    let (app, publisher) = (App::start().await, Publisher::of(THREE).await);
    let (member, admin) = (app.member(Role::Free).await, app.admin());
    let name = subscribe(&app, &publisher, Content::Abuse).await.subscription.name;
    publisher.publish(200, "192.0.2.4\n192.0.2.5\n");
    publisher.stall(true);

    let meanwhile = async {
        eventually("the request", async || publisher.requests().len() == 2).await;
        member.report("203.0.113.7").await.data();
        admin.remove_source(&name).await.unwrap();
        publisher.stall(false);
    };
    let limits = Default::default();
    let (outcome, ()) = tokio::join!(admin.refresh(&name, &limits, Shrink::Hold), meanwhile);
    assert!(matches!(outcome, Err(AdminError::RefreshOvertaken(_))), "{outcome:?}");
    assert_eq!(admin.sources().await.unwrap(), []);
}

#[tokio::test]
async fn a_download_that_a_stop_broke_off_is_made_up_for() {
    let (app, publisher) = (App::start().await, Publisher::of(THREE).await);
    subscribe(&app, &publisher, Content::Abuse).await;
    publisher.publish(200, "192.0.2.4\n192.0.2.5\n");
    publisher.stall(true);
    app.clock.advance(Period::hours(6));
    eventually("the request", async || publisher.requests().len() == 2).await;

    let app = app.restart(|_| {}).await;
    publisher.stall(false);
    assert_eq!(refreshed_after(&app, Period::minutes(10)).await.state.entries, 2);
}

#[tokio::test]
async fn tor_exits_are_refreshed_as_a_label() {
    let exit = |address| format!("ExitNode 00AB\nExitAddress {address} 2026-06-01 00:00:00\n");
    let (app, publisher) = (App::start().await, Publisher::of(&exit("192.0.2.1")).await);
    let member = app.member(Role::Free).await;
    subscribe(&app, &publisher, Content::Tor).await;
    publisher.publish(200, &exit("192.0.2.2"));
    refresh(&app, Shrink::Hold).await;

    assert_eq!(member.check("192.0.2.1").await["isTor"], false);
    assert_eq!(member.check("192.0.2.2").await["isTor"], true);
    assert_eq!(member.score("192.0.2.2").await, 0);
}
