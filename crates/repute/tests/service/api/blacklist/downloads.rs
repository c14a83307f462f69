//! Downloads that take long: how many an account may have, and how they end.

use repute_core::Period;
use repute_core::account::Role;
use reqwest::Method;
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::{TcpSocket, TcpStream};

use super::import_many;
use crate::api::eventually;
use crate::harness::{App, Client, wire};

/// As JSON, several times what the kernel will buffer for a client that does not read.
const ENTRIES: u32 = 60_000;

const LAST_CHUNK: &str = "\r\n0\r\n\r\n";

async fn large_list(flags: &[(&str, &str)]) -> (App, Client) {
    let app = App::start_with(&[&[("lists.most_downloads", "1")], flags].concat()).await;
    import_many(&app, ENTRIES).await;
    let firewall = app.member(Role::Contributor).await;
    (app, firewall)
}

/// Asks for the whole list, and reads no further than its status.
async fn stalled_download(app: &App, firewall: &Client) -> TcpStream {
    let socket = TcpSocket::new_v4().unwrap();
    socket.set_recv_buffer_size(128 * 1_024).unwrap();
    let mut stream = socket.connect(app.server.address).await.unwrap();
    let key = firewall.key.as_deref().unwrap();
    let request = format!(
        "GET /api/v2/blacklist?limit={ENTRIES} HTTP/1.1\r\nX-Key: {key}\r\nConnection: close\r\n\r\n"
    );
    stream.write_all(request.as_bytes()).await.unwrap();

    let mut status = [0; 12];
    stream.read_exact(&mut status).await.unwrap();
    assert_eq!(&status, b"HTTP/1.1 200");
    stream
}

async fn can_download(firewall: &Client) -> bool {
    firewall.get("/blacklist?limit=1").await.status == 200
}

async fn await_a_free_place(client: &Client) {
    let waiting = eventually("a free place", async || can_download(client).await);
    tokio::time::timeout(wire::PATIENCE, waiting).await.unwrap();
}

#[tokio::test]
async fn an_accounts_downloads_are_bounded_until_one_ends_or_is_abandoned() {
    let (app, firewall) = large_list(&[("http.send_timeout", "10m")]).await;
    let other_key = app.another_key(&firewall).await;
    let mut download = stalled_download(&app, &firewall).await;

    let refusal = other_key.get("/blacklist?limit=1").await;
    refusal.assert_refused(429, "too many downloads");
    assert_eq!((refusal.header("Retry-After"), refusal.rate()), ("5", ["5000"; 2]));
    assert!(can_download(&app.member(Role::Contributor).await).await);

    assert!(wire::rest(&mut download).await.ends_with(LAST_CHUNK));
    assert!(can_download(&other_key).await);

    drop(stalled_download(&app, &firewall).await);
    await_a_free_place(&other_key).await;
}

#[tokio::test]
async fn a_client_that_stops_reading_loses_its_place_and_never_sees_a_shorter_list() {
    let (app, firewall) = large_list(&[("http.send_timeout", "1s")]).await;
    let mut download = stalled_download(&app, &firewall).await;

    await_a_free_place(&firewall).await;
    assert!(!wire::rest(&mut download).await.ends_with(LAST_CHUNK));
}

#[tokio::test]
async fn a_download_that_runs_out_of_time_is_an_error_and_not_an_empty_list() {
    let (app, firewall) = large_list(&[]).await;
    let app = app.restart(|settings| settings.api.download_timeout = Period::seconds(0)).await;
    let firewall = firewall.at(app.server.address);
    firewall.get("/verify-key").await.data();

    let request = firewall.request(Method::GET, "/blacklist?format=txt");
    async { request.send().await?.text().await }.await.unwrap_err();
}

#[tokio::test]
async fn over_http_1_0_a_list_states_its_length_so_that_a_cut_shows() {
    let app = App::start().await;
    app.import("feed", &[("203.0.113.7", 90), ("2001:db8::7", 80)]).await;
    let member = app.member(Role::Contributor).await;
    for format in ["json", "txt", "csv"] {
        let key = member.key.as_ref().unwrap();
        let request = format!("GET /api/v2/blacklist?format={format}&key={key} HTTP/1.0\r\n\r\n");
        let answer = wire::answer(wire::send(&app, request).await).await;
        assert_eq!(answer.text, member.get(&format!("/blacklist?format={format}")).await.text);
        assert_eq!(answer.header("content-length"), answer.text.len().to_string());
    }
}
