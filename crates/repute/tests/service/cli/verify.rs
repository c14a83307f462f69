use super::{await_score, running};
use crate::harness::program::{Program, eventually};

#[tokio::test(flavor = "multi_thread")]
async fn verify_says_what_differs_and_a_running_server_follows_the_repair() {
    let (program, mut server, watcher) = running().await;
    watcher.report("203.0.113.7").await.data();
    let score = watcher.score("203.0.113.7").await;
    assert_eq!(
        program.ok("verify"),
        "Checked 1 address and the totals of 1 day: all matches the reports.\n"
    );

    server.process.stop("TERM").await;
    let damage = "DELETE FROM evidence WHERE account_id = 0;
                  DELETE FROM totals; DELETE FROM unsettled_totals";
    program.database.tamper(damage).await;
    let server = program.serve().await;
    let watcher = watcher.at(server.address);
    let total = async || watcher.get("/stats-public").await.data()["totalReports"].clone();
    assert_eq!((watcher.score("203.0.113.7").await, total().await), (0, 0.into()));

    let found = program.run("verify");
    assert_eq!(found.code, Some(3), "{found:?}");
    for line in ["203.0.113.7: the summary is missing", "total of all time: off by -1 reports"] {
        assert!(found.stdout.contains(line), "{found:?}");
    }

    assert!(program.ok("verify --repair").contains("and repaired"));
    await_score(&watcher, "203.0.113.7", score).await;
    eventually("the statistics to follow", async || total().await == 1).await;
    program.ok("verify");
}

#[tokio::test]
async fn verify_makes_no_database() {
    let program = Program::new().await;
    program.run("verify --database typo.db").assert_refused("there is no database at typo.db");
    assert!(!program.path("typo.db").exists());
}
