use hickory_proto::rr::RecordType;
use proptest::prelude::*;
use repute_core::testing::seeded;
use repute_net::testing::Zone;
use serde_json::{Value, json};
use utoipa::PartialSchema;

use super::*;
use crate::testing::{Bench, codes, described};
use crate::tools::mail::testing::{bare, check, faults, parked, zone};

// Public keys made with OpenSSL.
const RSA_512: &str = "MFwwDQYJKoZIhvcNAQEBBQADSwAwSAJBAOGRUhtX9gEsXGZilisf7nSUCuWLGKpx/a+k2yNJh84O\
    wcaxEzakeeYT70uvr/Cvn191sB9VawXFYvBElosmwRcCAwEAAQ==";
const PKCS1_1024: &str = "MIGJAoGBAOEkvtbfr8GlaYXhSV4WUfr4DHReZj/3HIO35k8bafrYRIN89Kh1JdRPstRRmUaVg\
    FvamjsrsCnaKJ7/Q0Dt8kpxejlD01WakSeTLtKKtCYULYhQUpgYT/riZ3qyj4dYhTKzp5wyKUNYgaSOd86MW4Mz9vYQvOcE\
    4Wy9o5uWyBBxAgMBAAE=";
const RSA_2048: &str = "MIIBIjANBgkqhkiG9w0BAQEFAAOCAQ8AMIIBCgKCAQEAsj5COvNxLWcuJe9wv+yAKp3lor6r0no\
    A0IqFUUI2ZIWIrZPi41a16p2GzBx2NLrrtitZz3+4mFDu+yUcBerrRlOPZnlw5u8m/evM70A9Ssef5asKCDFcNBDNO23AiF\
    XF17aUZi0UhhYfRCv4TLCuEfFzR4Z9ywlB6Lrw6PZk84GTTVSCb6KFZbz1sehDxaCU8sW+jJchQBp/VqDdlfaEKxNmgyNUw\
    FKSwujokJ7a57b0eW1Ija1zDSegewzIoyog1FKszqWf9XSWy8PgkDLBsLpH9EOyQk+2W+GFTcIScW6AYkGPcJ84wRTXGc0a\
    7bsVzyZeUlACn9axoDDv8OwNOQIDAQAB";
const ED25519: &str = "v=DKIM1; k=ed25519; p=G9SkDajDBuKpq/+bvVMF2ao18ZhN62Cp790AVplJlqA=";

fn judge(record: &str) -> (Option<u32>, Vec<&'static str>) {
    let mut findings = Findings::default();
    let key = DkimKey::read("s", None, &[record.into()], &mut findings);
    (key.bits, codes(&findings))
}

async fn named(zone: Zone, selectors: Value) -> Result<DkimReport, ToolError> {
    Bench::new(zone).await.run::<Dkim>(json!({"domain": "a.example", "selectors": selectors})).await
}

#[test]
fn keys_are_measured() {
    assert_eq!(judge(&format!("p={}", RSA_2048.replace('A', " A\t"))), (Some(2048), vec![]));
    assert_eq!(judge(&format!("p={PKCS1_1024}")), (Some(1024), vec!["dkim_key_weak"]));
    assert_eq!(judge(&format!("p={RSA_512}")), (Some(512), vec!["dkim_key_too_short"]));
    assert_eq!(judge(ED25519), (Some(256), vec![]));
}

#[test]
fn each_mistake_in_a_record_is_named() {
    for (record, code) in [
        ("v=DKIM1; p=".into(), "dkim_revoked"),
        ("v=DKIM1; k=rsa".into(), "dkim_invalid_key"),
        (format!("p={}", RSA_2048.split_at(240).0), "dkim_invalid_key"),
        (format!("k=dsa; p={RSA_2048}"), "dkim_invalid_key"),
        (ED25519.replace("p=", "p=MCowBQYDK2VwAyEA"), "dkim_invalid_key"),
        (ED25519.replace("ed25519", "rsa"), "dkim_invalid_key"),
        (format!("n=note; {ED25519}"), "dkim_syntax"),
        (format!("{ED25519}; k=ed25519"), "dkim_syntax"),
        (format!("{ED25519}; t=s : y"), "dkim_testing"),
        (format!("{ED25519}; h=sha1"), "dkim_no_sha256"),
        (format!("{ED25519}; s=tlsrpt"), "dkim_not_for_email"),
    ] {
        assert_eq!(judge(&record).1, [code], "{record}");
    }
}

