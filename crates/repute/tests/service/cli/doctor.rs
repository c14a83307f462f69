use std::fs;
use std::net::SocketAddr;
use std::os::unix::fs::PermissionsExt;

use axum::Router;
use axum::extract::Request;
use repute_core::testing::network;
use repute_net::http::client_builder;
use repute_net::testing::write_mmdb;
use serde_json::json;
use tokio::net::{TcpListener, TcpSocket};

use crate::harness::post::PostOffice;
use crate::harness::program::{Outcome, Program};

/// A port of our own at which nobody listens.
fn closed_port() -> (TcpSocket, SocketAddr) {
    let socket = TcpSocket::new_v4().unwrap();
    socket.bind(([127, 0, 0, 1], 0).into()).unwrap();
    let address = socket.local_addr().unwrap();
    (socket, address)
}

/// While the service is stopped, unless `arguments` say where it listens.
fn doctor(program: &Program, arguments: &str) -> Outcome {
    let (_socket, address) = closed_port();
    tokio::task::block_in_place(|| {
        program.run(&format!("doctor --set listen={address} {arguments}"))
    })
}

/// Asserts a finding of this level that holds `words`, in itself or in its remedy.
#[track_caller]
fn assert_finds(outcome: &Outcome, level: &str, words: &str) {
    let findings = outcome.stdout.replace("\n ", " ");
    let found = findings.lines().any(|line| line.starts_with(level) && line.contains(words));
    assert!(found, "no {level} with {words:?} in:\n{}{}", outcome.stdout, outcome.stderr);
    assert_eq!(outcome.code, Some(findings.contains("PROBLEM").into()), "{findings}");
}

/// A reverse proxy that makes its `X-Forwarded-For` from the one that it was sent.
async fn proxy(to: SocketAddr, forward: fn(Option<&str>) -> Option<String>) -> SocketAddr {
    let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let address = listener.local_addr().unwrap();
    let router = Router::new().fallback(move |request: Request| async move {
        let mut onward =
            client_builder().build().unwrap().get(format!("http://{to}{}", request.uri()));
        let sent = request.headers().get("x-forwarded-for").map(|sent| sent.to_str().unwrap());
        if let Some(header) = forward(sent) {
            onward = onward.header("x-forwarded-for", header);
        }
        onward.send().await.unwrap().text().await.unwrap()
    });
    tokio::spawn(axum::serve(listener, router).into_future());
    address
}

#[tokio::test(flavor = "multi_thread")]
async fn it_creates_and_migrates_nothing() {
    let program = Program::new().await;
    for _ in 0..2 {
        let said = doctor(&program, "").stdout;
        assert!(said.contains("does not exist") || said.contains("is empty"), "{said}");
    }
    assert_eq!(fs::read_dir(program.path("")).unwrap().count(), 0);

    program.database.tamper("UPDATE repute_schema SET version = 1").await;
    for _ in 0..2 {
        assert_finds(&doctor(&program, ""), "warning", "has schema 1,");
    }
    assert!(fs::read_dir(program.path("")).unwrap().count() <= 1, "side files were left");
}

#[tokio::test(flavor = "multi_thread")]
async fn a_database_that_cannot_be_used_is_a_problem() {
    let program = Program::new().await;
    program.database.tamper("UPDATE repute_schema SET version = 999").await;
    assert_finds(&doctor(&program, ""), "PROBLEM", "schema version 999");

    program.write("notes.txt", "These are no database, whatever the settings say.");
    assert_finds(&doctor(&program, "--database notes.txt"), "PROBLEM", "not a database");

    let (_socket, address) = closed_port();
    let down = doctor(&program, &format!("--database postgres://ops:hunter2@{address}/repute"));
    assert_finds(&down, "PROBLEM", "Connection refused");
    assert!(!format!("{down:?}").contains("hunter2"));
}

