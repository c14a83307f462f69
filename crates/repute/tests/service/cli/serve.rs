use std::collections::BTreeSet;
use std::net::TcpListener;

use reqwest::Method;
use serde_json::Value;

use crate::harness::Answer;
use crate::harness::program::Program;

#[tokio::test]
async fn the_probes_say_alive_and_ready() {
    let program = Program::new().await;
    let server = program.serve().await;
    for (path, text) in [("/healthz", "alive\n"), ("/readyz", "ready\n")] {
        let answer = Answer::to(server.anonymous().raw(Method::GET, path)).await;
        assert_eq!((answer.status, answer.text.as_str()), (200, text));
    }
}

#[tokio::test]
async fn every_answer_has_an_id_of_its_own_that_finds_its_line_in_the_log() {
    let program = Program::new().await;
    let server = program.serve_with("--set log.requests=true").await;
    let mut ids = BTreeSet::new();
    for (path, status) in [("/healthz", 200), ("/api/v2/check", 401), ("/nowhere", 404)] {
        let answer = Answer::to(server.anonymous().raw(Method::GET, path)).await;
        let id = answer.header("x-request-id");
        assert!(ids.insert(id.to_owned()));

        let lines = server.process.logged("request");
        let line = lines.iter().find(|line| line["request_id"] == id).unwrap();
        assert!(line["path"] == path && line["status"] == status, "{line}");
    }
}

#[tokio::test]
async fn every_line_of_a_json_log_is_json_and_requests_get_none_unless_asked() {
    let program = Program::new().await;
    let mut server = program.serve().await;
    server.anonymous().get("/categories").await.data();
    server.process.stop("INT").await;

    for line in server.process.output().lines() {
        let line: Value = serde_json::from_str(line).unwrap();
        assert!(line["timestamp"].is_string() && line["level"].is_string(), "{line}");
    }
    assert_eq!(server.process.logged("stopped").len(), 1);
    assert!(server.process.logged("request").is_empty());
}

#[tokio::test]
async fn a_key_in_the_query_never_reaches_the_log() {
    let program = Program::new().await;
    let key = program.member("ann@example.org", "");
    let mut server = program.serve_with("--set log.requests=true --set log.level=debug").await;
    for (query, status) in [("check?ip=203.0.113.7&", 200), ("check?ip=x&", 400), ("none?", 404)] {
        assert_eq!(server.anonymous().get(&format!("/{query}key={key}")).await.status, status);
    }
    server.process.stop("TERM").await;

    assert_eq!(server.process.logged("request").len(), 3);
    assert!(!server.process.output().contains(&key));
}

#[tokio::test]
async fn a_clean_stop_keeps_the_check_counter() {
    let program = Program::new().await;
    let key = program.member("ann@example.org", "");
    let mut server = program.serve().await;
    let client = server.client(&key).await;
    let before = client.get("/check?ip=203.0.113.7").await;
    client.score("203.0.113.7").await;
    server.process.stop("TERM").await;

    let server = program.serve().await;
    let after = client.at(server.address).get("/check?ip=203.0.113.7").await;
    // The program runs on the real clock, and midnight resets the counter.
    if before.header("x-ratelimit-reset") == after.header("x-ratelimit-reset") {
        assert_eq!(after.header("x-ratelimit-remaining"), "997");
    }
}

#[tokio::test]
async fn a_port_that_is_taken_is_named() {
    let program = Program::new().await;
    let taken = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = taken.local_addr().unwrap();
    let outcome = program.run(&format!("serve --listen {address}"));
    outcome.assert_refused(&format!("cannot listen on {address}"));
}
