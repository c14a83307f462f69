//! A grant reaches everything that is served, on every node.

use repute_core::account::Role;
use repute_core::testing::network;
use repute_core::{Period, Timestamp};
use reqwest::Method;

use super::LISTED;
use crate::api::bans::{Bouncer, Follower};
use crate::harness::browser::between;
use crate::harness::program::eventually;
use crate::harness::{Answer, App, Client};

const OTHER: &str = "198.51.100.9";

async fn exports(member: &Client) -> Vec<(String, String)> {
    let formats = ["json", "txt", "csv", "nftables", "ipset", "nginx", "apache"];
    let native = formats.map(|format| format!("/api/v2/blacklist?format={format}"));
    let others = [
        "/api/v2/bans",
        "/api/v2/group-list",
        "/abuseipdb/api/v2/blacklist?confidenceMinimum=75",
        "/abuseipdb/api/v2/check-block?network=203.0.113.0/24",
    ];
    let mut texts = Vec::new();
    for path in native.into_iter().chain(others.map(String::from)) {
        let request = member.raw(Method::GET, &path).header("Key", member.key.as_ref().unwrap());
        let answer = Answer::to(request).await;
        assert_eq!(answer.status, 200, "{path}: {}", answer.text);
        texts.push((path, answer.text));
    }
    texts
}

#[tokio::test]
async fn once_another_nodes_check_is_clear_so_is_each_of_its_exports() {
    let first = App::start().await;
    let member = first.member(Role::Enterprise).await;
    for address in [LISTED, OTHER] {
        member.report(address).await.data();
        first.accuse(address, 5).await;
    }
    first.import("feed", &[(LISTED, 90)]).await;
    let second = first.another_node().await;
    let member = member.at(second.server.address);
    let (mut feed, mut bouncer) = (Follower::start(&member).await, Bouncer::default());
    assert_eq!(bouncer.poll(&second, &member).await.len(), 2);
    for (path, text) in exports(&member).await {
        assert!(text.contains(LISTED), "{path}: {text}");
    }

    first.clear(LISTED).await;
    eventually("the grant arrives", async || member.score(LISTED).await == 0).await;
    for (path, text) in exports(&member).await {
        assert!(!text.contains(LISTED), "{path}: {text}");
    }
    assert!(!feed.poll(&member, 0).await);
    let left = [network(OTHER)].into();
    assert_eq!((&feed.held, &bouncer.poll(&second, &member).await), (&left, &left));

    member.report(LISTED).await.data();
    assert_eq!(bouncer.poll(&second, &member).await.len(), 2, "an own report bans again");
}

#[tokio::test]
async fn the_page_tells_the_day_on_which_the_score_is_gone() {
    let app = App::start().await;
    app.accuse(LISTED, 5).await;
    let member = app.member(Role::Free).await;
    let page = app.browser().read(&format!("/ip/{LISTED}")).await;
    let day: Timestamp = between(&page, "fades to 0 on <time datetime=\"", "\"").parse().unwrap();
    assert_eq!(day, day.day());

    app.clock.advance(day.minus(Period::seconds(1)).since(app.clock.now()));
    assert_eq!(member.score(LISTED).await, 1);
    app.clock.advance(Period::DAY);
    assert_eq!(member.score(LISTED).await, 0);
}

#[tokio::test]
async fn the_page_tells_of_the_grant_and_nothing_of_the_dispute() {
    let app = App::start().await;
    app.accuse(LISTED, 5).await;
    app.clear(LISTED).await;
    let path = format!("/ip/{LISTED}");
    let page = app.browser().read(&path).await;
    assert!(page.contains(">Cleared<") && page.contains("granted on 1 Jun 2026"), "{page}");
    assert!(!page.contains("mended") && !page.contains("Dispute the listing"));

    app.accuse(LISTED, 1).await;
    let page = app.browser().read(&path).await;
    assert!(page.contains("reported once") && page.contains("<td>1</td>"), "{page}");
}
