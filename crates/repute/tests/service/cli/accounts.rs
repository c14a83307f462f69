use repute_core::ReportId;
use serde_json::json;

use super::{await_refusal, await_score, column, running};
use crate::harness::program::{Program, eventually};

#[tokio::test]
async fn accounts_are_listed_with_their_terms() {
    let program = Program::new().await;
    let added = program.run("account add Ann@Example.org");
    assert_eq!(column(&added.success(), "EMAIL"), ["ann@example.org"]);
    assert!(added.stderr.contains("`repute key create ann@example.org`"));
    program.ok("account add bob@example.org --role business --standing new --licences 3");
    program.ok("account add pot@example.org --role honeypot");
    program.ok("account disable pot@example.org");

    let list = program.ok("account list");
    assert_eq!(column(&list, "ROLE"), ["free", "business", "honeypot"]);
    assert_eq!(column(&list, "STANDING"), ["established", "new", "sensor"]);
    assert_eq!(column(&list, "LICENCES"), ["1", "3", "1"]);
    assert_eq!(column(&list, "STATE"), ["active", "active", "disabled"]);
}

#[tokio::test]
async fn a_running_server_follows_a_new_role_and_licences() {
    let (program, server, _) = running().await;
    let ann = server.client(&program.member("ann@example.org", "")).await;
    for (terms, limit) in [("--role business", "100000"), ("--licences 3", "300000")] {
        program.ok(&format!("account set ann@example.org {terms}"));
        eventually(terms, async || {
            ann.get("/verify-key").await.header("x-ratelimit-limit") == limit
        })
        .await;
    }
}

#[tokio::test]
async fn the_operator_can_allow_more_licences_and_lowering_that_takes_none_away() {
    let program = Program::new().await;
    program.ok("account add ann@example.org --licences 50 --set accounts.most_licences=50");
    assert_eq!(
        column(&program.ok("account set ann@example.org --role business"), "LICENCES"),
        ["50"]
    );
}

#[tokio::test]
async fn a_new_standing_reweighs_earlier_reports() {
    let (program, server, watcher) = running().await;
    let ann = server.client(&program.member("ann@example.org", "")).await;
    ann.report("203.0.113.7").await.data();

    program.ok("account set ann@example.org --standing sensor");
    await_score(&watcher, "203.0.113.7", 58).await;
}

#[tokio::test]
async fn a_disabled_account_is_refused_until_it_is_enabled() {
    let (program, server, _) = running().await;
    let key = program.member("ann@example.org", "");
    let ann = server.client(&key).await;

    program.ok("account disable ann@example.org");
    await_refusal(&ann).await;
    program.ok("account enable ann@example.org");
    server.client(&key).await;
}

#[tokio::test]
async fn a_removed_account_loses_its_keys_and_comments_and_its_reports_still_count() {
    let (program, server, watcher) = running().await;
    let ann = server.client(&program.member("ann@example.org", "")).await;
    let report = json!({"ip": "203.0.113.7", "categories": [22], "comment": "on our mail host"});
    ann.post("/report", report).await.data();

    let said = program.ok("account remove ann@example.org");
    assert_eq!(said, "Removed ann@example.org and its keys.\n");
    await_refusal(&ann).await;
    let mut reader = program.database.open().await.read().await.unwrap();
    eventually("the comment to go", async || {
        reader.reports_after(ReportId(0), 1).await.unwrap()[0].comment.is_empty()
    })
    .await;
    assert_eq!(watcher.score("203.0.113.7").await, 26);
}

#[tokio::test]
async fn a_mistake_is_named_and_changes_nothing() {
    let program = Program::new().await;
    let before = program.ok("account add ann@example.org");
    for (arguments, words) in [
        ("add ANN@example.org --role business", "already an account for ann@example.org"),
        ("add bob", "'bob' is not a mail address"),
        ("add bob@example.org --role pro", "'pro' is not one of free, contributor"),
        ("set ann@example.org --standing old", "'old' is not one of new, established, sensor"),
        ("set ann@example.org --licences 21", "runs from 1 to 20"),
        ("set ann@example.org", "say what to change"),
        ("set bob@example.org --role free", "no account for bob@example.org"),
        ("disable bob@example.org", "no account for bob@example.org"),
        ("enable bob@example.org", "no account for bob@example.org"),
        ("remove bob@example.org", "no account for bob@example.org"),
    ] {
        program.run(&format!("account {arguments}")).assert_refused(words);
    }
    assert_eq!(program.ok("account list"), before);
}
