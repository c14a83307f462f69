//! Subscriptions on the command line and on the website.

use repute_core::account::Role;

use super::{Publisher, THREE};
use crate::harness::App;
use crate::harness::program::Program;

#[tokio::test(flavor = "multi_thread")]
async fn the_command_line_subscribes_tells_of_trouble_and_unsubscribes() {
    let (program, publisher) = (Program::new().await, Publisher::of(THREE).await);
    let subscribe = |rest| program.run(&format!("source subscribe feed {} {rest}", publisher.url));
    assert!(program.ok("source catalogue").contains("The Unlicense"));
    program.run("source subscribe feed").assert_refused("repute source catalogue");
    program.run("source subscribe feed lists.example").assert_refused("whole URL");
    program.run("source refresh feed").assert_refused("no subscription called 'feed'");
    subscribe("--every 1m").assert_refused("every 5m at most");
    subscribe("--every 3w").assert_refused("would expire");
    assert_eq!(publisher.requests().len(), 0);

    assert!(subscribe("--every 1h").success().contains("feed now has 3 entries"));
    subscribe("--content protected").assert_refused("another kind of source");
    program.write("list.txt", THREE);
    program.run("import list.txt --source feed").assert_refused("another kind of source");

    publisher.publish(200, "192.0.2.9\n");
    program.run("source refresh feed").assert_refused("--accept-shrink");
    let list = program.ok("source subscriptions");
    assert!(list.contains("held") && list.contains("shrank") && !list.contains("hush"), "{list}");
    assert!(program.ok("source refresh feed --accept-shrink").contains("1 entry"));

    program.ok("source remove feed");
    assert!(!program.ok("source subscriptions").contains("feed"));
    program.ok("import list.txt --source feed");
    subscribe("--every 1h").assert_refused("another kind of source");
}

#[tokio::test]
async fn the_page_subscribes_and_shows_each_lists_health() {
    const PAGE: &str = "/admin/sources";
    let (app, publisher) = (App::start().await, Publisher::of(THREE).await);
    let (member, mut admin) = (app.member(Role::Free).await, app.administrator().await);
    let form = |every, confidence| {
        [
            ("name", "feed"),
            ("url", publisher.url.as_str()),
            ("content", "abuse"),
            ("every", every),
            ("expires", "14d"),
            ("confidence", confidence),
        ]
    };
    assert!(admin.read(PAGE).await.contains("The Unlicense"));
    assert_eq!(admin.post("/admin/sources/pick", &[("name", "unknown")]).await.status, 404);
    admin.post("/admin/sources/subscribe", &form("1s", "90")).await.assert_says(400, "5m at most");
    for confidence in ["60", "90"] {
        admin.post("/admin/sources/subscribe", &form("1h", confidence)).await.assert_leads_to(PAGE);
        assert_eq!(member.score("192.0.2.1").await.to_string(), confidence);
    }
    let page = admin.read(PAGE).await;
    assert!(page.contains(">Healthy<") && !page.contains("hush"), "{page}");
    let trail = admin.read("/dashboard/audit/export").await;
    assert!(trail.contains("source_subscribed") && !trail.contains("hush"), "{trail}");

    let feed = [("name", "feed")];
    for (body, health) in [("Down <b>for</b> now", ">Failing<"), ("192.0.2.9\n", ">Held<")] {
        publisher.publish(200, body);
        admin.post("/admin/sources/refresh", &feed).await.assert_leads_to(PAGE);
        let page = admin.read(PAGE).await;
        assert!(page.contains(health) && !page.contains("<b>"), "{page}");
    }
    admin.post("/admin/sources/accept", &feed).await.assert_leads_to(PAGE);
    assert_eq!([member.score("192.0.2.1").await, member.score("192.0.2.9").await], [0, 90]);
    admin.post("/admin/sources/remove", &feed).await.assert_leads_to(PAGE);
    assert_eq!(member.score("192.0.2.9").await, 0);
}
