//! `GET /group-list`.

use repute_core::Period;
use repute_core::account::Role;
use serde_json::json;

use super::{ATTACKER, assert_fields};
use crate::harness::{App, Client};

async fn listed(member: &Client) -> Vec<String> {
    let entries = member.get("/group-list").await.data();
    entries.as_array().unwrap().iter().map(|entry| entry["ip"].as_str().unwrap().into()).collect()
}

#[tokio::test]
async fn an_address_has_one_entry_until_a_day_after_its_latest_report() {
    let app = App::start().await;
    let blog = app.member(Role::Free).await;
    let (_, key) = app.admin().create_key(blog.email(), &"shop".parse().unwrap()).await.unwrap();
    app.settle().await;
    blog.report(ATTACKER).await.data();
    app.clock.advance(Period::HOUR);
    blog.with_key(key.expose()).report_with(ATTACKER, json!({"categories": [18]})).await.data();
    blog.report_with(ATTACKER, json!({"timestamp": "2026-06-01T11:00:00Z"})).await.data();

    let expected = json!({
        "meta": {"success": true, "code": 200, "list": "group", "count": 1, "truncated": false},
        "data": [{
            "ip": ATTACKER,
            "reporter": "shop",
            "categories": [18, 22],
            "start": "2026-06-01T11:00:00Z",
            "end": "2026-06-02T13:00:00Z",
        }],
    });
    assert_eq!(blog.get("/group-list").await.json(), expected);

    app.clock.advance(Period::seconds(86_399));
    let entry = blog.get("/group-list").await.data()[0].take();
    assert_fields(&entry, json!({"categories": [18], "start": "2026-06-01T13:00:00Z"}));
    app.clock.advance(Period::seconds(1));
    assert!(listed(&blog).await.is_empty());
}

#[tokio::test]
async fn other_accounts_echoes_old_reports_and_protected_addresses_are_left_out() {
    let app = App::start().await;
    let member = app.member(Role::Free).await;
    app.accuse("192.0.2.1", 1).await;
    member.report_with("192.0.2.2", json!({"comment": "community confidence 90%"})).await.data();
    member.report_with("192.0.2.3", json!({"timestamp": "2026-05-31T12:00:00Z"})).await.data();
    for address in ["2001:db8::1", "192.0.2.4", ATTACKER, "192.0.2.5"] {
        member.report(address).await.data();
    }
    app.protect("192.0.2.4").await;
    assert_eq!(listed(&member).await, ["192.0.2.5", ATTACKER, "2001:db8::1"]);
}

#[tokio::test]
async fn a_report_from_the_website_is_named_so() {
    let app = App::start().await;
    let mut owner = app.signed_in("shop@example.org", Role::Free).await;
    owner.post("/dashboard/report", &[("ip", ATTACKER), ("categories", "22")]).await;
    let mut member = app.anonymous();
    member.email = Some("shop@example.org".parse().unwrap());
    let member = app.another_key(&member).await;
    assert_eq!(member.get("/group-list").await.data()[0]["reporter"], "website");
}

#[tokio::test]
async fn the_tag_holds_on_every_node_until_the_list_changes() {
    let app = App::start().await;
    let member = app.member(Role::Free).await;
    member.report(ATTACKER).await.data();
    let first = member.get("/group-list").await;
    let tag = first.header("etag");
    assert!(tag.starts_with("W/"));

    app.clock.advance(Period::HOUR);
    app.accuse(ATTACKER, 1).await;
    let node = app.another_node().await;
    let again = member.at(node.server.address).get_unless("/group-list", tag).await;
    assert_eq!((again.status, again.header("etag"), again.text.as_str()), (304, tag, ""));

    member.report(ATTACKER).await.data();
    assert_eq!(member.get_unless("/group-list", tag).await.status, 200);
}

#[tokio::test]
async fn beyond_the_limit_the_newest_reports_count_and_the_answer_says_so() {
    let app = App::start_with(&[("lists.most_group_reports", "2")]).await;
    let member = app.member(Role::Free).await;
    for (address, truncated) in [("192.0.2.1", false), ("192.0.2.2", false), ("192.0.2.3", true)] {
        member.report(address).await.data();
        assert_eq!(member.get("/group-list").await.json()["meta"]["truncated"], truncated);
    }
    assert_eq!(listed(&member).await, ["192.0.2.2", "192.0.2.3"]);
}
