//! Which reports a grant sets aside, and that nothing brings them back.

use repute_core::Period;
use repute_core::account::{Role, Standing};
use repute_core::score::HalfLife;
use repute_engine::TermsChange;
use serde_json::json;

use super::LISTED;
use crate::harness::App;

#[tokio::test]
async fn a_report_right_after_the_grant_joins_no_old_burst_and_counts_alone() {
    let app = App::start().await;
    let member = app.member(Role::Enterprise).await;
    let old = member.report_with(LISTED, json!({"categories": [46]})).await.data();
    app.accuse(LISTED, 5).await;
    app.clear(LISTED).await;
    assert_eq!(member.score(LISTED).await, 0);
    assert_eq!(app.stored_reports().await.len(), 6);

    assert_ne!(member.report(LISTED).await.data()["reportId"], old["reportId"]);
    assert_eq!(member.score(LISTED).await, 26);
    let shown = member.get(&format!("/reports/{LISTED}")).await.data();
    assert_eq!(shown["reports"].as_array().unwrap().len(), 1, "{shown}");

    app.accuse(LISTED, 4).await;
    assert_eq!(member.listed("").await, [LISTED]);
}

#[tokio::test]
async fn a_late_report_of_an_earlier_date_is_stored_once_and_revives_nothing() {
    let app = App::start().await;
    let (member, start) = (app.member(Role::Honeypot).await, app.clock.now());
    let old = member.report(LISTED).await.data();
    app.clock.advance(Period::HOUR);
    app.clear(LISTED).await;
    let granted_at = app.clock.now();
    app.clock.advance(Period::minutes(1));
    let send = async |at| member.report_with(LISTED, json!({"timestamp": at})).await.data();

    assert_eq!(send(start).await["reportId"], old["reportId"]);
    let just_before = granted_at.minus(Period::seconds(1));
    assert_eq!(send(just_before).await["reportId"], send(just_before).await["reportId"]);
    assert_eq!(member.score(LISTED).await, 0);

    send(granted_at).await;
    assert_eq!(member.score(LISTED).await, 58);
    let marks = Vec::from_iter(app.stored_reports().await.iter().map(|it| it.set_aside_at));
    assert_eq!(marks, [Some(granted_at), Some(granted_at), None]);
}

#[tokio::test]
async fn no_recount_brings_a_report_back() {
    const TWIN: &str = "203.0.113.8";
    let app = App::start_with(&[("reports.keep", "30d")]).await;
    let member = app.member(Role::Enterprise).await;
    for _ in 0..3 {
        member.report(LISTED).await.data();
        app.clock.advance(Period::days(5));
    }
    app.clear(LISTED).await;
    for address in [LISTED, TWIN] {
        member.report(address).await.data();
    }
    let agree = async |app: &App, after: &str| {
        app.settle().await;
        let member = member.at(app.server.address);
        let [ours, twin] = [member.check(LISTED).await, member.check(TWIN).await];
        assert_eq!(ours["totalReports"], 1, "after {after}");
        assert_eq!(ours["abuseConfidencePercentage"], twin["abuseConfidencePercentage"], "{after}");
    };

    let sensor = TermsChange { standing: Some(Standing::Sensor), ..Default::default() };
    app.change(&member, sensor).await;
    agree(&app, "reweighing").await;
    member.post("/withdraw", json!({"reportId": 2})).await.data();
    agree(&app, "a withdrawal").await;
    let app = app.restart(|settings| settings.score.half_life = HalfLife(Period::days(30))).await;
    agree(&app, "a new half-life").await;
    app.clock.advance(Period::days(17));
    agree(&app, "pruning").await;
    assert_eq!(app.stored_reports().await.len(), 3, "one is pruned, and one withdrawn");
}

#[tokio::test]
async fn any_host_of_a_slash_64_clears_all_of_it_and_nothing_else() {
    let app = App::start().await;
    let hosts = ["2001:db8:0:1::", "2001:db8:0:1::7", "2001:db8:0:1:ffff:ffff:ffff:ffff"];
    let neighbour = "2001:db8:0:2::";
    for address in hosts.into_iter().chain([neighbour]) {
        app.accuse(address, 5).await;
    }
    let (form, fields) = (super::form_of(hosts[1]), [("statement", "Mended.")]);
    app.browser_at(neighbour).post(&form, &fields).await.assert_says(403, "proves no control");
    app.browser_at("2001:db8:0:1::abc").post(&form, &fields).await.assert_leads_to("/dispute");
    app.dispute(hosts[0]).await.assert_says(409, "already waiting");

    app.administrator().await.post("/admin/disputes/1", &[("decision", "granted")]).await;
    let member = app.member(Role::Enterprise).await;
    assert_eq!(member.listed("source=all&confidenceMinimum=1").await, [neighbour]);
    assert_eq!(member.score("2001:db8:0:1::abc").await, 0);
}

#[tokio::test]
async fn a_host_that_only_its_network_lists_clears_it_until_three_are_reported_anew() {
    const FRESH: &str = "2001:db8:0:1::abc";
    let app = App::start().await;
    let member = app.member(Role::Enterprise).await;
    let hosts = ["2001:db8:0:1::1", "2001:db8:0:1::2", "2001:db8:0:1::3"];
    for host in hosts {
        app.accuse(host, 5).await;
    }
    let page = app.browser().read(&format!("/ip/{FRESH}")).await;
    assert!(page.contains("fades to 0 on") && page.contains("Dispute the listing"), "{page}");

    app.clear(FRESH).await;
    for host in hosts {
        assert_eq!(member.score(FRESH).await, 0, "before {host} is reported again");
        app.accuse(host, 5).await;
    }
    assert!(member.score(FRESH).await >= 75);
}

#[tokio::test]
async fn a_grant_shows_in_the_accusers_record_and_makes_no_new_lead() {
    let app = App::start().await;
    let (early, late) = (app.member(Role::Free).await, app.member(Role::Free).await);
    early.report(LISTED).await.data();
    app.import("feed", &[(LISTED, 90)]).await;
    app.clear(LISTED).await;
    late.report(LISTED).await.data();

    for (member, expected) in [(early, (1, 1)), (late, (0, 0))] {
        let rules = &app.server.engine.settings().standing;
        let record = app.admin().reporter(member.email(), rules).await.unwrap().record;
        assert_eq!((record.leads, record.disputed), expected);
    }
}

#[tokio::test]
async fn withdrawing_a_keys_part_of_a_burst_brings_back_none_of_the_rest() {
    let app = App::start().await;
    let stolen = app.member(Role::Free).await;
    let honest = app.another_key(&stolen).await;
    stolen.report(LISTED).await.data();
    honest.report_with(LISTED, json!({"categories": [25]})).await.data();
    app.accuse(LISTED, 5).await;
    app.clear(LISTED).await;
    honest.report(LISTED).await.data();

    stolen.post("/withdraw", json!({"since": "2026-06-01T00:00:00Z"})).await.data();
    assert_eq!(honest.score(LISTED).await, 26);
    assert_eq!(app.differences(false).await, [""; 0]);
}