#[tokio::test(flavor = "multi_thread")]
async fn unwise_settings_are_named() {
    let program = Program::new().await;
    program.ok("account list");
    let found = |arguments, level, words| assert_finds(&doctor(&program, arguments), level, words);
    found("--set quotas.publik=1", "PROBLEM", "did you mean quotas.public?");
    found("--set trusted_proxies=0.0.0.0/0", "PROBLEM", "strangers can pose");
    found("--set trusted_proxies=::1", "warning", "public_url is not set");
    found("--set tools.crawlers_file=missing.toml", "PROBLEM", "missing.toml");
    found("--set score.half_life=7d", "warning", "half-life of 14d");

    program.write("repute.toml", "sms.token = 'secret'");
    for (mode, is_exposed) in [(0o644, true), (0o640, false)] {
        fs::set_permissions(program.path("repute.toml"), PermissionsExt::from_mode(mode)).unwrap();
        assert_eq!(doctor(&program, "").stdout.contains("chmod o-r"), is_exposed);
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn geo_files_are_read() {
    let program = Program::new().await;
    assert_finds(&doctor(&program, ""), "warning", "no file gives countries or AS numbers");

    let record = (network("203.0.113.0/24"), json!({"country": {"iso_code": "NL"}}));
    write_mmdb(&program.path("geo/countries.mmdb"), &[record]);
    program.write("geo/cut.mmdb", "half a download");
    let outcome = doctor(&program, "--set geo.paths=gone.mmdb");
    assert_finds(&outcome, "warning", "countries.mmdb was built on 2026-01-01");
    assert_finds(&outcome, "warning", "no file gives AS numbers");
    assert_finds(&outcome, "PROBLEM", "cut.mmdb is of no use, as it is damaged");
    assert_finds(&outcome, "PROBLEM", "gone.mmdb is of no use, as it cannot be read");
}

#[tokio::test(flavor = "multi_thread")]
async fn mail_is_sent_only_when_asked() {
    let (program, office) = (Program::new().await, PostOffice::smtp().await);
    let through = |server, more| {
        let from = "--set mail.from=repute@example.org";
        doctor(&program, &format!("--set mail.smtp_url=smtp://{server} {from} {more}"))
    };
    let test = "--mail-to ops@example.org";
    office.refuse_with(Some(550));
    assert_finds(&through(office.address, ""), "ok", "the mail server admits us");
    assert_eq!(office.refused(), 0);
    assert_finds(&through(office.address, test), "PROBLEM", "answered 550");

    office.refuse_with(None);
    assert_finds(&through(office.address, test), "ok", "took a test mail");
    assert!(office.taken(1).await[0].contains("RCPT TO:<ops@example.org>"));

    let (_socket, closed) = closed_port();
    assert_finds(&through(closed, ""), "PROBLEM", "Connection refused");
    assert_finds(&doctor(&program, test), "PROBLEM", "no server is set");
}

#[tokio::test(flavor = "multi_thread")]
async fn a_proxy_is_judged_by_how_the_service_sees_its_caller() {
    const CALLER: &str = "203.0.113.7";
    let program = Program::new().await;
    let trust = "--set trusted_proxies=127.0.0.1";
    let (wary, trusting) = (program.serve().await, program.serve_with(trust).await);
    let behind = async |server: SocketAddr, forward, settings| {
        let url = format!("http://{}", proxy(server, forward).await);
        doctor(&program, &format!("--set listen={server} --set public_url={url} {settings}"))
    };
    let append: fn(Option<&str>) -> _ =
        |sent| Some(sent.map_or(CALLER.into(), |sent| format!("{sent}, {CALLER}")));

    let direct = doctor(&program, &format!("--set listen={}", wary.address));
    assert_finds(&direct, "ok", "sees this caller as 127.0.0.1");
    assert_finds(&direct, "warning", "repute-first-start.txt holds the operator's key");

    let sound = behind(trusting.address, append, trust).await;
    assert_finds(&sound, "ok", "through the proxy, it sees this caller as 203.0.113.7");
    assert!(!sound.stdout.contains("PROBLEM  service"), "{}", sound.stdout);

    let untrusted = behind(wary.address, append, "").await;
    assert_finds(&untrusted, "PROBLEM", "Add \"127.0.0.1\" to trusted_proxies");
    let silent = behind(trusting.address, |_| None, trust).await;
    assert_finds(&silent, "PROBLEM", "no proxy tells it who is calling");
    let gullible =
        behind(trusting.address, |sent| Some(sent.unwrap_or(CALLER).into()), trust).await;
    assert_finds(&gullible, "PROBLEM", "a forged X-Forwarded-For is believed");

    let (_socket, closed) = closed_port();
    let astray = format!("--set listen={} --set public_url=http://{closed}", wary.address);
    assert_finds(&doctor(&program, &astray), "PROBLEM", "cannot be reached");
}

#[tokio::test]
async fn every_command_has_a_manual_page() {
    let program = Program::new().await;
    program.ok("man pages");
    let page = |name| fs::read_to_string(program.path("pages").join(name)).unwrap();
    assert!(page("repute.1").contains(r"repute\-doctor(1)"));
    assert!(page("repute-key-create.1").contains("What the key is for"));
}
