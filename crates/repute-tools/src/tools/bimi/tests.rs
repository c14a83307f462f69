use std::io::{ErrorKind, Write};

use flate2::write::GzEncoder;
use proptest::prelude::*;
use repute_core::testing::seeded;
use repute_net::testing::Zone;
use serde_json::json;

use super::*;
use crate::testing::{Bench, codes, described};
use crate::tools::mail::testing::{bare, check, faults, parked, served, zone};

const NAME: &str = "default._bimi.a.example";
const RECORD: &str = "v=BIMI1; l=https://img.a.example/l.svg; a=https://img.a.example/m.pem";
const ENFORCED: (&str, &str) = ("_dmarc.a.example", "v=DMARC1; p=quarantine; pct=100");
const LOGO: &str = r##"<?xml version="1.0"?>
<svg xmlns="http://www.w3.org/2000/svg" version="1.2" baseProfile="tiny-ps" viewBox="0 0 64 64">
<title>A</title><metadata><about xmlns="urn:other"/></metadata>
<rect x="1" fill="url(#paint)"/><use href="#shape"/><g/></svg>"##;

fn judge(body: impl Into<Vec<u8>>) -> Vec<&'static str> {
    let mut findings = Findings::default();
    BimiLogo::read(&served("image/svg+xml", body).unwrap(), &mut findings);
    codes(&findings)
}

fn packed(text: &str) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), flate2::Compression::fast());
    encoder.write_all(text.as_bytes()).unwrap();
    encoder.finish().unwrap()
}

#[test]
fn a_logo_in_the_profile_passes_plain_packed_or_deeply_nested() {
    let nested = LOGO.replace("<g/>", &("<g>".repeat(4_000) + &"</g>".repeat(4_000)));
    for body in [LOGO.into(), format!("\u{feff}{LOGO}").into_bytes(), packed(LOGO), nested.into()] {
        assert_eq!(judge(body), [""; 0]);
    }
}

#[test]
fn each_departure_from_the_profile_is_named() {
    for (from, to) in [
        ("\"1.2\"", "\"1.1\""),
        ("tiny-ps", "tiny"),
        ("viewBox", "x=\"0\" viewBox"),
        (">A<", "> <"),
        ("<g/>", "<script/>"),
        ("<g/>", "<image href=\"data:,\"/>"),
        ("<g/>", "<animate/>"),
        ("<g/>", "<g xmlns=\"urn:other\"/>"),
        ("<g/>", "<g onload=\"f()\"/>"),
        ("#shape", "other.svg#shape"),
        ("#paint", "other.svg#paint"),
    ] {
        assert_eq!(judge(LOGO.replace(from, to)), ["bimi_logo_not_tiny_ps"], "{to}");
    }
    assert_eq!(judge(LOGO.replace("64 64", "64 32")), ["bimi_logo_not_square"]);
}

#[test]
fn what_is_no_small_svg_is_unreadable() {
    let with_dtd = LOGO.replace("<svg", "<!DOCTYPE svg [<!ENTITY a \"b\">]><svg");
    let too_large = packed(&(LOGO.to_owned() + &" ".repeat(40_000)));
    for body in [b"\x89PNG".into(), b"<html/>".into(), with_dtd.into_bytes(), too_large] {
        assert_eq!(judge(body), ["bimi_logo_unreadable"]);
    }
}

#[test]
fn a_certificate_is_never_said_to_be_verified() {
    for (body, code) in [
        (
            "-----BEGIN CERTIFICATE-----\nAA==\n-----END CERTIFICATE-----",
            "bimi_certificate_not_verified",
        ),
        ("<html/>", "bimi_certificate_not_pem"),
    ] {
        let mut findings = Findings::default();
        files::review_certificate(&served("", body).unwrap(), &mut findings);
        assert_eq!(codes(&findings), [code]);
    }
}

