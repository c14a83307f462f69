//! AbuseIPDB's dialect. `scripts/fleet/run` adds its real clients.

use repute_core::Period;
use repute_core::account::Role;
use reqwest::Method;
use serde_json::{Value, json};

use super::{ATTACKER, MIDNIGHT, assert_fields};
use crate::harness::{Answer, App, Client};

async fn send(client: &Client, method: Method, path: &str, body: &str) -> Answer {
    let request = client.raw(method, &format!("/abuseipdb/api/v2{path}"));
    Answer::to(request.header("Key", client.key.as_deref().unwrap_or("")).body(body.to_owned()))
        .await
}

async fn get(client: &Client, path: &str) -> Answer {
    send(client, Method::GET, path, "").await
}

#[track_caller]
fn assert_error(answer: &Answer, status: u16, parameter: Option<&str>, start: &str) {
    let error = &answer.json()["errors"][0];
    assert_eq!((answer.status, &error["status"]), (status, &json!(status)), "{error}");
    assert_eq!(error["source"]["parameter"].as_str(), parameter, "{error}");
    assert!(error["detail"].as_str().unwrap().starts_with(start), "{error}");
}

#[tokio::test]
async fn a_report_is_merged_however_it_is_sent_and_can_be_checked_and_cleared() {
    let app = App::start().await;
    let member = app.member(Role::Free).await.from("192.0.2.9");
    for (query, body) in [
        ("", "comment=cut+%C3&ip=203.0.113.7&categories=18,22"),
        ("?ip=203.0.113.7&categories=45", ""),
        ("", r#"{"ip": "203.0.113.7", "categories": "22"}"#),
    ] {
        let reported = send(&member, Method::POST, &format!("/report{query}"), body).await;
        assert_eq!(
            (reported.data()["ipAddress"].as_str(), reported.rate()[0]),
            (Some(ATTACKER), "50")
        );
    }

    let mut checked = get(&member, "/check?ipAddress=203.0.113.7&verbose").await.data();
    assert!(checked["reports"][0]["reporterId"].take().is_u64());
    let expected = json!({
        "ipAddress": ATTACKER, "isPublic": true, "ipVersion": 4, "isWhitelisted": false,
        "abuseConfidenceScore": member.score(ATTACKER).await, "countryCode": "NL",
        "countryName": "Netherlands", "usageType": "Unknown", "isp": "Example Net NL",
        "domain": null, "hostnames": [], "isTor": false, "totalReports": 1, "numDistinctUsers": 1,
        "lastReportedAt": "2026-06-01T12:00:00+00:00",
        "reports": [{
            "reportedAt": "2026-06-01T12:00:00+00:00", "comment": "cut \u{fffd}",
            "categories": [16, 18, 22], "reporterId": null,
            "reporterCountryCode": "DE", "reporterCountryName": "Germany",
        }],
    });
    assert_eq!(checked, expected);
    assert_eq!(member.usage().await, [2, 3]);

    let cleared = send(&member, Method::DELETE, "/clear-address?ipAddress=203.0.113.7", "").await;
    assert_eq!(cleared.text, r#"{"data":{"numReportsDeleted":1}}"#);
    assert_eq!(member.score(ATTACKER).await, 0);
}

#[tokio::test]
async fn counts_and_pages_keep_to_the_age_asked_for_and_hide_others_comments() {
    let app = App::start().await;
    let reader = app.member(Role::Professional).await;
    for days in [1, 2, 3, 40] {
        let fields =
            json!({"timestamp": app.clock.now().minus(Period::days(days)), "comment": "mx1"});
        app.member(Role::Free).await.report_with(ATTACKER, fields).await.data();
    }
    for (age, count) in [("", 3), ("2", 2), ("90", 4)] {
        let checked =
            get(&reader, &format!("/check?ipAddress={ATTACKER}&maxAgeInDays={age}")).await;
        assert_fields(&checked.data(), json!({"totalReports": count, "numDistinctUsers": count}));
    }

    let first = get(&reader, "/reports?ipAddress=203.0.113.7&perPage=2").await.data();
    assert_fields(&first, json!({"total": 3, "count": 2, "lastPage": 2, "previousPageUrl": null}));
    let (_, next) = first["nextPageUrl"].as_str().unwrap().split_once("/abuseipdb/api/v2").unwrap();
    let last = get(&reader, next).await.data();
    assert_fields(&last, json!({"page": 2, "count": 1, "perPage": 2, "nextPageUrl": null}));
    assert_fields(
        &last["results"][0],
        json!({"reportedAt": "2026-05-29T12:00:00+00:00", "comment": ""}),
    );
}

#[tokio::test]
async fn the_blacklist_is_filtered_before_it_is_cut() {
    let app = App::start().await;
    let entries =
        [("192.0.2.1", 100), ("203.0.113.1", 90), ("2001:db8::1", 80), ("198.51.100.0/24", 100)];
    app.import("feed", &entries).await;
    let reader = app.member(Role::Contributor).await;
    let expected = json!({
        "meta": {"generatedAt": "2026-06-01T12:00:00+00:00"},
        "data": [{"ipAddress": "192.0.2.1", "countryCode": "DE", "abuseConfidenceScore": 100, "lastReportedAt": "2026-06-01T12:00:00+00:00"}],
    });
    assert_eq!(get(&reader, "/blacklist").await.json(), expected);
    assert_eq!(
        get(&reader, "/blacklist?confidenceMinimum=25").await.data()[2]["countryCode"],
        "JP"
    );

    for (query, lines) in [
        ("limit=2", "192.0.2.1\n203.0.113.1\n"),
        ("ipVersion=6&limit=1", "2001:db8::1\n"),
        ("onlyCountries=nl,JP", "203.0.113.1\n2001:db8::1\n"),
        ("exceptCountries=DE&limit=1", "203.0.113.1\n"),
    ] {
        let list =
            get(&reader, &format!("/blacklist?plaintext&confidenceMinimum=25&{query}")).await;
        assert_eq!(list.text, lines, "{query}");
    }
}

#[tokio::test]
async fn a_block_costs_one_check_and_its_width_goes_by_role() {
    let app = App::start().await;
    app.accuse(ATTACKER, 2).await;
    let (free, professional) = (app.member(Role::Free).await, app.member(Role::Professional).await);
    let expected = json!({
        "networkAddress": "203.0.113.0", "netmask": "255.255.255.0", "minAddress": "203.0.113.1",
        "maxAddress": "203.0.113.254", "numPossibleHosts": 254, "addressSpaceDesc": "Internet",
        "reportedAddress": [{
            "ipAddress": ATTACKER, "numReports": 2, "mostRecentReport": "2026-06-01T12:00:00+00:00",
            "abuseConfidenceScore": professional.score(ATTACKER).await, "countryCode": "NL",
        }],
    });
    assert_eq!(get(&free, "/check-block?network=203.0.113.9/24").await.data(), expected);

    for (network, statuses) in [
        ("203.0.0.0/16", [402, 200]),
        ("203.0.0.0/15", [402, 402]),
        ("2001:db8::/64", [200, 200]),
        ("2001:db8::/48", [402, 200]),
        ("::/0", [402, 402]),
    ] {
        let path = format!("/check-block?network={network}");
        assert_eq!(
            [get(&free, &path).await.status, get(&professional, &path).await.status],
            statuses
        );
    }
    assert_eq!(free.usage().await, [2, 0]);
}

#[tokio::test]
async fn a_block_shows_and_counts_only_what_is_young_enough() {
    let app = App::start().await;
    let member = app.member(Role::Free).await;
    for day in ["2026-04-20", "2026-05-20", "2026-05-29"] {
        member.report_with(ATTACKER, json!({"timestamp": day})).await.data();
    }
    for (days, reports) in [(365, json!(3)), (30, json!(2)), (5, json!(1)), (1, json!(null))] {
        let path = format!("/check-block?network=203.0.113.0/24&maxAgeInDays={days}");
        assert_eq!(get(&member, &path).await.data()["reportedAddress"][0]["numReports"], reports);
    }
}

#[tokio::test]
async fn a_bad_row_costs_only_itself() {
    let app = App::start().await;
    let member = app.member(Role::Enterprise).await;
    let csv = "IP,Categories,ReportDate,Comment\n192.0.2.1,\"18,22\",,\"a \\\"b\\\", c\"\n\
               10.0.0.1,22,,\n192.0.2.2,99,,\n";
    let invalid = |error, input, row: u8| json!({"error": error, "input": input, "rowNumber": row});
    let invalid: [Value; 2] =
        [invalid("Invalid IP", "10.0.0.1", 3), invalid("Invalid Category", "192.0.2.2", 4)];
    let answer = send(&member, Method::POST, "/bulk-report", csv).await;
    assert_eq!(answer.data(), json!({"savedReports": 1, "invalidReports": invalid}));
    assert_eq!(app.stored_reports().await[0].comment, r#"a "b", c"#);
}

#[tokio::test]
async fn refusals_have_the_dialects_form() {
    let app = App::start_with(&[("quotas.free.checks", "1")]).await;
    let (free, check) = (app.member(Role::Free).await, "/check?ipAddress=::1");
    for stranger in [app.anonymous(), free.with_key("wrong")] {
        assert_error(&get(&stranger, check).await, 401, None, "Authentication failed.");
    }
    for (path, status, parameter, start) in [
        ("/check?ipAddress=x", 422, Some("ipAddress"), "The ip address must be a valid"),
        ("/check", 422, Some("ipAddress"), "Missing"),
        ("/check?ipAddress=::1&maxAgeInDays=366", 422, Some("maxAgeInDays"), "The max age in days"),
        ("/check-block?network=192.0.2.0/23", 402, Some("network"), "Your plan"),
        ("/blacklist", 403, None, "Your role"),
        ("/reports?ipAddress=::1", 403, None, "Your role"),
        ("/report", 405, None, "This endpoint"),
        ("/nothing", 404, None, "There is no"),
    ] {
        assert_error(&get(&free, path).await, status, parameter, start);
    }
    assert_error(&send(&free, Method::POST, "/bulk-report", "").await, 403, None, "Your role");
    let malformed = send(&free, Method::POST, "/report", "ip=203.0.113&categories=22").await;
    assert_error(&malformed, 422, Some("ip"), "The ip address must be a valid");
    let private = send(&free, Method::POST, "/report", "ip=10.0.0.1&categories=22").await;
    assert_error(&private, 422, Some("ip"), "Invalid parameter 'ip': 10.0.0.1 is not routed");

    let by_query = format!("{check}&key={}", free.key.as_ref().unwrap());
    assert_eq!(get(&app.anonymous(), &by_query).await.data()["isPublic"], false);
    let spent = get(&free, check).await;
    assert_error(&spent, 429, None, "Daily rate limit of 1 requests exceeded for this endpoint.");
    let times = ["Retry-After", "X-RateLimit-Reset"].map(|name| spent.header(name));
    assert_eq!((spent.rate(), times), (["1", "0"], ["43200", MIDNIGHT]));
}
