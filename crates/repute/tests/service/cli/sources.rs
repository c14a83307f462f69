use repute_core::Period;
use repute_core::testing::time;

use super::{await_blacklist, await_score, column, running};
use crate::harness::program::{Program, eventually};

#[tokio::test]
async fn sources_are_listed_with_their_size_and_lifetime() {
    let program = Program::new().await;
    program.write("one.txt", "203.0.113.7\n");
    program.write("two.txt", "203.0.113.7\n203.0.113.8\n");
    program.ok("import one.txt --source weekly");
    program.ok("import two.txt --source daily --expires 36h");

    let list = program.ok("source list");
    assert_eq!(column(&list, "NAME"), ["daily", "weekly"]);
    assert_eq!(column(&list, "ENTRIES"), ["2", "1"]);
    let spans = column(&list, "IMPORTED").into_iter().zip(column(&list, "EXPIRES"));
    let lifetimes = Vec::from_iter(spans.map(|(from, until)| time(until).since(time(from))));
    assert_eq!(lifetimes, [Period::hours(36), Period::days(14)]);
}

#[tokio::test]
async fn an_expired_source_is_marked() {
    let program = Program::new().await;
    program.write("list.txt", "203.0.113.7\n");
    program.ok("import list.txt --source brief --expires 1s");
    eventually("the mark", async || program.ok("source list").contains("(expired)")).await;
}

#[tokio::test]
async fn a_running_server_drops_a_removed_source_and_keeps_the_others() {
    let (program, _server, watcher) = running().await;
    program.write("list.txt", "203.0.113.7\n");
    program.ok("import list.txt --source mild --confidence 30");
    program.ok("import list.txt --source harsh --confidence 90");
    await_blacklist(&watcher, &["203.0.113.7"]).await;

    assert_eq!(program.ok("source remove harsh"), "Removed the source harsh.\n");
    await_score(&watcher, "203.0.113.7", 30).await;
    await_blacklist(&watcher, &[]).await;
    program.run("source remove harsh").assert_refused("there is no source called 'harsh'");
}

#[tokio::test]
async fn tor_exits_are_imported_only_as_a_label() {
    let (program, _server, watcher) = running().await;
    program.write("exits.txt", "ExitNode 00AB\nExitAddress 203.0.113.7 2026-06-01 00:00:00\n");
    let import = |options| program.run(&format!("import exits.txt --source exits {options}"));
    import("").assert_refused("--label tor");
    import("--label vpn").assert_refused("not one of tor");
    import("--label tor --confidence 90").assert_refused("--confidence");

    assert!(import("--label tor").success().contains("changes no score"));
    assert_eq!(column(&program.ok("source list"), "LABEL"), ["tor"]);
    eventually("the label", async || watcher.check("203.0.113.7").await["isTor"] == true).await;
    assert_eq!(watcher.score("203.0.113.7").await, 0);
}