#[tokio::test]
async fn a_logo_host_without_an_address_is_the_domains_fault() {
    let zone = zone(&[(NAME, "v=BIMI1; l=https://img.a.example/l.svg"), ENFORCED]);
    insta::assert_snapshot!(described(&check::<Bimi>(zone).await.unwrap()), @r"
    BIMI of a.example: fail (30/100)

    Record:  v=BIMI1; l=https://img.a.example/l.svg
    Logo:    https://img.a.example/l.svg

    FAIL  Receivers cannot get the logo: img.a.example has no address.
          Fix: Serve it over https on port 443, from a public address with a valid certificate.
    WARN  The record names no mark certificate, without which many providers show no logo.
          Fix: Get a Verified or Common Mark Certificate, and add a= followed by its https URL.
    ");
}

#[tokio::test]
async fn a_url_that_the_guard_refuses_is_the_domains_fault_and_is_not_contacted() {
    let listener = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    listener.set_nonblocking(true).unwrap();
    let address = listener.local_addr().unwrap();
    let record = format!("v=BIMI1; l=https://{address}/l.svg; a=http://{address}/m.pem");
    let report = check::<Bimi>(zone(&[(NAME, &record), ENFORCED])).await.unwrap();
    assert_eq!(faults(&report.findings), ["bimi_certificate_unavailable", "bimi_logo_unavailable"]);
    assert_eq!(listener.accept().unwrap_err().kind(), ErrorKind::WouldBlock);
}

#[tokio::test]
async fn dmarc_must_be_enforced_for_the_domain_and_its_organisation() {
    let blocked = async |own: &str, organisation: &str| {
        let zone = zone(&[
            (NAME, RECORD),
            ("_dmarc.b.a.example", own),
            ("_dmarc.a.example", organisation),
        ]);
        let report =
            Bench::new(zone).await.run::<Bimi>(json!({"domain": "b.a.example"})).await.unwrap();
        assert_eq!(report.records, [RECORD]);
        faults(&report.findings).contains(&"bimi_dmarc_not_enforced")
    };
    assert!(!blocked("no record", ENFORCED.1).await);
    for tags in [
        "p=none",
        "p=reject; sp=none",
        "p=reject; pct=50",
        "p=reject; t=y",
        "p=oops",
        "p=reject; p=none",
    ] {
        let weak = format!("v=DMARC1; {tags}");
        assert!(blocked(&weak, ENFORCED.1).await && blocked(ENFORCED.1, &weak).await, "{tags}");
    }
}

#[tokio::test]
async fn each_state_of_the_record_has_its_verdict() {
    for (zone, status, code) in [
        (parked(), Status::Pass, "bimi_not_needed"),
        (zone(&[(NAME, "v=BIMI1; l=; a=;")]), Status::Pass, "bimi_declined"),
        (bare(), Status::Missing, "bimi_missing"),
        (zone(&[(NAME, "v=BIMI1;"), ENFORCED]), Status::Fail, "bimi_no_logo"),
        (zone(&[(NAME, RECORD)]), Status::Fail, "bimi_dmarc_not_enforced"),
        (zone(&[(NAME, RECORD), (NAME, "v=BIMI1; l=")]), Status::Fail, "bimi_multiple_records"),
    ] {
        let report = check::<Bimi>(zone).await.unwrap();
        assert_eq!(report.status, status, "{code}");
        assert!(codes(&report.findings).contains(&code), "{code}");
    }
}

#[tokio::test]
async fn a_failed_look_up_is_nobodys_fault() {
    for name in [NAME, ENFORCED.0] {
        assert!(check::<Bimi>(Zone::default().failing(name, None)).await.is_err(), "{name}");
    }
    let zone = zone(&[(NAME, RECORD)]).failing("img.a.example", None).failing(ENFORCED.0, None);
    let report = check::<Bimi>(zone).await.unwrap();
    assert_eq!(
        (report.status, codes(&report.findings)),
        (Status::Error, vec!["could_not_check"; 3])
    );
}

proptest! {
    #![proptest_config(seeded(256))]

    #[test]
    fn no_damage_to_a_logo_makes_it_panic(at in 0..LOGO.len(), damage in "(?s).{0,4}", bytes: Vec<u8>) {
        let (start, end) = LOGO.split_at(at);
        judge([start, &damage, end].concat());
        judge([&[0x1f, 0x8b, 8][..], &bytes].concat());
    }
}
