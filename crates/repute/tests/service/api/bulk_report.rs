use repute_core::account::Role;
use serde_json::{Value, json};

use crate::harness::{App, Client};

const CLEAN: &str = "IP,Categories,ReportDate,Comment\n\
    203.0.113.20,\"18,22\",2026-05-18T10:00:00Z,\"Café, \"\"test\"\"\"\n\
    203.0.113.21,14,2026-05-19T08:30:00Z,\"two\nlines\"\n";

/// The member's reports on the two addresses of [`CLEAN`].
async fn stored(member: &Client) -> Vec<Value> {
    let mut stored = Vec::new();
    for ip in ["203.0.113.20", "203.0.113.21"] {
        let reports = member.get(&format!("/reports/{ip}")).await.data()["reports"].take();
        let own = reports.as_array().unwrap().iter().filter(|report| !report["comment"].is_null());
        stored.extend(own.map(|report| {
            json!([ip, report["categories"], report["reportedAt"], report["comment"]])
        }));
    }
    stored
}

fn rows(count: usize) -> String {
    (0..count).map(|number| format!("2001:db8::{number:x},22\n")).collect()
}

#[tokio::test]
async fn every_way_to_send_the_same_reports_stores_the_same() {
    let app = App::start().await;
    let as_json = json!({"reports": [
        {"ip": "203.0.113.20", "categories": [18, 22], "timestamp": "2026-05-18T12:00:00+02:00", "comment": "Café, \"test\""},
        {"ip": "203.0.113.21", "categories": "14", "timestamp": "2026-05-19 08:30:00", "comment": "two\nlines"},
    ]});
    let spreadsheet = "[Blocked in May]\r\n\r\nComment;Date;IP Address;Category\r\n\
        \"Café, \\\"test\\\"\";18.05.2026 10:00;203.0.113.20;Brute-Force, SSH\r\n;;;\r\n\
        \"two\r\nlines\";19.05.2026 08:30;203.0.113.21;Port Scan\r\n";
    let utf16 = Vec::from_iter(
        "\u{feff}".encode_utf16().chain(CLEAN.encode_utf16()).flat_map(u16::to_le_bytes),
    );
    let windows_1252 = Vec::from_iter(spreadsheet.chars().map(|c| c as u8));
    let form = format!(
        "--cut\r\nContent-Disposition: form-data; name=\"note\"\r\n\r\nhello\r\n\
         --cut\r\nContent-Disposition: form-data; name=\"csv\"; filename=\"a.csv\"\r\n\r\n{CLEAN}\r\n--cut--\r\n"
    );

    for (content_type, body) in [
        ("text/csv", CLEAN.into()),
        ("application/json", as_json.to_string().into_bytes()),
        ("application/x-www-form-urlencoded", utf16),
        ("application/vnd.ms-excel", windows_1252),
        ("multipart/form-data; boundary=cut", form.into_bytes()),
    ] {
        let member = app.member(Role::Enterprise).await;
        let data = member.post_as("/bulk-report", content_type, body).await.data();
        assert_eq!(data, json!({"accepted": 2, "rejected": []}), "{content_type}");
        let expected = [
            json!(["203.0.113.20", [18, 22], "2026-05-18T10:00:00Z", "Café, \"test\""]),
            json!(["203.0.113.21", [14], "2026-05-19T08:30:00Z", "two\nlines"]),
        ];
        assert_eq!(stored(&member).await, expected, "{content_type}");
    }
}

#[tokio::test]
async fn a_bad_row_is_named_and_costs_only_itself() {
    let app = App::start().await;
    let member = app.member(Role::Enterprise).await;
    let table = "IP,Categories,ReportDate\n192.0.2.1,22,\n192.0.2.999,22,\n10.0.0.1,22,\n\n\
        192.0.2.2,99,\n192.0.2.3,22,05/04/2026\n192.0.2.4,22,2025-01-01\n192.0.2.5,22,\n";
    insta::assert_json_snapshot!(member.post_as("/bulk-report", "text/csv", table).await.json());

    let reports = json!([{"ip": "192.0.2.6", "categories": [22]}, {"ip": "192.0.2.7"}, 5, {"ip": "192.0.2.8", "categories": 22, "timestamp": "2030-01-01"}]);
    insta::assert_json_snapshot!(
        member.post("/bulk-report", json!({"reports": reports})).await.json()
    );
    assert_eq!(member.get("/statistics").await.data()["total_reports"], 3);
}

