//! `POST /report`: the bodies that it takes, and those that it refuses.

use repute_core::account::Role;
use serde_json::json;

use super::{ATTACKER, assert_fields};
use crate::harness::App;

const JSON: &str = "application/json";
const FORM: &str = "application/x-www-form-urlencoded";

#[tokio::test]
async fn a_report_is_answered_with_its_id_and_the_new_score() {
    let app = App::start().await;
    let body = json!({"ip": ATTACKER, "categories": [22, 18], "comment": "12 failed logins"});
    insta::assert_json_snapshot!(app.member(Role::Free).await.post("/report", body).await.json());
}

#[tokio::test]
async fn categories_come_as_an_array_a_number_or_a_comma_string() {
    let app = App::start().await;
    let member = app.member(Role::Free).await;
    for (categories, understood) in [
        (json!([22, 18, 22]), json!([18, 22])),
        (json!(["1", "58"]), json!([1, 58])),
        (json!(22), json!([22])),
        (json!("22"), json!([22])),
        (json!("31, 18,"), json!([18, 31])),
    ] {
        let answer = member.report_with(ATTACKER, json!({"categories": categories})).await;
        assert_eq!(answer.data()["categories"], understood);
    }
}

#[tokio::test]
async fn a_body_is_json_or_a_form_whatever_it_is_called() {
    let app = App::start().await;
    let member = app.member(Role::Free).await;
    let object = r#"{"ip":"203.0.113.7","categories":[18,22],"comment":null,"extra":{}}"#;
    let multipart = "--b\r\nContent-Disposition: form-data; name=\"ip\"\r\n\r\n203.0.113.7\r\n\
        --b\r\nContent-Disposition: form-data; name=\"categories\"\r\n\r\n18,22\r\n--b--\r\n";
    for (content_type, body) in [
        ("application/json; charset=utf-8", object),
        (FORM, object),
        (JSON, &format!("\u{feff}\n{object}")),
        (FORM, "ip=203.0.113.7&categories=18%2C22"),
        (FORM, "ip=203.0.113.7&categories=18&categories=22&timestamp="),
        (FORM, "ip=203.0.113.7&categories%5B0%5D=18&categories%5B1%5D=22"),
        ("multipart/form-data; boundary=b", multipart),
    ] {
        let data = member.post_as("/report", content_type, body).await.data();
        assert_fields(&data, json!({"ip": ATTACKER, "categories": [18, 22]}));
    }
}

#[tokio::test]
async fn a_mapped_address_is_reported_checked_and_listed_as_ipv4() {
    let app = App::start().await;
    let member = app.member(Role::Contributor).await;
    for spelling in ["::ffff:203.0.113.7", "::ffff:cb00:7107", " 203.0.113.7\n"] {
        let data = app.member(Role::Free).await.report(spelling).await.data();
        assert_fields(&data, json!({"ip": ATTACKER, "ipAddress": ATTACKER}));
    }
    assert_eq!(member.check(ATTACKER).await["totalReports"], 3);
    assert_eq!(member.listed("confidence=1").await, [ATTACKER]);
}

#[tokio::test]
async fn a_timestamp_may_be_up_to_60_days_old_and_is_utc_without_a_zone() {
    let app = App::start().await;
    let member = app.member(Role::Free).await;
    let timestamps = [
        (json!("2026-05-31T10:00:00+02:00"), "2026-05-31T08:00:00Z"),
        (json!("2026-05-31 10:00:00"), "2026-05-31T10:00:00Z"),
        (json!(1_780_311_600), "2026-06-01T11:00:00Z"),
        (json!("2026-04-02T12:00:00Z"), "2026-04-02T12:00:00Z"),
        // The reporter's clock is a little fast.
        (json!("2026-06-01T12:01:00Z"), "2026-06-01T12:00:00Z"),
        (json!(null), "2026-06-01T12:00:00Z"),
    ];
    for (host, (timestamp, understood)) in timestamps.into_iter().enumerate() {
        let address = format!("203.0.113.{host}");
        member.report_with(&address, json!({"timestamp": timestamp})).await.data();
        assert_eq!(member.check(&address).await["lastReportedAt"], understood);
    }
    assert_eq!(member.usage().await[1], 6, "a backdated report is charged to today");
}

