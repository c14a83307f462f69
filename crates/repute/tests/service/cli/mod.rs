mod accounts;
mod backup;
mod client;
mod demo;
mod doctor;
mod durability;
mod first_start;
mod fleet;
mod geo;
mod import;
mod import_under_way;
mod keys;
mod preview;
mod protect;
mod real_data;
mod reporters;
mod serve;
mod settings;
mod sources;
mod tool;
mod verify;

use crate::harness::Client;
use crate::harness::program::{Program, Serving, eventually};

/// A running server, and a caller who may do everything without limit.
async fn running() -> (Program, Serving, Client) {
    let program = Program::new().await;
    let key = program.member("watcher@example.org", "--role enterprise");
    let server = program.serve().await;
    let client = server.client(&key).await;
    (program, server, client)
}

async fn await_score(client: &Client, address: &str, score: u64) {
    let what = format!("{address} to score {score}");
    eventually(&what, async || client.score(address).await == score).await;
}

async fn await_blacklist(client: &Client, addresses: &[&str]) {
    eventually(&format!("the blacklist to be {addresses:?}"), async || {
        let list = client.get("/blacklist?format=txt").await;
        list.status == 200 && list.text.lines().eq(addresses.iter().copied())
    })
    .await;
}

async fn await_refusal(client: &Client) {
    eventually("the key to be refused", async || client.get("/verify-key").await.status == 401)
        .await;
}

/// The cells under one heading of a printed table.
fn column<'t>(table: &'t str, heading: &str) -> Vec<&'t str> {
    let cells = |line: &'t str| line.split("  ").map(str::trim).filter(|cell| !cell.is_empty());
    let mut lines = table.lines();
    let place = cells(lines.next().unwrap()).position(|cell| cell == heading).unwrap();
    lines.map(|line| cells(line).nth(place).unwrap()).collect()
}
