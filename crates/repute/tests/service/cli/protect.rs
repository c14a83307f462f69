use super::{await_blacklist, await_score, column, running};
use crate::harness::program::Program;

#[tokio::test]
async fn a_protected_address_leaves_check_and_list_until_its_protection_ends() {
    let (program, server, watcher) = running().await;
    for number in 0..5 {
        let witness = server.client(&program.member(&format!("w{number}@example.org"), "")).await;
        witness.report("203.0.113.7").await.data();
    }
    let score = watcher.score("203.0.113.7").await;
    await_blacklist(&watcher, &["203.0.113.7"]).await;

    assert_eq!(program.ok("protect add 203.0.113.0/24"), "Protected 203.0.113.0/24.\n");
    await_score(&watcher, "203.0.113.7", 0).await;
    await_blacklist(&watcher, &[]).await;

    let said = program.ok("protect remove 203.0.113.0/24");
    assert_eq!(said, "203.0.113.0/24 is no longer protected.\n");
    await_score(&watcher, "203.0.113.7", score).await;
    await_blacklist(&watcher, &["203.0.113.7"]).await;
}

#[tokio::test]
async fn the_list_shows_built_in_and_added_ranges_with_their_reasons() {
    let program = Program::new().await;
    program.ok("protect add ::ffff:203.0.113.7 --reason Office");
    program.ok("protect remove 8.8.8.8");

    let list = program.ok("protect list");
    let rows = Vec::from_iter(column(&list, "RANGE").into_iter().zip(column(&list, "REASON")));
    assert!(rows.contains(&("203.0.113.7", "Office")), "{list}");
    assert!(rows.contains(&("162.158.0.0/15", "Cloudflare")), "{list}");
    assert!(!list.contains("8.8.8.8"), "{list}");
}

#[tokio::test]
async fn removing_a_range_says_if_a_wider_one_still_covers_it() {
    let program = Program::new().await;
    program.ok("protect add 162.158.1.0/24");
    let said = program.ok("protect remove 162.158.1.0/24");
    assert!(said.contains("still protected as part of 162.158.0.0/15"), "{said}");
}

#[tokio::test]
async fn a_mistake_is_named_and_changes_nothing() {
    let program = Program::new().await;
    let before = program.ok("protect list");
    for (arguments, words) in [
        ("add example.org", "'example.org' is not"),
        ("add 203.0.113.040", "leading zeros"),
        ("remove 203.0.113.7", "203.0.113.7 is not protected"),
        ("remove 162.158.1.1", "protected as part of 162.158.0.0/15"),
    ] {
        program.run(&format!("protect {arguments}")).assert_refused(words);
    }
    assert_eq!(program.ok("protect list"), before);
}
