//! The public pages give away nothing that the API limits or charges for.

use repute_core::Period;
use repute_core::account::Role;
use reqwest::Method;

use super::{assert_hides, assert_shows, open};
use crate::harness::{Answer, App};

const CHARGED: [&str; 3] = ["/ip/203.0.113.7", "/search?q=203.0.", "/statistics"];

#[tokio::test]
async fn pages_and_the_api_spend_one_quota() {
    let app = App::start_with(&[("quotas.public", "4")]).await;
    for path in CHARGED {
        assert_eq!(open(&app, path).await.status, 200, "{path}");
    }
    assert_eq!(app.anonymous().get("/stats-public").await.rate(), ["4", "0"]);

    for path in CHARGED {
        let page = open(&app, path).await;
        assert_shows(&page, 429, &["You have reached the limit"]);
        assert_eq!(page.header("Retry-After"), "43200");
        let neighbour = app.anonymous().from("192.0.2.9").raw(Method::GET, path);
        assert_eq!(Answer::to(neighbour).await.status, 200, "{path}");
    }
}

#[tokio::test]
async fn the_categories_cost_what_they_do_in_the_api() {
    let app = App::start_with(&[("quotas.public", "1")]).await;
    assert_eq!(open(&app, "/categories").await.status, 200);
    assert_eq!(open(&app, "/categories").await.status, 429);
    app.administrator().await.read("/categories").await;
}

#[tokio::test]
async fn bad_input_and_the_other_pages_cost_nothing() {
    let app = App::start_with(&[("quotas.public", "4")]).await;
    for (path, status) in [
        ("/", 200),
        ("/map", 200),
        ("/blacklists", 200),
        ("/search", 200),
        ("/search?q=203.0.113.7", 303),
        ("/search?q=nonsense", 400),
        ("/ip/203.0.113", 400),
        ("/ip/%ff", 404),
    ] {
        assert_eq!(open(&app, path).await.status, status, "{path}");
    }
    assert_eq!(app.anonymous().get("/stats-public").await.rate(), ["4", "3"]);
}

#[tokio::test]
async fn the_home_page_does_without_figures_that_are_throttled() {
    let app = App::start_with(&[("quotas.statistics_per_minute", "1")]).await;
    app.accuse("203.0.113.7", 2).await;
    assert_shows(&open(&app, "/").await, 200, &["\"total_reports\">2<"]);
    assert_eq!(app.anonymous().get("/statistics").await.status, 429);
    assert_shows(&open(&app, "/").await, 200, &["\"total_reports\">–<", "Look up"]);

    app.clock.advance(Period::minutes(1));
    assert_shows(&open(&app, "/").await, 200, &["\"total_reports\">2<"]);
}

#[tokio::test]
async fn pages_go_on_without_the_database() {
    let app = App::start().await;
    app.accuse("203.0.113.7", 5).await;
    // This closes the database, and leaves the socket answering.
    app.server.engine.stop().await.unwrap();

    assert_shows(&open(&app, "/").await, 200, &["\"total_reports\">–<", "Look up"]);
    assert_shows(&open(&app, "/ip/203.0.113.7").await, 200, &["Score: 77 of", "out of reach"]);
    assert_shows(&open(&app, "/map").await, 503, &["Back shortly"]);
}

#[tokio::test]
async fn days_are_for_roles_with_trends() {
    let app = App::start().await;
    app.accuse("203.0.113.7", 1).await;
    let (engine, address) = (&app.server.engine, "203.0.113.7".parse().unwrap());
    for (role, is_daily) in [(Role::Contributor, false), (Role::Professional, true)] {
        let key = app.member(role).await.key;
        let caller = engine.identify(address, key.as_deref()).await.unwrap();
        let of_one = engine.profile(&caller, address).await.unwrap().timeline.unwrap();
        let of_all = engine.statistics_with_timeline(&caller).await.unwrap().1.unwrap();
        assert_eq!((of_one.is_daily, of_one.reports.last().unwrap().1), (is_daily, 1), "{role}");
        assert_eq!(of_one, of_all, "{role}");
    }
}

#[tokio::test]
async fn a_stranger_gets_no_counts_of_the_blacklists() {
    let app = App::start().await;
    app.accuse("203.0.113.7", 5).await;
    let page = open(&app, "/blacklists").await;
    assert_shows(&page, 200, &["to see how many entries"]);
    assert_hides(&page, &["Score 75 to 89", "badge"]);
    assert!(app.administrator().await.read("/blacklists").await.contains("Score 75 to 89"));
}
