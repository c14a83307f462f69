//! `repute demo`.

use std::fs;
use std::path::PathBuf;

use repute_core::Network;
use repute_core::testing::network;
use reqwest::Method;

use super::column;
use crate::harness::program::{Outcome, Process, Program, eventually, wait_for};
use crate::harness::{Answer, Client};

const DOCUMENTATION: [&str; 4] =
    ["192.0.2.0/24", "198.51.100.0/24", "203.0.113.0/24", "2001:db8::/32"];

/// The running demo, a caller without a key, and the demo's folder.
async fn start(program: &mut Program, arguments: &str) -> (Process, Client, PathBuf) {
    let temporary = program.path("tmp");
    fs::create_dir(&temporary).unwrap();
    program.variables.push(("TMPDIR", temporary.clone()));

    let mut demo = program.spawn(&format!("demo --listen 127.0.0.1:0 {arguments}"));
    let address = wait_for("the demo to be ready", async || {
        assert!(demo.exit_status().is_none(), "the demo ended: {}", demo.output());
        let output = demo.output();
        output.split_once("The demo is at http://")?.1.split_once('/')?.0.parse().ok()
    })
    .await;
    let folder = fs::read_dir(temporary).unwrap().next().unwrap().unwrap().path();
    (demo, Client::new(address), folder)
}

#[tokio::test]
async fn it_serves_a_living_site_that_accuses_nobody() {
    let mut program = Program::new().await;
    let (mut demo, stranger, folder) = start(&mut program, "").await;

    for (path, alive) in [
        ("/", "class=\"world\""),
        ("/ip/203.0.113.7", "falls below 75"),
        ("/search?q=Brazil", "worst first"),
        ("/map", "class=\"pulse\""),
        ("/statistics", "Reports a week"),
        ("/nowhere", "no such page"),
        ("/docs/api", "swagger-ui"),
    ] {
        let page = Answer::to(stranger.raw(Method::GET, path)).await.text;
        assert!(page.contains(alive) && page.contains("is invented"), "{path}: {page}");
    }

    let welcome = fs::read_to_string(folder.join("repute-first-start.txt")).unwrap();
    let key = welcome.split_once("REPUTE_KEY=").unwrap().1.lines().next().unwrap();
    let listed = stranger.with_key(key).listed("confidence=0&source=all").await;
    assert!(listed.len() > 250, "{}", listed.len());
    for entry in listed {
        let entry: Network = entry.parse().unwrap();
        assert!(DOCUMENTATION.iter().any(|range| network(range).contains(entry)), "{entry}");
    }

    let mut list_keys = program.command("key list operator@localhost --database");
    let keys = Outcome::of(list_keys.arg(folder.join("demo.db"))).success();
    assert!(["Web server", "Mail gateway"].iter().all(|it| column(&keys, "NAME").contains(it)));

    let reports = async || stranger.get("/stats-public").await.data()["totalReports"].as_u64();
    let at_first = reports().await;
    eventually("a new report", async || {
        tokio::time::sleep(std::time::Duration::from_millis(200)).await;
        reports().await > at_first
    })
    .await;

    demo.stop("INT").await;
    assert!(!folder.exists());
}

#[tokio::test]
async fn it_heeds_no_setting_and_leaves_nothing_behind() {
    let mut program = Program::new().await;
    program.ok("account add mine@example.org");
    program.write("repute.toml", "data_folder = 'from-file'");
    let flags = "--database from-flag.db --set data_folder=from-set";
    let (mut demo, _, folder) = start(&mut program, flags).await;
    demo.stop("HUP").await;

    assert!(!folder.exists());
    for name in ["from-file", "from-flag.db", "from-set", "geo", "repute-first-start.txt"] {
        assert!(!program.path(name).exists(), "{name}");
    }
    assert_eq!(column(&program.ok("account list"), "EMAIL"), ["mine@example.org"]);
}
