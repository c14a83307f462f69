//! What lies between a client and the routes: connections, admission, HTTPS, a proxy, metrics.

mod alerts;
mod authority;
mod connections;
mod https;
mod metrics;
mod nginx;
mod shedding;

use std::collections::BTreeMap;

use reqwest::Method;
use tokio::io::AsyncWriteExt;
use tokio::net::TcpStream;

use crate::harness::program::eventually;
use crate::harness::wire::{self, send};
use crate::harness::{Answer, App, Client};

const ATTACKER: &str = "203.0.113.7";

pub(crate) async fn monitored(flags: &[(&str, &str)]) -> App {
    App::start_with(&[&[("metrics.listen", "127.0.0.1:0")], flags].concat()).await
}

async fn scrape(app: &App) -> String {
    let scraper = Client::new(app.server.metrics_address.unwrap());
    Answer::to(scraper.raw(Method::GET, "/metrics")).await.text
}

/// Every value, by its metric's name with the labels as they are written.
async fn samples(app: &App) -> BTreeMap<String, f64> {
    let text = scrape(app).await;
    let lines = text.lines().filter(|line| !line.starts_with('#'));
    let pairs = lines.map(|line| line.rsplit_once(' ').unwrap());
    pairs.map(|(series, value)| (series.into(), value.parse().unwrap())).collect()
}

pub(crate) async fn await_sample(app: &App, series: &str, value: u32) {
    let holds = async || samples(app).await.get(series) == Some(&value.into());
    eventually(&format!("{series} to be {value}"), holds).await;
}

/// The head of a POST to an endpoint, for a body of this many bytes.
fn head(member: &Client, endpoint: &str, bytes: usize) -> String {
    let key = member.key.as_deref().unwrap();
    format!(
        "POST /api/v2/{endpoint} HTTP/1.1\r\nHost: x\r\nX-Key: {key}\r\n\
         Content-Length: {bytes}\r\nConnection: close\r\n\r\n"
    )
}

/// Sends the rest of a request, and returns all that comes back.
async fn finish(mut stream: TcpStream, rest: &str) -> String {
    stream.write_all(rest.as_bytes()).await.unwrap();
    wire::rest(&mut stream).await
}
