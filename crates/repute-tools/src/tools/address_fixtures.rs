//! The surroundings that the diagnostics about addresses are tested in.

use std::sync::Arc;

use parking_lot::Mutex;
use repute_core::Address;
use repute_core::testing::network;
use repute_net::geo::{Databases, Geo};
use repute_net::testing::write_mmdb;
use serde_json::json;
use tempfile::NamedTempFile;
use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader};
use tokio::net::TcpListener;

use crate::{Community, NetworkReputation, Reputation};

/// Gives 192.0.2.0/24 and 2001:db8::/32 to AS64500 in Germany.
pub(super) fn geo() -> Arc<Databases> {
    let folder = tempfile::tempdir().unwrap();
    let record = json!({"country_code": "DE", "asn": 64500, "as_name": "Example Net"});
    let records = ["192.0.2.0/24", "2001:db8::/32"].map(|range| (network(range), record.clone()));
    write_mmdb(&folder.path().join("geo.mmdb"), &records);
    let geo = Geo::new(vec![folder.path().into()]);
    geo.reload();
    geo.current()
}

pub(super) fn community() -> Option<Arc<dyn Community>> {
    Some(Arc::new(Suspicious))
}

/// Thinks the same of everyone.
struct Suspicious;

impl Community for Suspicious {
    fn reputation(&self, _: Address) -> Reputation {
        Reputation { score: 80, ..Reputation::default() }
    }

    fn network_reputation(&self, _: u32) -> NetworkReputation {
        NetworkReputation { known_addresses: 7, listed_addresses: 2 }
    }
}

pub(super) fn file(content: &str) -> NamedTempFile {
    let file = NamedTempFile::new().unwrap();
    std::fs::write(&file, content).unwrap();
    file
}

/// A web server on loopback with one answer for every path.
pub(super) struct Site {
    pub(super) url: String,
    answer: Arc<Mutex<String>>,
    requests: Arc<Mutex<Vec<String>>>,
}

impl Site {
    pub(super) async fn start(body: &str) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let url = format!("http://{}", listener.local_addr().unwrap());
        let site = Self { url, answer: Arc::default(), requests: Arc::default() };
        site.answer(200, body);
        let (answer, requests) = (Arc::clone(&site.answer), Arc::clone(&site.requests));
        tokio::spawn(async move {
            while let Ok((stream, _)) = listener.accept().await {
                let (mut stream, mut head) = (BufReader::new(stream), String::new());
                while stream.read_line(&mut head).await.unwrap() > "\r\n".len() {}
                requests.lock().extend(head.split(' ').nth(1).map(String::from));
                let answer = answer.lock().clone();
                stream.write_all(answer.as_bytes()).await.unwrap();
            }
        });
        site
    }

    pub(super) fn answer(&self, status: u16, body: &str) {
        *self.answer.lock() = format!("HTTP/1.1 {status} -\r\nconnection: close\r\n\r\n{body}");
    }

    /// The paths asked for so far.
    pub(super) fn requests(&self) -> Vec<String> {
        self.requests.lock().clone()
    }
}
