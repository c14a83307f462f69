//! HTTPS from certificate files.

use std::fs;

use repute_engine::Clock;

use super::authority::Authority;
use super::{ATTACKER, await_sample, finish, monitored, samples, send};
use crate::harness::program::{Outcome, Program, Serving, eventually};
use crate::harness::{Answer, App};

const EXPIRY: &str = "repute_certificate_expiry_timestamp_seconds";

async fn secured(authority: &Authority, flags: &[(&str, &str)]) -> App {
    let [certificate, key] = authority.live();
    monitored(&[&[("tls.certificate", certificate.as_str()), ("tls.key", &key)], flags].concat())
        .await
}

async fn serve(program: &Program, authority: &Authority) -> Serving {
    let [certificate, key] = authority.live();
    program.serve_with(&format!("--set tls.certificate={certificate} --set tls.key={key}")).await
}

#[tokio::test]
async fn the_cookie_is_secure_and_hsts_needs_a_public_name() {
    let authority = Authority::new();
    let named = ("public_url", "https://repute.example");
    for (flags, hsts) in [
        (&[][..], None),
        (&[named], Some("max-age=31536000")),
        (&[named, ("tls.hsts", "false")], None),
    ] {
        let app = secured(&authority, flags).await;
        let url = format!("https://{}/sign-in", app.server.address);
        let page = Answer::to(authority.client().build().unwrap().get(url)).await;
        let cookie = page.header("Set-Cookie");
        assert!(cookie.starts_with("__Host-") && cookie.ends_with("; Secure"), "{cookie}");
        let sent = page.headers.get("Strict-Transport-Security");
        assert_eq!(sent.map(|value| value.to_str().unwrap()), hsts);
    }
    let plain = App::start_with(&[("public_url", "http://repute.example")]).await;
    assert!(!plain.browser().get("/").await.headers.contains_key("Strict-Transport-Security"));
}

#[tokio::test]
async fn plain_http_is_told_to_use_https_and_a_stalled_handshake_is_cut() {
    let authority = Authority::new();
    let app = secured(&authority, &[("http.header_timeout", "2s")]).await;
    let answer = finish(send(&app, "GET / HTTP/1.1\r\nHost: x\r\n\r\n").await, "").await;
    assert!(answer.starts_with("HTTP/1.1 400") && answer.contains("https://"), "{answer}");
    assert_eq!(finish(send(&app, b"\x16\x03\x01").await, "").await, "");
    await_sample(&app, "repute_handshake_failures_total", 2).await;
}

#[tokio::test]
async fn the_metrics_follow_the_certificate_in_use() {
    let authority = Authority::new();
    let app = secured(&authority, &[]).await;
    let days_left = async || {
        let seconds = samples(&app).await[EXPIRY] - Clock::system().now().unix() as f64;
        (seconds / 86_400.0).round()
    };
    assert_eq!(days_left().await, 30.0);

    fs::remove_file(authority.path("live/privkey.pem")).unwrap();
    await_sample(&app, "repute_certificate_renewal_refused", 1).await;
    assert_eq!(days_left().await, 30.0);
    authority.issue("second", 90);
    authority.go_live("second");
    eventually("the renewal", async || days_left().await == 90.0).await;
    await_sample(&app, "repute_certificate_renewal_refused", 0).await;
}

#[tokio::test]
async fn a_renewal_is_taken_up_only_once_it_is_whole() {
    let (authority, program) = (Authority::new(), Program::new().await);
    let server = serve(&program, &authority).await;
    let url = format!("https://{}/healthz", server.address);
    authority.issue("second", 90);
    let (chain, key) =
        (authority.text("second/fullchain.pem"), authority.text("second/privkey.pem"));

    let cut = chain.split_at(chain.len() - 100).0;
    for (written, cause) in [(cut, "cut short"), (&chain, "is not that of the first certificate")] {
        fs::write(authority.path("live/fullchain.pem"), written).unwrap();
        eventually(cause, async || {
            let refusals = server.process.logged("keeping the old certificate");
            refusals.iter().any(|line| line["cause"].as_str().unwrap().contains(cause))
        })
        .await;
        assert!(authority.is_served("first", &url).await);
    }
    fs::write(authority.path("live/privkey.pem"), key).unwrap();
    eventually("the renewal", async || authority.is_served("second", &url).await).await;
    assert_eq!(server.process.logged("keeping the old certificate").len(), 2);
}

