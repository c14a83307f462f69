use super::{await_refusal, column, running};
use crate::harness::program::Program;

#[tokio::test]
async fn a_new_key_is_printed_alone_and_a_running_server_takes_it() {
    let (program, server, _) = running().await;
    let printed = program.ok("key create watcher@example.org --name mail-1");

    let key = printed.strip_suffix('\n').unwrap();
    assert!((32..=64).contains(&key.len()) && key.chars().all(|c| c.is_ascii_alphanumeric()));
    assert_eq!(server.client(key).await.get("/verify-key").await.data()["keyName"], "mail-1");
}

#[tokio::test]
async fn keys_are_listed_by_their_first_characters_only() {
    let program = Program::new().await;
    program.member("ann@example.org", "");
    let key = program.member("bob@example.org", "");

    assert_eq!(column(&program.ok("key list"), "ACCOUNT"), ["ann@example.org", "bob@example.org"]);
    let hint = format!("{}…", key.get(..12).unwrap());
    assert_eq!(column(&program.ok("key list bob@example.org"), "KEY"), [hint]);
}

#[tokio::test]
async fn a_key_revoked_by_its_id_or_its_text_is_refused_and_no_other_is() {
    let (program, server, watcher) = running().await;
    let keys = [(); 2].map(|()| program.ok("key create watcher@example.org").trim().to_owned());
    let list = program.ok("key list watcher@example.org");

    for (key, named_by) in keys.iter().zip([column(&list, "ID")[1], &keys[1]]) {
        let client = server.client(key).await;
        assert!(program.ok(&format!("key revoke {named_by}")).starts_with("Revoked key"));
        await_refusal(&client).await;
    }
    watcher.get("/verify-key").await.data();
    assert_eq!(program.ok("key list").matches("revoked").count(), 2);
}

#[tokio::test]
async fn a_mistake_is_named() {
    let program = Program::new().await;
    program.member("ann@example.org", "");
    for (arguments, words) in [
        ("create bob@example.org", "no account for bob@example.org"),
        ("create ann@example.org --name=", "cannot be a name"),
        ("list bob@example.org", "no account for bob@example.org"),
        ("revoke 99", "no key with that id"),
    ] {
        program.run(&format!("key {arguments}")).assert_refused(words);
    }
}
