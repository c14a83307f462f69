//! `/reports/{ip}`, and the reports that a check includes.

use repute_core::Period;
use repute_core::account::{Role, Terms};
use serde_json::{Value, json};

use crate::harness::{App, Client};

async fn report_saying(member: &Client, comment: &str) {
    member
        .post("/report", json!({"ip": "2001:db8::7", "categories": [18, 22], "comment": comment}))
        .await
        .data();
}

fn comments(data: &Value) -> Value {
    data["reports"].as_array().unwrap().iter().map(|report| report["comment"].clone()).collect()
}

#[tokio::test]
async fn reports_come_in_pages_newest_first() {
    let app = App::start().await;
    let member = app.member(Role::Professional).await;
    for number in 1..=27 {
        report_saying(&member, &number.to_string()).await;
        app.clock.advance(Period::minutes(5));
    }
    report_saying(&member, "community confidence 49%").await;
    let page = async |query| member.get(&format!("/reports/2001:DB8::7?{query}")).await.data();

    assert_eq!(
        page("").await["pagination"],
        json!({"page": 1, "per_page": 25, "total": 27, "total_pages": 2})
    );
    assert_eq!(comments(&page("page=2").await), json!(["2", "1"]));
    assert_eq!(comments(&page("page=2&per_page=3").await), json!(["24", "23", "22"]));
    assert_eq!(comments(&page("page=4294967295").await), json!([]));
    assert_eq!(page("per_page=101").await["pagination"]["per_page"], 100);

    let check = member.get("/check?ip=2001:db8::7&include_reports=true").await.data();
    assert_eq!(check["reports"], page("per_page=10").await["reports"]);
    assert!(member.get("/check?ip=2001:db8::7").await.data().get("reports").is_none());
}

#[tokio::test]
async fn a_reporter_is_known_only_by_a_pseudonym_a_country_and_a_standing() {
    let app = App::start().await;
    let (first, second) = (app.member(Role::Professional).await, app.member(Role::Honeypot).await);
    report_saying(&first.from("192.0.2.50"), "mine").await;
    report_saying(&second, "theirs").await;
    app.clock.advance(Period::HOUR);
    report_saying(&app.another_key(&first).await, "mine again").await;

    let reports = first.get("/reports/2001:db8::7").await.data()["reports"].take();
    let pseudonym = &reports[0]["reporter"]["id"];
    let expected = json!({
        "id": 1, "reportedAt": "2026-06-01T12:00:00Z", "categories": [18, 22], "comment": "mine",
        "reporter": {"id": pseudonym, "countryCode": "DE", "standing": "established"},
    });
    assert_eq!(reports[2], expected);
    assert_ne!(&reports[1]["reporter"]["id"], pseudonym);
    assert_eq!(reports[1]["reporter"]["standing"], "sensor");

    let elsewhere = App::start().await;
    let same_account_id = elsewhere.member(Role::Professional).await;
    report_saying(&same_account_id, "").await;
    assert_ne!(
        &same_account_id.get("/reports/2001:db8::7").await.data()["reports"][0]["reporter"]["id"],
        pseudonym
    );
}

#[tokio::test]
async fn comments_are_for_their_author_and_the_operator_unless_shared() {
    for (shared, for_a_professional) in [("false", json!([null])), ("true", json!(["root@mx1"]))] {
        let app = App::start_with(&[("reports.share_comments", shared)]).await;
        let author = app.member(Role::Free).await;
        report_saying(&author, "root@mx1").await;
        let seen_by = async |member: Client| {
            comments(&member.get("/check?ip=2001:db8::7&include_reports=1").await.data())
        };

        assert_eq!(seen_by(author).await, json!(["root@mx1"]));
        assert_eq!(
            seen_by(app.member_on(Terms { administrator: true, ..Terms::new(Role::Free) }).await)
                .await,
            json!(["root@mx1"])
        );
        assert_eq!(seen_by(app.member(Role::Contributor).await).await, json!([null]));
        assert_eq!(seen_by(app.member(Role::Professional).await).await, for_a_professional);
    }
}

#[tokio::test]
async fn bad_parameters_are_named() {
    let app = App::start().await;
    let member = app.member(Role::Professional).await;
    for (path, parameter) in [
        ("nonsense", "'ip'"),
        ("%ff", "'ip'"),
        ("192.0.2.1?page=0", "'page'"),
        ("192.0.2.1?per_page=x", "'per_page'"),
    ] {
        member.get(&format!("/reports/{path}")).await.assert_refused(400, parameter);
    }
}
