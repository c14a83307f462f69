//! The operator's side: the page, the command line, and grants without either.

use repute_core::Period;
use repute_core::account::Role;
use repute_core::dispute::Decision;
use repute_core::source::{Claim, Label};
use repute_core::testing::network;
use serde_json::json;

use super::{LISTED, form_of};
use crate::harness::App;
use crate::harness::browser::{Browser, between};
use crate::harness::program::{Program, eventually};

#[tokio::test]
async fn the_operator_sees_both_sides_and_the_owner_reads_the_note() {
    let app = App::start().await;
    app.accuse(LISTED, 5).await;
    let (mut owner, mut admin) = (app.browser_at(LISTED), app.administrator().await);
    let filed = owner.post(&form_of(LISTED), &[("statement", "<b>Mended</b>\0'; --")]).await;
    app.clock.advance(Period::HOUR);
    app.accuse(LISTED, 1).await;
    let member = app.member(Role::Free).await;
    member.post("/whitelist", json!({"ipAddress": LISTED, "reason": "Our monitor"})).await.data();

    let page = admin.read("/admin/disputes").await;
    let case = between(&page, "<dl", "</dl>");
    for told in ["&#60;b&#62;Mended", "6 reports", "1 since it was filed", "Our monitor"] {
        assert!(case.contains(told), "no {told} in {case}");
    }

    let ruling = |decision| [("decision", decision), ("note", "<i>It goes on</i>")];
    admin.post("/admin/disputes/1", &ruling("refused")).await.assert_leads_to("/admin/disputes");
    admin.post("/admin/disputes/1", &ruling("granted")).await.assert_says(400, "already refused");
    admin.post("/admin/disputes/2", &ruling("granted")).await.assert_says(400, "no dispute 2");
    assert!(member.score(LISTED).await >= 75);

    let outcome = app.browser().read(filed.header("Location")).await;
    assert!(outcome.contains("Refused.") && outcome.contains("&#60;i&#62;It goes on"), "{outcome}");
    assert!(admin.read("/admin/disputes/decided").await.contains("It goes on"));
    let trail = admin.read("/dashboard/audit/export").await;
    assert!(trail.contains("dispute_refused") && trail.contains("203.0.113.7 (dispute 1)"));
}

#[tokio::test]
async fn a_setting_grants_so_many_first_disputes_and_none_from_a_tor_exit() {
    let flags = [("disputes.grant_first", "true"), ("disputes.automatic_grants.most", "1")];
    let app = App::start_with(&flags).await;
    let (member, exit) = (app.member(Role::Free).await, "203.0.113.9");
    app.import("feed", &[("203.0.113.0/24", 90), ("2001:db8::/64", 90)]).await;
    let claim = Claim { confidence: 0, categories: Default::default(), seen_at: app.clock.now() };
    let (name, exits) =
        ("exits".parse().unwrap(), [exit, "2001:db8::1"].map(|it| (network(it), claim)));
    app.admin().import(&name, Some(Label::Tor), &exits, Period::DAY, drop).await.unwrap();
    app.settle().await;

    for (host, score) in [(exit, 90), ("2001:db8::2", 90), (LISTED, 0), ("203.0.113.8", 90)] {
        app.dispute(host).await.assert_leads_to("/dispute");
        assert_eq!(member.score(host).await, score, "{host}");
    }
    app.clock.advance(Period::days(7));
    app.accuse(LISTED, 1).await;
    app.settle_dispute(LISTED, Decision::Refused).await;
    assert_eq!((member.score(LISTED).await, app.waiting_disputes().await), (26, 3));
}

#[tokio::test]
async fn the_command_line_lists_and_grants_beside_a_server() {
    let program = Program::new().await;
    let key = program.member("sensor@example.org", "--role honeypot");
    let server = program.serve_with("--set trusted_proxies=127.0.0.1").await;
    let sensor = server.client(&key).await;
    sensor.report(LISTED).await.data();
    sensor.post("/whitelist", json!({"ipAddress": LISTED, "reason": "Our monitor"})).await.data();
    let mut owner = Browser::new(server.address, LISTED);
    let filed = owner.post(&form_of(LISTED), &[("statement", "Mended\n\u{1b}[2J")]).await;

    let list = program.ok("dispute list");
    assert!(list.contains(LISTED) && list.ends_with("Mended  [2J\n"), "{list}");
    assert!(program.ok("dispute vouches").contains("Our monitor"));
    let said = program.ok("dispute grant 1 --note Thanks");
    assert_eq!(said, "Dispute 1 about 203.0.113.7 is granted.\n");
    eventually("the grant arrives", async || sensor.score(LISTED).await == 0).await;

    assert!(owner.read(filed.header("Location")).await.contains("Thanks"));
    assert!(program.ok("dispute decided").contains("granted"));
    assert!(!program.ok("dispute list").contains(LISTED));
    program.run("dispute refuse 1").assert_refused("already granted");

    let link = program.ok("account reset operator@localhost");
    owner.follow(&link, "correct horse battery").await;
    owner.sign_in("operator@localhost", "correct horse battery").await;
    assert!(owner.read("/dashboard/audit/export").await.contains("dispute_granted"));
}
