//! `ETag` and `If-None-Match`.

use repute_core::Period;
use repute_core::account::Role;

use super::listing;
use crate::api::{ATTACKER, MIDNIGHT};

const PATHS: [&str; 3] = ["/blacklist", "/blacklist?format=csv", "/blacklist?format=txt"];

#[tokio::test]
async fn a_second_download_is_an_empty_304_with_the_tag_and_the_rate_headers() {
    let (_app, firewall) = listing(&[(ATTACKER, 90)]).await;
    for path in PATHS {
        let list = firewall.get(path).await;
        let tag = list.header("ETag");
        assert!(tag.starts_with("W/\"") && tag.ends_with('"'), "{tag}");
        assert_eq!(list.header("Cache-Control"), "private, no-cache");

        let again = firewall.get_unless(path, tag).await;
        assert_eq!((again.status, again.text.as_str(), again.header("ETag")), (304, "", tag));
        assert_eq!((again.rate(), again.header("X-RateLimit-Reset")), (["5000"; 2], MIDNIGHT));
    }
}

#[tokio::test]
async fn a_tag_is_recognised_as_proxies_and_scripts_send_it() {
    let (_app, firewall) = listing(&[(ATTACKER, 90)]).await;
    let list = firewall.get("/blacklist").await;
    let bare = list.header("ETag").trim_start_matches("W/").trim_matches('"');
    for (tags, status) in [
        (format!(r#""{bare}""#), 304),
        (format!(r#"W/"{bare}-gzip""#), 304),
        (format!(r#""old", W/"{bare}", W/"older""#), 304),
        (bare.into(), 304),
        ("*".into(), 304),
        (r#""old", W/"older""#.into(), 200),
        (format!(r#"W/"{}""#, bare.split_at(16).0), 200),
        (String::new(), 200),
    ] {
        assert_eq!(firewall.get_unless("/blacklist", &tags).await.status, status, "{tags}");
    }
}

#[tokio::test]
async fn the_tag_outlasts_whatever_leaves_the_entries_alone() {
    let (app, firewall) = listing(&[(ATTACKER, 90)]).await;
    let list = firewall.get("/blacklist").await;

    app.clock.advance(Period::DAY);
    app.accuse("192.0.2.1", 1).await;
    app.protect("198.51.100.0/24").await;
    let app = app.restart(|_| {}).await;
    let again = firewall.at(app.server.address).get("/blacklist").await;
    assert_eq!(again.header("ETag"), list.header("ETag"));
    assert_eq!(again.json()["meta"]["generatedAt"], "2026-06-02T12:00:00+00:00");
}

#[tokio::test]
async fn the_tag_changes_with_whatever_its_format_shows() {
    let (app, firewall) = listing(&[(ATTACKER, 90)]).await;
    let statuses_after = async |entries: &[(&str, u8)]| {
        let mut lists = Vec::new();
        for path in PATHS {
            lists.push((path, firewall.get(path).await));
        }
        app.import("feed", entries).await;
        let mut statuses = Vec::new();
        for (path, list) in lists {
            statuses.push(firewall.get_unless(path, list.header("ETag")).await.status);
        }
        statuses
    };
    assert_eq!(statuses_after(&[(ATTACKER, 90)]).await, [304, 304, 304]);
    assert_eq!(statuses_after(&[(ATTACKER, 91)]).await, [200, 200, 304]);
    app.clock.advance(Period::HOUR);
    assert_eq!(statuses_after(&[(ATTACKER, 91)]).await, [200, 200, 304]);
    assert_eq!(statuses_after(&[("203.0.113.8", 91)]).await, [200, 200, 200]);
}

#[tokio::test]
async fn clients_that_share_a_key_each_get_every_change() {
    let (app, firewall) = listing(&[(ATTACKER, 90)]).await;
    let list = firewall.get("/blacklist").await;
    app.accuse("192.0.2.1", 5).await;
    for _client in 0..2 {
        let changed = firewall.get_unless("/blacklist", list.header("ETag")).await;
        assert_eq!(changed.data()[1]["ip"], "192.0.2.1");
    }
}

#[tokio::test]
async fn a_current_tag_is_no_substitute_for_a_key() {
    let (app, firewall) = listing(&[(ATTACKER, 90)]).await;
    let list = firewall.get("/blacklist").await;
    for (caller, status) in [(app.anonymous(), 401), (app.member(Role::Free).await, 403)] {
        assert_eq!(caller.get_unless("/blacklist", list.header("ETag")).await.status, status);
    }
}
