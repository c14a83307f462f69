//! HTTP on a bare socket, for requests whose every byte matters.

use std::time::Duration;

use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::TcpStream;

use crate::harness::{Answer, App};

/// Keeps a broken server from hanging the suite. It is less than the server's default timeouts,
/// which therefore cannot stand in for one that a test has set.
pub(crate) const PATIENCE: Duration = Duration::from_secs(28);

/// Opens a connection and sends `bytes`, which need not be a whole request.
pub(crate) async fn send(app: &App, bytes: impl AsRef<[u8]>) -> TcpStream {
    let mut stream = TcpStream::connect(app.server.address).await.unwrap();
    stream.write_all(bytes.as_ref()).await.unwrap();
    stream
}

/// All that the server sends until it hangs up.
pub(crate) async fn rest(stream: &mut TcpStream) -> String {
    let mut bytes = Vec::new();
    let reading = tokio::time::timeout(PATIENCE, stream.read_to_end(&mut bytes));
    reading.await.expect("the server never hung up").unwrap();
    String::from_utf8(bytes).unwrap()
}

/// The one answer on a connection that the server closes.
pub(crate) async fn answer(mut stream: TcpStream) -> Answer {
    let whole = rest(&mut stream).await;
    let (head, text) = whole.split_once("\r\n\r\n").expect("no answer");
    let mut lines = head.lines();
    let status = lines.next().unwrap().split(' ').nth(1).unwrap().parse().unwrap();
    let headers = lines.map(|line| {
        let (name, value) = line.split_once(": ").unwrap();
        (name.parse().unwrap(), value.parse().unwrap())
    });
    Answer { status, headers: headers.collect(), text: text.into() }
}

/// Sends a request such as `GET /check` with exactly these header lines, besides those that
/// frame it.
pub(crate) async fn exchange(app: &App, call: &str, headers: &[&str], body: &str) -> Answer {
    let (method, path) = call.split_once(' ').unwrap();
    let mut request = format!("{method} /api/v2{path} HTTP/1.1\r\nHost: repute.example\r\n");
    request.extend(headers.iter().map(|line| format!("{line}\r\n")));
    if !body.is_empty() {
        request += &format!("Content-Length: {}\r\n", body.len());
    }
    answer(send(app, format!("{request}Connection: close\r\n\r\n{body}")).await).await
}
