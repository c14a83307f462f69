//! Subscriptions to the ranges of crawlers and CDNs.

use repute_core::account::Role;
use repute_core::protected::built_in;
use repute_core::subscription::Content;
use repute_core::testing::network;
use repute_engine::{AdminError, Shrink};

use super::{Publisher, refresh, subscribe};
use crate::harness::App;

const LISTED: [&str; 4] = ["192.0.2.1", "198.51.100.1", "203.0.113.1", "2001:db8::1"];
const CRAWLER: &str = r#"{"creationTime": "2026-06-01T00:00:00.000000", "prefixes": [
    {"ipv4Prefix": "192.0.2.0/28"}, {"ipv6Prefix": "2001:db8::/64"}, {"ipv4Prefix": "198.51.100.0/28"}
]}"#;

#[tokio::test]
async fn protection_follows_the_list_and_leaves_the_operators_ranges_alone() {
    let (app, publisher) = (App::start().await, Publisher::of(CRAWLER).await);
    let (firewall, admin) = (app.member(Role::Contributor).await, app.admin());
    app.import("abuse", &LISTED.map(|address| (address, 90))).await;
    app.protect("198.51.100.0/28").await;
    let own = admin.protected_ranges().await.unwrap();

    let name = subscribe(&app, &publisher, Content::Protected).await.subscription.name;
    assert_eq!(firewall.listed("").await, ["203.0.113.1"]);
    let refusal = admin.unprotect(network("192.0.2.0/28")).await;
    assert!(matches!(refusal, Err(AdminError::SubscribedRange { .. })), "{refusal:?}");

    publisher.publish(200, "203.0.113.0/28\n2001:db8::/64\n");
    refresh(&app, Shrink::Hold).await;
    let app = app.restart(|_| {}).await;
    let firewall = firewall.at(app.server.address);
    assert_eq!(firewall.listed("").await, ["192.0.2.1"]);

    app.admin().remove_source(&name).await.unwrap();
    app.settle().await;
    assert_eq!(firewall.listed("").await, ["192.0.2.1", "203.0.113.1", "2001:db8::1"]);
    assert_eq!(app.admin().protected_ranges().await.unwrap(), own);
}

#[tokio::test]
async fn the_largest_cdn_fits_and_nothing_much_wider_does() {
    let cloudflare = built_in().filter(|it| it.reason.as_str() == "Cloudflare");
    let ranges = String::from_iter(cloudflare.map(|it| format!("{}\n", it.range)));
    let (app, publisher) = (App::start().await, Publisher::of(&ranges).await);
    assert_eq!(subscribe(&app, &publisher, Content::Protected).await.state.problem, None);
    let good = app.admin().subscribed_ranges().await.unwrap();

    let many = String::from_iter((11..16).map(|first| format!("{first}.0.0.0/12\n")));
    for (more, words) in [
        ("0.0.0.0/0", "wider"),
        ("::/0", "wider"),
        ("11.0.0.0/11", "wider"),
        ("2a00::/27", "wider"),
        (&many, "covers"),
    ] {
        publisher.publish(200, &format!("{ranges}{more}"));
        let problem = refresh(&app, Shrink::Accept).await.state.problem.unwrap();
        assert!(problem.contains(words), "{problem}");
        assert_eq!(app.admin().subscribed_ranges().await.unwrap(), good);
    }
}

#[tokio::test]
async fn a_list_that_is_damaged_or_much_narrower_takes_no_protection_away() {
    let (app, publisher) = (App::start().await, Publisher::of(CRAWLER).await);
    subscribe(&app, &publisher, Content::Protected).await;
    let good = app.admin().subscribed_ranges().await.unwrap();
    for (body, words) in [
        ("192.0.2.1\n198.51.100.1\n2001:db8::/64\n", "less than half"),
        ("192.0.2.0/28\n198.51.100.0/28\n", "less than half"),
        ("192.0.2.0/28\n198.51.100.0/28\n2001:db8::/64\nFatal error\n", "cut short"),
        ("Rate limit for /list?token=SECRET exceeded", "is a message"),
    ] {
        publisher.publish(200, body);
        let problem = refresh(&app, Shrink::Hold).await.state.problem.unwrap();
        assert!(problem.contains(words) && !problem.contains("SECRET"), "{problem}");
        assert_eq!(app.admin().subscribed_ranges().await.unwrap(), good);
    }
}
