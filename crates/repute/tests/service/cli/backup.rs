use std::fs;
use std::os::unix::fs::PermissionsExt;

use repute_store::Location;

use super::{await_blacklist, await_refusal, await_score, running};
use crate::harness::program::{Program, eventually};

fn names_in(program: &Program) -> Vec<String> {
    let files = fs::read_dir(program.database.folder()).unwrap();
    files.map(|file| file.unwrap().file_name().into_string().unwrap()).collect()
}

#[tokio::test(flavor = "multi_thread")]
async fn a_restore_takes_every_running_server_back() {
    let (program, _first, watcher) = running().await;
    let second = program.serve().await;
    let leaked = program.member("leaked@example.org", "");
    program.write("before.txt", "192.0.2.1\n");
    program.ok("import before.txt --source list --confidence 90");
    watcher.report("203.0.113.7").await.data();
    let score = watcher.score("203.0.113.7").await;
    assert!(program.ok("backup monday").starts_with("Backed up"));
    assert_eq!(program.path("monday").metadata().unwrap().permissions().mode() & 0o777, 0o600);

    let late = second.client(&program.member("late@example.org", "")).await;
    let lost = late.report("203.0.113.8").await.data()["reportId"].as_i64();
    watcher.report("203.0.113.9").await.data();
    program.write("after.txt", "192.0.2.2\n");
    program.ok("import after.txt --source list --confidence 90");
    program.ok(&format!("key revoke {leaked}"));
    program.ok("protect add 198.51.100.0/28");
    await_blacklist(&watcher, &["192.0.2.2"]).await;

    program.run("restore monday").assert_refused("add --replace");
    let restored = program.run("restore monday --replace");
    assert!(restored.success().starts_with("Restored 1 report and 3 accounts"), "{restored:?}");
    assert!(restored.stderr.contains("key 3 was revoked after the backup"), "{restored:?}");
    assert!(restored.stderr.contains("198.51.100.0/28 was protected"), "{restored:?}");

    await_refusal(&late).await;
    for node in [watcher.clone(), watcher.at(second.address)] {
        await_score(&node, "203.0.113.8", 0).await;
        await_blacklist(&node, &["192.0.2.1"]).await;
        assert_eq!(node.score("203.0.113.7").await, score);
        eventually("the quota to go back", async || node.usage().await[1] == 1).await;
    }
    assert!(watcher.report("203.0.113.10").await.data()["reportId"].as_i64() > lost);
    await_score(&watcher.at(second.address), "203.0.113.10", score).await;
    program.ok("verify");
}

#[tokio::test]
async fn a_backup_overwrites_only_a_backup_and_only_when_told_to() {
    let program = Program::new().await;
    program.run("backup monday").assert_refused("there is no Repute database");
    assert_eq!(names_in(&program), [""; 0]);
    program.member("a@example.org", "");
    program.ok("backup monday");
    let first = fs::read(program.path("monday")).unwrap();
    program.member("b@example.org", "");

    program.run("backup monday").assert_refused("add --overwrite");
    program.run("account list --database monday").assert_refused("use `repute restore`");
    assert!(fs::read(program.path("monday")).unwrap() == first);
    program.write("notes", "mine");
    program.run("backup notes --overwrite").assert_refused("only a backup is ever overwritten");
    program.run("backup . --overwrite").assert_refused("only a backup is ever overwritten");
    program.run("backup nowhere/monday").assert_refused("No such file");

    program.ok("backup monday --overwrite");
    assert!(program.ok("restore monday --database new.db").contains("2 accounts"));
    assert!(!names_in(&program).iter().any(|name| name.contains("partial")));
}

#[tokio::test]
async fn a_file_that_is_not_a_whole_backup_is_refused_and_changes_nothing() {
    let program = Program::new().await;
    program.member("anna@example.org", "");
    program.ok("backup whole");
    program.ok("account add other@example.org --database plain.db");
    program.member("kept@example.org", "");
    let whole = fs::read(program.path("whole")).unwrap();
    let mut changed = whole.clone();
    changed[whole.windows(5).position(|bytes| bytes == b"anna@").unwrap()] = b'h';

    for (content, words) in [
        (&[][..], "is empty"),
        (b"203.0.113.7\n", "not a backup"),
        (&fs::read(program.path("plain.db")).unwrap(), "not one that `repute backup` wrote"),
        (&whole[..40], "cut short after 40 bytes"),
        (&whole[..whole.len() - 1], "cut short"),
        (&[&whole[..], b"\n"].concat(), "damaged"),
        (&changed, "damaged"),
    ] {
        program.write("suspect", content);
        program.run("restore suspect --replace").assert_refused(words);
        program.run("restore suspect --database new.db").assert_refused(words);
    }
    program.run("restore missing").assert_refused("No such file");
    program.run("restore .").assert_refused("not a regular file");
    assert!(program.ok("account list").contains("kept@") && !program.path("new.db").exists());
}

#[tokio::test(flavor = "multi_thread")]
async fn a_running_server_stops_writing_to_a_database_from_a_newer_version() {
    let (program, server, watcher) = running().await;
    watcher.report("203.0.113.7").await.data();
    program.database.tamper("UPDATE repute_schema SET version = version + 1").await;

    assert_eq!(watcher.report("203.0.113.8").await.status, 503);
    assert!(watcher.score("203.0.113.7").await > 0);
    eventually("the log to say why", async || {
        let failures = server.process.logged("following the change log failed");
        failures.iter().any(|line| line.to_string().contains("run a newer Repute"))
    })
    .await;
    for command in ["backup monday", "verify"] {
        program.run(command).assert_refused("run a newer Repute");
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn an_installation_moves_to_postgresql() {
    let (small, large) = (Program::new().await, Program::new().await);
    small.run("move --database a.db --to b.db").assert_refused("postgres:// URL");
    // The rest needs the suite's run on PostgreSQL.
    let Location::Postgres(url) = &large.database.location else { return };
    let move_up = format!("move --database a.db --to {url}");
    small.run(&move_up).assert_refused("there is no Repute database");
    small.ok("account add a@example.org --database a.db");
    let key = small.ok("key create a@example.org --database a.db");
    let mut server = small.serve_with("--database a.db").await;
    let client = server.client(key.trim()).await;
    client.report("203.0.113.7").await.data();
    let score = client.score("203.0.113.7").await;
    server.process.stop("TERM").await;

    assert!(small.ok(&move_up).starts_with("Copied 1 report and 2 accounts"));
    small.run(&move_up).assert_refused("add --replace");
    let server = large.serve().await;
    let client = client.at(server.address);
    assert_eq!(client.score("203.0.113.7").await, score);
    assert_eq!(client.report("203.0.113.8").await.data()["reportId"], 2);
    large.member("b@example.org", "");
    large.ok("verify");
}
