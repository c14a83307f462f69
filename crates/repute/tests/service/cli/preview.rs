//! `repute preview`.

use std::fs::File;
use std::io::Write;

use flate2::Compression;
use flate2::write::GzEncoder;
use serde_json::{Value, json};

use crate::harness::program::{Outcome, Program};

fn line(client: &str, request: &str, status: u16) -> String {
    format!(
        "{client} - - [01/Jun/2026:12:00:00 +0000] \"{request} HTTP/1.1\" {status} 9 \"-\" \"-\"\n"
    )
}

fn log() -> String {
    [
        line("192.0.2.1", "GET /", 200),
        line("203.0.113.7", "POST /wp-login.php", 403).repeat(3),
        line("203.0.113.8", "GET /cart?session=secret", 200),
        line("203.0.113.8", "GET /\x1b[2J", 404),
        "\n\x1b[31mrotated\n".into(),
        line("198.51.100.5", "GET /", 304),
    ]
    .concat()
}

async fn with_sources() -> Program {
    let program = Program::new().await;
    program.write("bad.csv", "ip,confidence\n203.0.113.0/24,90\n198.51.100.5,50\n");
    program.ok("import bad.csv --source bad --categories 21");
    program
}

fn json(program: &Program, arguments: &str) -> Value {
    serde_json::from_str(&program.ok(&format!("preview --json {arguments}"))).unwrap()
}

#[tokio::test]
async fn it_names_the_blocked_and_what_it_could_not_read() {
    let program = with_sources().await;
    program.write("access.log", log());
    let outcome = program.run("preview access.log");
    insta::assert_snapshot!(outcome.success());
    assert_eq!(outcome.stderr, "");

    let lower = json(&program, "access.log --threshold 50 --limit 1");
    assert_eq!(lower["blocked"], json!({"clients": 3, "requests": 6}));
    assert_eq!(lower["clients"].as_array().unwrap().len(), 1);
}

#[tokio::test]
async fn it_explains_reports_and_networks_and_changes_nothing() {
    let program = Program::new().await;
    let key = program.member("trap@example.org", "--role honeypot");
    let mut server = program.serve().await;
    let sensor = server.client(&key).await;
    for host in ["2001:db8::1", "2001:db8::2", "2001:db8::3"] {
        sensor.report(host).await.data();
    }
    let score = sensor.score("2001:db8::99").await;
    server.process.stop("TERM").await;
    let store = program.database.open().await;
    let position = async || store.read().await.unwrap().log_position().await.unwrap();
    let before = position().await;

    program.write(
        "good.txt",
        "# Customers\n2001:db8::1\n2001:db8::99\n192.0.2.0/30\n2001:db8:1::/48\n",
    );
    let found = json(&program, "good.txt");
    assert_eq!(found["read"], json!({"clients": 6, "requests": 0}));
    assert_eq!(
        (&found["clients"][0]["reports"], &found["clients"][1]["score"]),
        (&json!(1), &json!(score))
    );
    assert_eq!(found["clients"][1]["network"]["range"], "2001:db8::/64");
    assert_eq!(found["leftOut"][0]["first"], "2001:db8:1::/48");
    assert!(program.ok("preview good.txt").contains("with 3 reported hosts"));
    assert_eq!(position().await, before);
}

#[tokio::test]
async fn it_reads_gzip_standard_input_and_overlong_lines() {
    let program = with_sources().await;
    let packed = |text: &str| {
        let mut encoder = GzEncoder::new(Vec::new(), Compression::fast());
        encoder.write_all(text.as_bytes()).unwrap();
        encoder.finish().unwrap()
    };
    let overlong = line("203.0.113.9", &"a".repeat(3 << 20), 414);
    let whole = [packed(&log()), packed(&overlong), packed(&log())].concat();
    program.write("log.gz", &whole);
    let mut command = program.command("preview - --json");
    let printed = Outcome::of(command.stdin(File::open(program.path("log.gz")).unwrap())).success();
    let found: Value = serde_json::from_str(&printed).unwrap();
    assert_eq!(found["blocked"], json!({"clients": 2, "requests": 10}));
    assert_eq!(found["leftOut"][1]["reason"], "longer than 1 MiB");

    program.write("cut.gz", &whole[..whole.len() - 20]);
    program.run("preview cut.gz").assert_refused("cut short");
}

#[tokio::test]
async fn it_warns_of_proxies_and_refuses_what_it_cannot_read() {
    let program = with_sources().await;
    let clients = [("162.158.1.1", 2), ("10.0.0.1", 1), ("192.0.2.2", 1), ("192.0.2.1", 96)];
    program.write("log", clients.map(|(client, n)| line(client, "GET /", 200).repeat(n)).concat());
    let warnings = program.run("preview log --set trusted_proxies=192.0.2.2").stderr;
    for words in
        ["(2.0%) came from addresses of Cloudflare", "private", "trusted", "192.0.2.1 alone"]
    {
        assert!(warnings.contains(words), "no {words} in {warnings}");
    }

    program.write("names.log", line("crawler.example", "GET /", 200));
    program.run("preview names.log").assert_refused("no address where the client's should be");
    program.write("error.log", "2026/06/01 [error] 7#7: open() failed, client: 203.0.113.7\n");
    program.run("preview error.log").assert_refused("no access log in a known format");
    program.run("preview log --database typo.db").assert_refused("there is no database at typo.db");
    assert!(!program.path("typo.db").exists());
}