#[tokio::test]
async fn keys_are_found_under_common_selectors() {
    let zone = zone(&[("one.b.example", ED25519), ("mail._domainkey.a.example", "v=DKIM1; p=")])
        .with("selector1._domainkey.a.example", RecordType::CNAME, "one.b.example.")
        .with("selector2._domainkey.a.example", RecordType::CNAME, "two.b.example.");
    insta::assert_snapshot!(described(&check::<Dkim>(zone).await.unwrap()), @r"
    DKIM of a.example: pass (100/100)

    selector1: valid, Ed25519
      Alias of:  one.b.example
      Record:    v=DKIM1; k=ed25519; p=G9SkDajDBuKpq/+bvVMF2ao18ZhN62Cp790AVplJlqA=
    mail: revoked
      Record:  v=DKIM1; p=

    info  Selector selector2 points to two.b.example, which has no key. That is normal for a provider's spare selector.
    info  Selector mail is revoked: its p tag is empty.
    ");
}

#[tokio::test]
async fn named_selectors_replace_the_guesses_and_are_expected_to_work() {
    let rsa = format!("v=DKIM1; p={RSA_2048}");
    let zone = zone(&[
        ("own._domainkey.a.example", &rsa),
        ("old._domainkey.a.example", "p="),
        ("two._domainkey.a.example", &rsa),
        ("two._domainkey.a.example", ED25519),
        ("google._domainkey.a.example", "p=broken"),
    ]);
    for (selectors, status, codes) in [
        ("OWN._domainkey.a.example", Status::Pass, &[][..]),
        ("own,typo", Status::Warn, &["dkim_selector_missing"]),
        ("typo", Status::Missing, &["dkim_missing"]),
        ("old", Status::Fail, &["dkim_all_revoked"]),
        ("two", Status::Fail, &["dkim_multiple_records"]),
    ] {
        let report = named(zone.clone(), json!(selectors)).await.unwrap();
        assert_eq!((report.status, &faults(&report.findings)[..]), (status, codes));
    }
    for selectors in [json!(["a b"]), json!(Vec::from_iter(0..21))] {
        assert!(matches!(named(zone.clone(), selectors).await, Err(ToolError::BadParameter(_))));
    }
}

#[tokio::test]
async fn a_wildcard_is_neither_a_key_nor_a_hint_of_one() {
    let found =
        async |name, text| codes(&check::<Dkim>(zone(&[(name, text)])).await.unwrap().findings);
    assert_eq!(
        found("own._domainkey.a.example", ED25519).await,
        ["dkim_not_found", "dkim_other_selectors_likely", "dkim_not_counted"]
    );
    assert_eq!(
        found("*.a.example", "v=DMARC1; p=reject").await,
        ["dkim_not_found", "dkim_not_counted"]
    );
}

#[tokio::test]
async fn missed_guesses_are_missing_only_if_there_is_provably_no_key() {
    for (zone, status) in [
        (bare(), Status::Missing),
        (zone(&[("own._domainkey.a.example", ED25519)]), Status::Warn),
        (zone(&[("mail._domainkey.a.example", "v=DKIM1; p=")]), Status::Warn),
        (Zone::default().failing("_domainkey.a.example", None), Status::Warn),
    ] {
        let report = check::<Dkim>(zone).await.unwrap();
        assert_eq!((report.status, report.findings.status()), (status, Status::Warn));
        assert_eq!(is_inconclusive(report.status, &report.findings), status == Status::Warn);
    }
}

#[tokio::test]
async fn a_parked_domain_needs_no_key_and_may_revoke_them_all() {
    assert_eq!(check::<Dkim>(parked()).await.unwrap().score, 100);
    let report =
        check::<Dkim>(parked().with_text("*._domainkey.a.example", "v=DKIM1; p=")).await.unwrap();
    assert_eq!((report.score, report.keys.len(), &*report.keys[0].selector), (100, 1, "*"));
}

#[tokio::test]
async fn a_failed_look_up_is_neither_clean_nor_missing() {
    let beside = async |record| {
        let zone = zone(&[("mail._domainkey.a.example", record)]);
        let outcome = check::<Dkim>(zone.failing("google._domainkey.a.example", None)).await;
        outcome.map(|report| report.status).ok()
    };
    assert_eq!(beside(ED25519).await, Some(Status::Warn));
    assert_eq!(beside("p=").await, None);
    assert_eq!(beside("unrelated").await, None);

    let zone = zone(&[("one._domainkey.a.example", ED25519)]);
    let report = named(zone.failing("two._domainkey.a.example", None), json!("one,two")).await;
    assert_eq!(report.unwrap().status, Status::Error);
}

#[tokio::test]
async fn the_operator_can_replace_the_guesses() {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, "selectors = ['own']").unwrap();
    let zone = zone(&[("own._domainkey.a.example", ED25519)]);
    let bench =
        Bench::with(zone, |settings| settings.dkim_selectors_file = file.path().into()).await;
    let report = bench.run::<Dkim>(json!({"domain": "a.example"})).await.unwrap();
    assert_eq!((report.status, report.selectors), (Status::Pass, vec!["own".into()]));
    for text in ["selectors = []", "selectors = ['a b']", "selectors = ['a']\nother = 1"] {
        assert!(read_selectors(text).is_err(), "{text}");
    }
}

#[test]
fn only_the_domain_is_required() {
    assert_eq!(json!(Dkim::schema())["required"], json!(["domain"]));
}

proptest! {
    #![proptest_config(seeded(256))]

    #[test]
    fn no_record_makes_it_panic(text in "([vpkhst]=|DKIM1|ed25519|MIGJ|[;: =]|(?s:.)){0,16}") {
        key::is_key_record(&text);
        judge(&text);
    }

    #[test]
    fn no_damage_to_a_key_makes_it_panic(at in 0..40usize, byte: u8, length in 0..400usize) {
        use base64::Engine;
        let mut der = base64::engine::general_purpose::STANDARD.decode(RSA_2048).unwrap();
        der[at] = byte;
        der.truncate(length);
        rsa::bits(&der);
    }
}
