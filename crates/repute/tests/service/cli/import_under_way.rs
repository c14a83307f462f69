//! What holds between an import's first chunk and the commit that switches it on.

use repute_core::Timestamp;
use repute_store::Reader;

use super::{await_score, running};
use crate::harness::program::{Process, Program, eventually, wait_for};

const FIRST: &str = "2001:db8:0:0::1";
const LAST: &str = "2001:db8:3:ffff::1";

/// Imports a list that takes many chunks as the source `feed`.
fn begin_large_import(program: &Program) -> Process {
    let line = |number: u32| format!("2001:db8:{:x}:{:x}::1\n", number >> 16, number & 0xffff);
    program.write("large.txt", String::from_iter((0..4 << 16).map(line)));
    program.spawn("import large.txt --source feed --confidence 90")
}

async fn is_staging(reader: &mut Reader) -> bool {
    match reader.unused_import(Timestamp::MAX).await.unwrap() {
        Some(import) => reader.import_chunk(import, 0).await.unwrap().is_some(),
        None => false,
    }
}

#[tokio::test]
async fn an_import_that_is_killed_half_way_changes_nothing() {
    let program = Program::new().await;
    let key = program.member("ann@example.org", "");
    program.write("small.txt", "203.0.113.7\n");
    program.ok("import small.txt --source feed");
    let before = program.ok("source list");

    let store = program.database.open().await;
    let import = begin_large_import(&program);
    // While this transaction lasts, the import cannot finish.
    let turn = wait_for("the first chunk", async || {
        let mut transaction = store.write().await.unwrap();
        is_staging(&mut transaction).await.then_some(transaction)
    })
    .await;
    drop(import);
    turn.commit().await.unwrap();

    assert_eq!(program.ok("source list"), before);
    let server = program.serve().await;
    let ann = server.client(&key).await;
    assert_eq!([ann.score("203.0.113.7").await, ann.score(FIRST).await], [50, 0]);
    program.ok("import small.txt --source feed --confidence 60");
    await_score(&ann, "203.0.113.7", 60).await;
}

#[tokio::test]
async fn reports_are_stored_while_an_import_is_staged_and_it_appears_all_at_once() {
    let (program, _server, watcher) = running().await;
    let mut reader = program.database.open().await.read().await.unwrap();
    let mut import = begin_large_import(&program);

    let (mut sent, mut stored_meanwhile) = (0, 0);
    eventually("the import to take effect", async || {
        let was_staging = is_staging(&mut reader).await;
        sent += 1;
        watcher.report(&format!("2001:db8:ffff:{sent}::1")).await.data();
        stored_meanwhile += u32::from(was_staging && is_staging(&mut reader).await);
        watcher.score(FIRST).await == 90
    })
    .await;

    assert_eq!(watcher.score(LAST).await, 90);
    assert!(stored_meanwhile > 0, "every report waited for the import");
    let status = wait_for("the import to end", async || import.exit_status()).await;
    assert!(status.success(), "{}", import.output());
}