#[tokio::test]
async fn bad_fields_are_named_cost_nothing_and_change_nothing() {
    let app = App::start().await;
    let member = app.member(Role::Free).await;
    for (fields, words) in [
        (json!({"ip": null}), "Missing parameter 'ip'"),
        (json!({"ip": " "}), "Missing parameter 'ip'"),
        (json!({"ip": "203.0.113.040"}), "'ip': '203.0.113.040' has leading zeros"),
        (json!({"ip": "203.0.113.0/24"}), "'ip': '203.0.113.0/24' is a range"),
        (json!({"ip": 3_405_803_783_u32}), "'ip'"),
        (json!({"ip": [ATTACKER]}), "'ip': a single string or number is expected"),
        (json!({"ip": "192.168.1.1"}), "'ip': 192.168.1.1 is not routed"),
        (json!({"ip": "::ffff:127.0.0.1"}), "'ip': 127.0.0.1 is not routed"),
        (json!({"ip": "fd00::1"}), "'ip': fd00::1 is not routed"),
        (json!({"categories": null}), "Missing parameter 'categories'"),
        (json!({"categories": []}), "'categories': at least one category is needed"),
        (json!({"categories": [0]}), "'categories': '0' is not a category"),
        (json!({"categories": [22, 59]}), "'categories': '59' is not a category"),
        (json!({"categories": [278]}), "'categories': '278' is not a category"),
        (json!({"categories": [-22]}), "'categories'"),
        (json!({"categories": [2.2]}), "'categories'"),
        (json!({"categories": [[22]]}), "'categories'"),
        (json!({"categories": true}), "'categories'"),
        (json!({"comment": {"text": "x"}}), "'comment'"),
        (json!({"timestamp": "yesterday"}), "'timestamp': 'yesterday' is not a date"),
        (json!({"timestamp": "05/06/2026"}), "'timestamp': '05/06/2026' is ambiguous"),
        (json!({"timestamp": "2026-04-02T11:59:59Z"}), "is more than 60d ago"),
        (json!({"timestamp": "2026-06-01T13:00:00Z"}), "is in the future"),
        (json!({"timestamp": "9999-01-01T00:00:00Z"}), "'timestamp'"),
    ] {
        let refusal = member.report_with(ATTACKER, fields).await;
        refusal.assert_refused(400, words);
        assert_eq!(refusal.rate(), ["50", "50"]);
    }
    assert_eq!(app.stored_reports().await, []);
}

#[tokio::test]
async fn an_unreadable_body_costs_nothing_and_changes_nothing() {
    let app = App::start().await;
    let member = app.member(Role::Free).await;
    for (content_type, body, words) in [
        (JSON, &b""[..], "Missing parameter 'ip'"),
        (JSON, br#"{"ip":"203.0.113.7","categories":[22]"#, "Invalid body"),
        (JSON, br#"{"ip":"203.0.113.7","categories":[22]}{}"#, "Invalid body"),
        (JSON, br#"{"ip":"203.0.113.7","categories":1e999}"#, "Invalid body"),
        (JSON, br#"[{"ip":"203.0.113.7","categories":[22]}]"#, "a JSON object is expected"),
        (FORM, b"\x1f\x8b\x08\x00\xff\xfe", "Missing parameter 'ip'"),
        (FORM, b"ip=203.0.113.7&ip=203.0.113.8&categories=22", "'ip'"),
        ("multipart/form-data; boundary=b", b"--b\r\nContent-Dispo", "Invalid body"),
    ] {
        member.post_as("/report", content_type, body).await.assert_refused(400, words);
    }
    assert_eq!(member.usage().await, [0, 0]);
    assert_eq!(app.stored_reports().await, []);
}
