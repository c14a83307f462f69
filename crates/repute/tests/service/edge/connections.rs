//! At the limit of connections, those that wait for their client give way.

use repute_core::account::Role;
use tokio::io::AsyncWriteExt;
use tokio::net::TcpSocket;

use super::authority::Authority;
use super::{ATTACKER, await_sample, finish, head, monitored, samples, send};
use crate::harness::Answer;
use crate::harness::program::Program;

/// No timeout can stand in for an eviction.
const CRAMPED: [(&str, &str); 4] = [
    ("http.most_connections", "8"),
    ("http.header_timeout", "1h"),
    ("http.send_timeout", "1h"),
    ("api.body_timeout", "1h"),
];

#[tokio::test]
async fn silent_idle_and_trickling_connections_keep_out_no_check_and_no_report() {
    let app = monitored(&CRAMPED).await;
    let member = app.member(Role::Free).await;
    let stalled_body = head(&member, "report", 100) + "{";
    let mut held = Vec::new();
    for sent in ["", "GET /", "GET /healthz HTTP/1.1\r\nHost: x\r\n\r\n", &stalled_body] {
        for _ in 0..10 {
            held.push(send(&app, sent).await);
        }
        let newcomer = app.anonymous().with_key(member.key.as_deref().unwrap());
        newcomer.report(ATTACKER).await.data();
        assert_eq!(newcomer.score(ATTACKER).await, 26);
    }
    let samples = samples(&app).await;
    assert!(samples["repute_connections"] <= 8.0);
    assert!(samples["repute_evicted_connections_total"] >= 32.0);
}

#[tokio::test]
async fn a_limit_that_leaves_checks_no_connection_is_refused() {
    let refusal = Program::new().await.run("config --set http.most_connections=7");
    refusal.assert_refused("http.most_connections must be at least 8");
}

#[tokio::test]
async fn clients_that_read_nothing_give_way() {
    let app = monitored(&CRAMPED).await;
    let mut held = Vec::new();
    for _ in 0..10 {
        let socket = TcpSocket::new_v4().unwrap();
        socket.set_recv_buffer_size(1_024).unwrap();
        let mut stream = socket.connect(app.server.address).await.unwrap();
        let requests = "GET /api/v2/openapi.json HTTP/1.1\r\nHost: x\r\n\r\n".repeat(100);
        stream.write_all(requests.as_bytes()).await.unwrap();
        held.push(stream);
    }
    app.anonymous().get(&format!("/check-public?ip={ATTACKER}")).await.data();
}

#[tokio::test]
async fn unfinished_handshakes_give_way() {
    let authority = Authority::new();
    let [certificate, key] = authority.live();
    let tls = [("tls.certificate", certificate.as_str()), ("tls.key", &key)];
    let app = monitored(&[&CRAMPED[..], &tls].concat()).await;
    let mut held = Vec::new();
    for _ in 0..20 {
        held.push(send(&app, b"\x16\x03\x01\x02\x00\x01").await);
    }
    let url = format!("https://{}/api/v2/check-public?ip={ATTACKER}", app.server.address);
    Answer::to(authority.client().build().unwrap().get(url)).await.data();
}

#[tokio::test]
async fn a_report_that_waits_for_its_commit_keeps_its_connection() {
    let app = monitored(&CRAMPED).await;
    let member = app.member(Role::Free).await;
    let store = app.database.open().await;
    let writer = store.write().await.unwrap();
    let body = format!(r#"{{"ip":"{ATTACKER}","categories":[22]}}"#);
    let report = send(&app, head(&member, "report", body.len()) + &body).await;
    await_sample(&app, "repute_queued_reports", 1).await;

    let mut held = Vec::new();
    for _ in 0..27 {
        held.push(send(&app, "").await);
    }
    await_sample(&app, "repute_evicted_connections_total", 20).await;
    writer.commit().await.unwrap();
    assert!(finish(report, "").await.starts_with("HTTP/1.1 200"));
}