#[tokio::test]
async fn the_caller_can_say_how_to_read_ambiguous_dates() {
    let app = App::start().await;
    let member = app.member(Role::Enterprise).await;
    member
        .post_as("/bulk-report?dates=month-first", "text/csv", "203.0.113.20,22,05/04/2026")
        .await
        .data();
    assert_eq!(stored(&member).await[0][2], "2026-05-04T00:00:00Z");
}

#[tokio::test]
async fn rows_of_one_burst_become_one_report_in_any_order() {
    let app = App::start().await;
    let member = app.member(Role::Enterprise).await;
    let table = "203.0.113.20,14,2026-05-18T10:06:00Z\n203.0.113.20,18,2026-05-18T10:03:00Z\n203.0.113.20,22,2026-05-18T10:00:00Z";
    assert_eq!(member.post_as("/bulk-report", "text/csv", table).await.data()["accepted"], 3);

    let expected = [
        json!(["203.0.113.20", [14], "2026-05-18T10:06:00Z", ""]),
        json!(["203.0.113.20", [18, 22], "2026-05-18T10:00:00Z", ""]),
    ];
    assert_eq!(stored(&member).await, expected);
}

#[tokio::test]
async fn a_call_over_the_quota_stores_and_charges_nothing() {
    let app = App::start_with(&[("quotas.enterprise.reports", "5")]).await;
    let member = app.member(Role::Enterprise).await;

    let refusal = member.post_as("/bulk-report", "text/csv", rows(6)).await;
    refusal.assert_refused(429, "Rate limit exceeded.");
    assert_eq!(refusal.header("x-ratelimit-remaining"), "5");
    assert_eq!(member.get("/statistics").await.data()["total_reports"], 0);
    assert_eq!(
        member.post_as("/bulk-report", "text/csv", rows(5)).await.header("x-ratelimit-remaining"),
        "0"
    );
}

#[tokio::test]
async fn ten_thousand_rows_are_the_most() {
    let app = App::start().await;
    let member = app.member(Role::Enterprise).await;
    let table = |count| format!("IP,Categories\n{}", rows(count));

    member
        .post_as("/bulk-report", "text/csv", table(10_001))
        .await
        .assert_refused(400, "more than 10000 rows");
    let reports = vec![json!({"ip": "192.0.2.1", "categories": [22]}); 10_001];
    member
        .post("/bulk-report", json!({"reports": reports}))
        .await
        .assert_refused(400, "more than 10000 entries");

    assert_eq!(
        member.post_as("/bulk-report", "text/csv", table(10_000)).await.data()["accepted"],
        10_000
    );
    assert_eq!(member.get("/statistics").await.data()["total_reports"], 10_000);
}

#[tokio::test]
async fn a_body_that_is_no_table_is_refused_with_its_cause() {
    let app = App::start().await;
    let member = app.member(Role::Enterprise).await;
    for (content_type, body, status, cause) in [
        ("text/csv", String::new(), 400, "empty"),
        ("text/csv", "IP,Comment\n192.0.2.1,hello".into(), 400, "no column of categories"),
        ("application/json", "{}".into(), 400, "Missing parameter 'reports'"),
        (
            "application/json",
            format!(r#"{{"reports": {}"#, "[".repeat(1_000_000)),
            400,
            "nested more than 16 levels",
        ),
        ("multipart/form-data; boundary=cut", "--cut--\r\n".into(), 400, "exactly one file"),
        ("text/csv", "x".repeat(16 * 1_024 * 1_024 + 1), 413, "limit of 16777216 bytes"),
    ] {
        member.post_as("/bulk-report", content_type, body).await.assert_refused(status, cause);
    }
}

mod real_data {
    use super::*;

    #[tokio::test]
    #[ignore = "needs REPUTE_TEST_DATA"]
    async fn both_kinds_of_escaped_quote_in_one_file_are_read() {
        let app = App::start().await;
        app.clock.advance(repute_core::Period::days(205));
        let member = app.member(Role::Enterprise).await;
        let file =
            std::fs::read(std::env::var("REPUTE_TEST_DATA").unwrap() + "/formats/bulk-report.csv")
                .unwrap();

        assert_eq!(member.post_as("/bulk-report", "text/csv", file).await.data()["accepted"], 2);
        let stored = stored(&member).await;
        assert_eq!(stored[0][2], "2026-12-18T14:00:37Z");
        assert!(stored[0][3].as_str().unwrap().contains(r#" "test", "#));
        assert!(stored[1][3].as_str().unwrap().contains(r#" "doubled" "#));
    }
}
