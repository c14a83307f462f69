use hickory_proto::rr::rdata::TXT;
use hickory_proto::rr::{RData, RecordType};
use proptest::prelude::*;
use repute_core::testing::seeded;
use repute_net::testing::Zone;

use super::*;
use crate::testing::described;
use crate::tools::mail::testing::{bare, check, domain, faults, parked, zone};

const NAME: &str = "_smtp._tls.a.example";
const GOOD: &str = "v=TLSRPTv1; rua=mailto:tls@b.example , https://b.example/tls; x-ext=1";

#[tokio::test]
async fn a_record_is_found_behind_an_alias_and_among_others() {
    let in_pieces = RData::TXT(TXT::try_new(GOOD.as_bytes().chunks(7)).unwrap());
    let undecodable = RData::TXT(TXT::try_new([0xff, 0xfe].chunks(2)).unwrap());
    let zone = zone(&[("b.example", "v=spf1 -all")])
        .with(NAME, RecordType::CNAME, "b.example.")
        .with_data(domain("b.example").to_name(), in_pieces)
        .with_data(domain("b.example").to_name(), undecodable);
    insta::assert_snapshot!(described(&check::<TlsRpt>(zone).await.unwrap()), @r"
    TLS-RPT of a.example: pass (100/100)

    Record:      v=TLSRPTv1; rua=mailto:tls@b.example , https://b.example/tls; x-ext=1
    Reports to:  mailto:tls@b.example
    Reports to:  https://b.example/tls
    ");
}

#[tokio::test]
async fn each_mistake_is_named() {
    let cases: [(&[&str], Status, &[&str]); 7] = [
        (&[], Status::Missing, &["tls_rpt_missing"]),
        (
            &["v=tlsrptv1; rua=mailto:t@a.example"],
            Status::Missing,
            &["tls_rpt_missing", "tls_rpt_record_ignored"],
        ),
        (
            &[GOOD, "v=TLSRPTv1; rua=mailto:t@a.example"],
            Status::Fail,
            &["tls_rpt_multiple_records"],
        ),
        (&["v=TLSRPTv1;", "rua=mailto:t@a.example"], Status::Fail, &["tls_rpt_no_address"]),
        (
            &["v=TLSRPTv1; rua=t@a.example"],
            Status::Fail,
            &["tls_rpt_no_address", "tls_rpt_invalid_address"],
        ),
        (
            &["v=TLSRPTv1; rua=mailto:t@a.example,http://a.example"],
            Status::Warn,
            &["tls_rpt_invalid_address"],
        ),
        (&["v=TLSRPTv1; rua=mailto:t@a.example; oops"], Status::Fail, &["tls_rpt_syntax"]),
    ];
    for (texts, status, codes) in cases {
        let zone = texts.iter().fold(bare(), |zone, text| zone.with_text(NAME, text));
        let report = check::<TlsRpt>(zone).await.unwrap();
        assert_eq!((report.status, &faults(&report.findings)[..]), (status, codes), "{texts:?}");
    }
}

#[tokio::test]
async fn a_parked_domain_needs_none() {
    assert_eq!(check::<TlsRpt>(parked()).await.unwrap().score, 100);
}

#[tokio::test]
async fn a_failed_look_up_is_not_a_missing_record() {
    for name in [NAME, "a.example"] {
        assert!(check::<TlsRpt>(Zone::default().failing(name, None)).await.is_err(), "{name}");
    }
}

#[tokio::test]
async fn a_huge_record_makes_a_small_report() {
    let record = format!("v=TLSRPTv1; rua={}", "mailto:t@a.example,".repeat(2_000));
    let report = check::<TlsRpt>(zone(&[(NAME, &record)])).await.unwrap();
    assert!(serde_json::to_string(&report).unwrap().len() < 2_000);
}

proptest! {
    #![proptest_config(seeded(256))]

    #[test]
    fn no_record_makes_it_panic(text in "rua=(mailto:|https:|[a/@.,;?%]|(?s:.)){0,16}") {
        addresses(&Tags::parse(&text, Dialect::Tls), &mut Findings::default());
    }
}
