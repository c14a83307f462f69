//! Limits on headers, bodies and slow clients.

use repute_core::account::Role;
use tokio::io::AsyncWriteExt;

use super::ATTACKER;
use crate::harness::{App, Client, wire};

const BODY: &str = r#"{"ip":"203.0.113.7","categories":[22]}"#;
const MOST_BODY_BYTES: usize = 128 * 1_024;

/// The head of a report, whose body is framed by the header `framing`.
fn head(member: &Client, framing: &str) -> String {
    let key = member.key.as_deref().unwrap();
    format!("POST /api/v2/report HTTP/1.1\r\nHost: x\r\nX-Key: {key}\r\n{framing}\r\n\r\n")
}

fn padded_body(bytes: usize) -> String {
    BODY.to_owned() + &" ".repeat(bytes - BODY.len())
}

#[tokio::test]
async fn a_request_head_may_take_32_kilobytes() {
    let app = App::start().await;
    for (bytes, status) in [(31 * 1_024, 200), (33 * 1_024, 431)] {
        let padding = "x".repeat(bytes);
        let header = format!("Cookie: {padding}");
        assert_eq!(wire::exchange(&app, "GET /categories", &[&header], "").await.status, status);
        let call = format!("GET /categories?{padding}");
        assert_eq!(wire::exchange(&app, &call, &[], "").await.status, status);
    }
    assert_eq!(wire::exchange(&app, "GET /categories", &["X: y"; 200], "").await.status, 431);
}

#[tokio::test]
async fn what_is_not_http_is_refused_and_a_key_that_is_not_text_is_wrong() {
    let app = App::start().await;
    let tls_hello = wire::send(&app, b"\x16\x03\x01\x02\x00\x01\x00\r\n\r\n").await;
    assert_eq!(wire::answer(tls_hello).await.status, 400);

    let request = b"GET /api/v2/categories HTTP/1.0\r\nX-Key: \xff\xfe\r\n\r\n";
    wire::answer(wire::send(&app, request).await).await.assert_refused(401, "API key");
}

#[tokio::test]
async fn a_body_may_reach_the_limit_and_not_pass_it() {
    let app = App::start().await;
    let member = app.member(Role::Free).await;
    let post =
        async |bytes| member.post_as("/report", "application/json", padded_body(bytes)).await;
    post(MOST_BODY_BYTES + 1).await.assert_refused(413, "131072 bytes");
    assert_eq!(post(MOST_BODY_BYTES).await.rate(), ["50", "49"]);
}

#[tokio::test]
async fn a_body_that_is_declared_too_large_is_refused_unread() {
    let app = App::start().await;
    let request = head(&app.member(Role::Free).await, "Content-Length: 10000000000");
    wire::answer(wire::send(&app, request).await).await.assert_refused(413, "larger than");
}

#[tokio::test]
async fn an_endless_chunked_body_is_refused_at_the_limit() {
    let app = App::start().await;
    let head = head(&app.member(Role::Free).await, "Transfer-Encoding: chunked");
    let chunks = format!("1000\r\n{}\r\n", padded_body(0x1000)).repeat(33);
    wire::answer(wire::send(&app, head + &chunks).await).await.assert_refused(413, "larger than");
}

#[tokio::test]
async fn deep_json_and_endless_forms_are_refused() {
    let app = App::start().await;
    let member = app.member(Role::Free).await;
    for body in ["[".repeat(100_000), r#"{"a":"#.repeat(20_000)] {
        member.post_as("/report", "application/json", body).await.assert_refused(400, "nested");
    }
    let parts = "--b\r\nContent-Disposition: form-data; name=\"a\"\r\n\r\n1\r\n".repeat(101);
    let form = member.post_as("/report", "multipart/form-data; boundary=b", parts + "--b--").await;
    form.assert_refused(400, "more than 100 parts");
}

#[tokio::test]
async fn silent_unfinished_and_idle_connections_are_closed() {
    let app = App::start_with(&[("http.header_timeout", "1s")]).await;
    let unfinished = "GET /api/v2/categories HTTP/1.1\r\nHost: x\r\n";
    let heard = async |sent: &str| wire::rest(&mut wire::send(&app, sent).await).await;
    let whole = format!("{unfinished}\r\n");

    let (silent, slow, idle) = tokio::join!(heard(""), heard(unfinished), heard(&whole));
    assert_eq!([silent, slow], ["", ""]);
    assert!(idle.starts_with("HTTP/1.1 200"), "{idle}");
}

#[tokio::test]
async fn a_body_that_stalls_times_out_and_changes_nothing() {
    let app = App::start_with(&[("api.body_timeout", "1s")]).await;
    let request = head(&app.member(Role::Free).await, "Content-Length: 100") + BODY;

    let refusal = wire::answer(wire::send(&app, request).await).await;
    refusal.assert_refused(408, "did not arrive within 1s");
    assert_eq!(refusal.rate(), ["50", "50"]);
    assert_eq!(app.stored_reports().await, []);
}

#[tokio::test]
async fn a_client_that_shuts_its_side_has_its_report_stored_only_if_it_is_whole() {
    let app = App::start().await;
    let member = app.member(Role::Free).await;
    for (declared, status, score) in [(BODY.len() + 1, 400, 0), (BODY.len(), 200, 26)] {
        let request = head(&member, &format!("Content-Length: {declared}")) + BODY;
        let mut stream = wire::send(&app, request).await;
        stream.shutdown().await.unwrap();
        assert_eq!(wire::answer(stream).await.status, status);
        assert_eq!(member.score(ATTACKER).await, score);
    }
}
