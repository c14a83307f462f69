use std::fs::File;

use serde_json::json;

use super::{await_blacklist, await_score, column, running};
use crate::harness::program::{Outcome, Program};

#[tokio::test]
async fn the_summary_says_what_was_taken_and_what_was_skipped_and_why() {
    let program = Program::new().await;
    program.write(
        "list.txt",
        "# A feed\n203.0.113.7\n203.0.113.7\n10.0.0.1\nnonsense\n203.0.113.040\n\
         1.1.1.1\n198.51.100.0/24\n2001:db8::1\n192.0.2.1\n192.0.2.2\n",
    );
    let outcome = program.run("import list.txt --source feed --confidence 80");

    let summary = outcome.success().replace(column(&program.ok("source list"), "EXPIRES")[0], "…");
    insta::assert_snapshot!(summary, @r"
    Imported 6 entries into the source feed (plain list) and skipped 4 rows. They expire at ….
      1 row: not an address or range
        line 5: 'nonsense' is not an IPv4 or IPv6 address
      1 row: leading zeros
        line 6: '203.0.113.040' has leading zeros, which could be decimal or octal; write it without them
      1 row: special-purpose address or range
        line 4: '10.0.0.1' is not routed on the public internet
      1 row: duplicate
        line 3: 203.0.113.7 is on line 2 too
    Protected, and so never listed: 1 entry.
    At 75 or more, where firewalls block: 5 entries.
    ");
    assert!(outcome.stderr.contains("in the blacklist only with source=all"), "{outcome:?}");
}

#[tokio::test]
async fn the_advice_to_raise_the_confidence_is_given_only_where_it_would_help() {
    let program = Program::new().await;
    program.write("bare.txt", "203.0.113.7\n");
    program.write("rated.csv", "ip,confidence\n203.0.113.7,30\n");
    for (arguments, advised) in
        [("bare.txt", true), ("bare.txt --confidence 75", false), ("rated.csv", false)]
    {
        let outcome = program.run(&format!("import {arguments} --source feed"));
        outcome.success();
        assert_eq!(outcome.stderr.contains("again with --confidence 75"), advised, "{arguments}");
    }
}

#[tokio::test]
async fn a_rows_own_claims_win_over_the_flags() {
    let (program, _server, watcher) = running().await;
    program.write(
        "list.csv",
        "ip,confidence,categories,last_reported\n203.0.113.7,90,22,03/04/2020\n203.0.113.8,,,\n",
    );
    program.ok("import list.csv --source feed --confidence 60 --categories 14 --dates day-first");

    await_score(&watcher, "203.0.113.8", 60).await;
    assert_eq!(watcher.get("/check?ip=203.0.113.8").await.data()["categories"], json!([14]));
    let own = watcher.get("/check?ip=203.0.113.7").await.data();
    assert_eq!(own["abuseConfidencePercentage"], 90);
    assert_eq!(own["categories"], json!([22]));
    assert_eq!(own["lastReportedAt"], "2020-04-03T00:00:00Z");
}

#[tokio::test]
async fn importing_again_replaces_the_source() {
    let (program, _server, watcher) = running().await;
    for addresses in [["203.0.113.1", "203.0.113.2"], ["203.0.113.2", "203.0.113.3"]] {
        program.write("list.txt", addresses.join("\n"));
        program.ok("import list.txt --source feed --confidence 90");
        await_blacklist(&watcher, &addresses).await;
    }
    assert_eq!(watcher.score("203.0.113.1").await, 0);
}

#[tokio::test]
async fn a_dash_reads_standard_input() {
    let (program, _server, watcher) = running().await;
    program.write("list.txt", "203.0.113.7\n");
    let input = File::open(program.path("list.txt")).unwrap();
    Outcome::of(program.command("import - --source feed").stdin(input)).success();
    await_score(&watcher, "203.0.113.7", 50).await;
}

#[tokio::test]
async fn a_refused_file_leaves_the_source_as_it_was() {
    let program = Program::new().await;
    program.write("good.txt", "203.0.113.7\n");
    program.ok("import good.txt --source feed");
    let before = program.ok("source list");

    for (content, words) in [
        ("", "the file is empty"),
        ("# This feed is retired\n", "only comments or a header"),
        ("<!DOCTYPE html>\n<html><body>\n203.0.113.9\n</body></html>", "the file is HTML"),
        ("203.0.113.9\n11.0.0.0/8\n", "line 2: 11.0.0.0/8 is wider than the /10"),
        ("10.0.0.1\n", "no usable entry"),
    ] {
        program.write("bad.txt", content);
        let outcome = program.run("import bad.txt --source feed");
        outcome.assert_refused("nothing was imported from bad.txt");
        outcome.assert_refused(words);
    }
    program.run("import missing.txt --source feed").assert_refused("cannot open the file");
    program.run("import good.txt --source feed --confidence 101").assert_refused("0..=100");
    program.run("import good.txt --source feed --expires 14").assert_refused("such as 90s");

    assert_eq!(program.ok("source list"), before);
    let key = program.member("ann@example.org", "");
    let server = program.serve().await;
    let ann = server.client(&key).await;
    assert_eq!([ann.score("203.0.113.7").await, ann.score("203.0.113.9").await], [50, 0]);
}

#[tokio::test]
async fn a_list_over_a_limit_is_taken_with_the_setting_that_its_refusal_names() {
    let program = Program::new().await;
    program.write("wide.txt", "11.0.0.0/8\n");
    program.run("import wide.txt --source feed").assert_refused("--set import.widest_ipv4=N");
    program.ok("import wide.txt --source feed --set import.widest_ipv4=8");
}
