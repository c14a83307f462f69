use super::{await_score, column, running};
use crate::harness::program::Program;

#[tokio::test]
async fn a_running_server_follows_a_suspension_and_its_end() {
    let (program, server, watcher) = running().await;
    let ann = server.client(&program.member("ann@example.org", "")).await;
    ann.report("203.0.113.7").await.data();

    let record = program.ok("reporter suspend ann@example.org");
    let cells = ["STANDING", "REPORTS", "LEADS", "CONFIRMED"].map(|it| column(&record, it)[0]);
    assert_eq!(cells, ["suspended", "1", "1", "0 (0%)"]);
    await_score(&watcher, "203.0.113.7", 0).await;
    program.ok("reporter reinstate ann@example.org");
    await_score(&watcher, "203.0.113.7", 26).await;
}

#[tokio::test]
async fn proposals_are_listed_and_decided() {
    let program = Program::new().await;
    for name in ["ann", "bob", "cy"] {
        program.ok(&format!("account add {name}@example.org"));
    }
    const PROPOSE: &str = "UPDATE accounts SET self_registered = TRUE;
                           INSERT INTO proposals VALUES (1, 'open', 0), (2, 'open', 0)";
    program.database.tamper(PROPOSE).await;
    let waiting = program.ok("reporter list --proposed");
    assert_eq!(column(&waiting, "EMAIL"), ["ann@example.org", "bob@example.org"]);

    program.ok("reporter approve ann@example.org");
    program.ok("reporter decline bob@example.org");
    assert!(program.run("reporter approve cy@example.org").stderr.contains("is not proposed"));
    let all = program.ok("reporter list");
    assert_eq!(column(&all, "STANDING"), ["established", "new", "new"]);
    assert_eq!(column(&all, "PROPOSAL"), ["approved", "declined", "none"]);
}