#[tokio::test]
async fn files_that_cannot_be_used_stop_the_start_and_are_named() {
    let (authority, program) = (Authority::new(), Program::new().await);
    authority.openssl("pkey -in ca.key -aes128 -passout pass:secret -out locked.key");
    authority.openssl("genpkey -algorithm rsa -pkeyopt rsa_keygen_bits:1024 -out weak.key");
    authority.openssl("x509 -in first/cert.pem -outform der -out cert.der");
    let (chain, key) = ("first/fullchain.pem", "first/privkey.pem");
    for (certificate, key, words) in [
        ("missing.pem", key, "missing.pem (tls.certificate): No such file"),
        (chain, "first", "first (tls.key): Is a directory"),
        (key, chain, "privkey.pem (tls.certificate): it holds no certificate"),
        ("cert.der", key, "it holds no certificate in PEM form"),
        (chain, chain, "fullchain.pem (tls.key): it holds no private key"),
        (chain, "ca.key", "ca.key is not that of the first certificate"),
        (chain, "locked.key", "it has a passphrase"),
        (chain, "weak.key", "must be RSA of 2048"),
    ] {
        let mut serve = program.command("serve --listen 127.0.0.1:0");
        serve.env("REPUTE_TLS_CERTIFICATE", authority.path(certificate));
        Outcome::of(serve.env("REPUTE_TLS_KEY", authority.path(key))).assert_refused(words);
    }
    program.run("config --set tls.key=a").assert_refused("both tls.certificate and tls.key");
    program
        .run(
            "config --set tls.key=a --set tls.certificate=b --set public_url=http://repute.example",
        )
        .assert_refused("public_url must begin with https://");
}

#[tokio::test]
async fn the_client_and_the_fleet_trust_a_private_authority_once_it_is_named() {
    let (authority, mut program) = (Authority::new(), Program::new().await);
    let key = program.member("member@example.org", "");
    program.ok("fleet keygen fleet.pem");
    let server = serve(&program, &authority).await;
    let url = format!("https://{}", server.address);
    let report = format!("report {ATTACKER} --categories 22 --url {url} --key {key}");
    let fleet = format!("fleet get {url} --signing-key fleet.pem --json");

    let refused = program.run(&report);
    assert!(refused.code != Some(0) && refused.stderr.contains("SSL_CERT_FILE"), "{refused:?}");
    assert!(program.run(&fleet).stdout.contains("SSL_CERT_FILE"));

    program.variables.push(("SSL_CERT_FILE", authority.path("ca.pem")));
    program.ok(&report);
    assert!(program.ok(&format!("check {ATTACKER} --url {url} --key {key}")).contains("26"));
    // It gets through, and finds that this is no WordPress site.
    assert!(program.run(&fleet).stdout.contains("not as the plugin does"));
}

#[tokio::test(flavor = "multi_thread")]
async fn the_doctor_tries_the_files_and_misses_no_proxy() {
    let (program, authority) = (Program::new().await, Authority::new());
    let server = serve(&program, &authority).await;
    let ([certificate, key], address) = (authority.live(), server.address);
    let doctor = || {
        let settings = format!("--set tls.certificate={certificate} --set tls.key={key}");
        let place = format!("--set listen={address} --set public_url=https://{address}");
        let mut command = program.command(&format!("doctor {settings} {place}"));
        Outcome::of(command.env("SSL_CERT_FILE", authority.path("ca.pem")))
    };
    let report = doctor().stdout;
    assert!(
        report.contains("certificate holds until") && report.contains("no proxy shows"),
        "{report}"
    );

    fs::remove_file(&key).unwrap();
    let Outcome { code, stdout, .. } = doctor();
    assert!(code == Some(1) && stdout.contains("(tls.key)"), "{stdout}");
}
