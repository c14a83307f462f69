use std::io::Read;

use axum::Router;
use axum::http::Uri;
use flate2::Compression;
use flate2::read::GzEncoder;
use repute_core::testing::network;
use repute_net::testing::mmdb;
use serde_json::{Value, json};
use tokio::net::TcpListener;

use super::running;
use crate::harness::program::{Program, eventually};

const HINT: &str = "no geo data";

/// Returns the command that updates from a loopback server, which answers each path by `file`.
async fn update_from(file: fn(&str) -> Vec<u8>) -> String {
    let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let address = listener.local_addr().unwrap();
    let mirror = Router::new().fallback(move |uri: Uri| async move { file(uri.path()) });
    tokio::spawn(axum::serve(listener, mirror).into_future());
    format!("geo update --set geo.download_url=http://{address}")
}

fn release(path: &str) -> Vec<u8> {
    let record = if path.starts_with("/dbip-country-lite-") {
        json!({"country": {"iso_code": "NL"}})
    } else {
        json!({"autonomous_system_number": 64500, "autonomous_system_organization": "Example Net"})
    };
    let (file, mut packed) = (mmdb(&[(network("203.0.113.0/24"), record)]), Vec::new());
    GzEncoder::new(&file[..], Compression::fast()).read_to_end(&mut packed).unwrap();
    packed
}

fn place(check: Value) -> Value {
    json!([check["countryCode"], check["asn"], check["isp"]])
}

#[tokio::test(flavor = "multi_thread")]
async fn a_server_without_geo_data_says_how_to_get_it_and_picks_it_up() {
    let (program, server, watcher) = running().await;
    let located = async || place(watcher.get("/check?ip=203.0.113.7").await.data());
    assert!(server.process.logged(HINT)[0].to_string().contains("`repute geo update`"));
    assert_eq!(located().await, json!([null, null, null]));

    let said = program.ok(&update_from(release).await);
    assert_eq!(said.matches("Saved ").count(), 2, "{said}");
    assert!(said.contains("IP Geolocation by DB-IP"), "{said}");
    eventually("the geo data", async || located().await == json!(["NL", 64500, "Example Net"]))
        .await;
}

#[tokio::test(flavor = "multi_thread")]
async fn a_failed_update_leaves_the_files_that_were_there() {
    let program = Program::new().await;
    program.ok(&update_from(release).await);
    let failed = program.run(&update_from(|_| b"<html>Slow down</html>".into()).await);
    failed.assert_refused("cannot update the country data: the server sent something other");

    let server = program.serve().await;
    assert!(server.process.logged(HINT).is_empty());
    let check = server.anonymous().get("/check-public?ip=203.0.113.7").await.data();
    assert_eq!(check["countryCode"], "NL");
}
