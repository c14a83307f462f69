use std::time::Duration;

use hickory_proto::dnssec::rdata::DNSKEY;
use hickory_proto::dnssec::{Algorithm, PublicKeyBuf};
use hickory_proto::op::{Edns, ResponseCode};
use hickory_proto::rr::rdata::opt::EdnsOption;
use hickory_proto::rr::{Name, RData, Record, RecordType};
use hickory_proto::serialize::binary::{BinDecoder, Restrict};
use proptest::prelude::*;
use repute_core::Period;
use repute_core::testing::seeded;
use repute_net::testing::{DnsServer, Zone};
use serde_json::{Value, json};

use super::*;
use crate::testing::{Bench, codes, described, params};
use crate::{Condition, Report, Tool, ToolError};

const NAME: &str = "example.org";

/// Resolvers on loopback, each with its id and, if it filters, its signs.
struct Panel {
    bench: Bench,
    _servers: Vec<DnsServer>,
}

type Member = (&'static str, Option<&'static str>, DnsServer);

impl Panel {
    async fn new(members: impl IntoIterator<Item = Member>) -> Self {
        Self::with("", Period::seconds(20), members).await
    }

    async fn with(sets: &str, timeout: Period, members: impl IntoIterator<Item = Member>) -> Self {
        let (mut text, mut servers) = (format!("{sets}\n"), Vec::new());
        for (id, signs, server) in members {
            let address = server.address;
            text += &format!("[[resolver]]\nid='{id}'\noperator='O'\naddresses=['{address}']\n");
            text.extend(signs.map(|signs| format!("block_signs=[{signs}]\n")));
            servers.push(server);
        }
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, text).unwrap();
        let bench = Bench::with(Zone::default(), |settings| {
            (settings.resolvers_file, settings.dns_timeout) = (file.path().into(), timeout);
        })
        .await;
        Self { bench, _servers: servers }
    }

    async fn try_check(&self, mut written: Value) -> Result<DnsReport, ToolError> {
        written.as_object_mut().unwrap().entry("domain").or_insert(NAME.into());
        self.bench.run::<DnsCheck>(written).await
    }

    async fn check(&self, written: Value) -> DnsReport {
        self.try_check(written).await.unwrap()
    }
}

async fn giving(kind: RecordType, values: &[&str]) -> DnsServer {
    values.iter().fold(Zone::default(), |zone, value| zone.with(NAME, kind, value)).serve().await
}

async fn giving_address(address: &str) -> DnsServer {
    giving(RecordType::A, &[address]).await
}

async fn failing() -> DnsServer {
    Zone::default().failing(NAME, None).serve().await
}

/// Answers every question with no records and this code, RA flag and extended error.
async fn saying(code: ResponseCode, recursive: bool, extended: Option<u8>) -> DnsServer {
    DnsServer::start(move |_, mut response| {
        (response.metadata.response_code, response.metadata.recursion_available) =
            (code, recursive);
        if let Some(extended) = extended {
            let options = response.edns.get_or_insert_with(Edns::new).options_mut();
            options.insert(EdnsOption::Unknown(15, vec![0, extended]));
        }
        Some(response)
    })
    .await
}

/// Vouches for the address, or else gives it only with validation off.
async fn validating(is_valid: bool) -> DnsServer {
    DnsServer::start(move |query, mut response| {
        if is_valid || response.metadata.checking_disabled {
            let data = RData::try_from_str(RecordType::A, "192.0.2.1").unwrap();
            response.add_answer(Record::from_rdata(query.name.clone(), 60, data));
            response.metadata.authentic_data = is_valid;
        } else {
            response.metadata.response_code = ResponseCode::ServFail;
        }
        Some(response)
    })
    .await
}

fn filtering(report: &DnsReport) -> Vec<&'static str> {
    report.results.iter().map(|result| result.filtering.unwrap().word()).collect()
}

#[tokio::test]
async fn resolvers_agree_whatever_the_order_and_case() {
    let panel = Panel::new([
        ("a", None, giving(RecordType::MX, &["10 mx.example.", "20 mx2.example."]).await),
        ("b", None, giving(RecordType::MX, &["20 mx2.example.", "10 MX.Example."]).await),
        ("c", None, giving(RecordType::MX, &["10 old.example."]).await),
    ])
    .await;
    let report = panel.check(json!({"record_type": "mx", "servers": ["B", "a"]})).await;
    assert!(report.consistent);
    assert_eq!(report.groups[0].values, ["10 mx.example.", "20 mx2.example."]);
    assert_eq!(report.condition(), Condition::Ok);

    let report = panel.check(json!({"record_type": "MX"})).await;
    assert!(report.groups.iter().map(|group| group.servers.join(" ")).eq(["a b", "c"]));
    assert_eq!(codes(&report.findings), ["dns_disagreement"]);
}

#[tokio::test]
async fn addresses_may_vary_and_absence_is_told_apart() {
    let panel = Panel::new([
        ("a", None, giving_address("192.0.2.1").await),
        ("b", None, giving_address("192.0.2.2").await),
    ])
    .await;
    for (written, code) in [
        (json!({}), "dns_answers_vary"),
        (json!({"record_type": "TXT"}), "dns_no_records"),
        (json!({"domain": "other.org"}), "no_such_name"),
        (json!({"domain": "other.org", "mode": "security"}), "no_such_name"),
    ] {
        assert_eq!(codes(&panel.check(written).await.findings), [code]);
    }
}

#[tokio::test]
async fn a_silent_resolver_costs_one_timeout_and_is_shown_as_failed() {
    let mut members = vec![("a", None, giving_address("192.0.2.1").await)];
    for id in ["b", "c", "d"] {
        members.push((id, None, Zone::default().silent(NAME).serve().await));
    }
    let panel = Panel::with("", Period::seconds(3), members).await;
    let asking = panel.check(json!({"mode": "security", "record_type": "MX"}));
    let report = tokio::time::timeout(Duration::from_secs(6), asking).await.unwrap();
    assert_eq!(report.results[0].reply.status, DnsStatus::NoRecords);
    assert_eq!(report.results[3].reply.status, DnsStatus::Error);
    assert!(codes(&report.findings).contains(&"could_not_check"));
}

#[tokio::test]
async fn it_is_a_warning_if_fewer_than_half_answer() {
    let panel = Panel::new([
        ("a", None, giving_address("192.0.2.1").await),
        ("b", None, saying(ResponseCode::Refused, true, None).await),
        ("c", None, saying(ResponseCode::Refused, true, None).await),
    ])
    .await;
    for (written, condition) in [
        (json!({"servers": "a,b"}), Condition::Ok),
        (json!({}), Condition::Warning),
        (json!({"expected_value": "192.0.2.1"}), Condition::Warning),
    ] {
        assert_eq!(panel.check(written).await.condition(), condition);
    }
}

#[tokio::test]
async fn if_all_fail_it_is_an_error() {
    let panel = Panel::new([
        ("a", None, saying(ResponseCode::ServFail, true, Some(7)).await),
        ("b", None, saying(ResponseCode::NoError, false, None).await),
    ])
    .await;
    assert_eq!(
        panel.try_check(json!({})).await.unwrap_err().to_string(),
        "cannot look up A at example.org: every resolver failed: the resolver answered SERVFAIL \
         (a DNSSEC signature has expired); the server does not resolve names for us"
    );
}

#[tokio::test]
async fn servers_go_before_a_preset_and_security_mode_adds_the_filters() {
    let mut members = Vec::new();
    for (id, signs) in [("a", None), ("b", None), ("c", Some(""))] {
        members.push((id, signs, giving_address("192.0.2.1").await));
    }
    let sets = "default = ['a', 'b']\npresets.fast = ['b']";
    let panel = Panel::with(sets, Period::seconds(20), members).await;
    for (written, asked) in [
        (json!({"servers": []}), "ab"),
        (json!({"preset": "fast"}), "b"),
        (json!({"preset": "diverse"}), "ab"),
        (json!({"preset": "fast", "servers": "c"}), "c"),
        (json!({"preset": "fast", "mode": "security"}), "bc"),
    ] {
        let results = panel.check(written).await.results;
        assert_eq!(String::from_iter(results.into_iter().map(|it| it.server)), asked);
    }
}

#[tokio::test]
async fn an_address_stands_for_its_reverse_name_and_bad_input_is_named() {
    let zone = Zone::default().with("1.2.0.192.in-addr.arpa", RecordType::PTR, "host.example.");
    let panel = Panel::new([("a", None, zone.serve().await)]).await;
    let report = panel.check(json!({"domain": "192.0.2.1", "record_type": "PTR"})).await;
    assert_eq!(report.groups[0].values, ["host.example."]);

    let read = |written| DnsCheck::read(&params(written), &panel.bench.toolbox);
    let ipv6 = read(json!({"domain": "2001:db8::1", "record_type": "PTR"})).unwrap();
    assert!(ipv6.domain.as_str().ends_with("8.b.d.0.1.0.0.2.ip6.arpa"));
    for parameter in ["domain", "record_type", "servers", "mode", "preset"] {
        let mut written = json!({"domain": NAME});
        written[parameter] = "192.0.2.1".into();
        assert!(read(written).unwrap_err().to_string().contains(parameter), "{parameter}");
    }
    assert!(read(json!({"domain": NAME, "expected_value": "soon"})).is_err());
}

#[tokio::test]
async fn a_migration_counts_a_failure_as_neither_done_nor_pending() {
    let panel = Panel::new([
        ("new", None, giving(RecordType::A, &["192.0.2.2", "192.0.2.3"]).await),
        ("old", None, giving_address("192.0.2.1").await),
        ("down", None, failing().await),
    ])
    .await;
    let mut report = panel.check(json!({"mode": "migration", "expected_value": "192.0.2.2"})).await;
    report.results.iter_mut().for_each(|result| result.time_ms = 7);
    insta::assert_snapshot!(described(&report));

    for (servers, percent, complete, condition) in [
        ("new", 100, true, Condition::Ok),
        ("new,down", 100, false, Condition::Warning),
        ("old", 0, false, Condition::Critical),
    ] {
        let report = panel.check(json!({"expected_value": "192.0.2.2", "servers": servers})).await;
        assert_eq!(report.condition(), condition);
        assert_eq!(report.migration.map(|it| (it.percent, it.complete)), Some((percent, complete)));
    }
}

#[tokio::test]
async fn a_block_is_told_by_each_resolvers_own_sign() {
    let (bare, zero) = (Some("'bare-nxdomain'"), Some("'0.0.0.0'"));
    let panel = Panel::new([
        ("open", None, giving_address("192.0.2.1").await),
        ("bare", bare, saying(ResponseCode::NXDomain, false, None).await),
        ("zero", zero, giving_address("0.0.0.0").await),
        ("says-so", Some(""), saying(ResponseCode::Refused, true, Some(17)).await),
        ("cdn", zero, giving_address("192.0.2.2").await),
        ("same", Some(""), giving_address("192.0.2.1").await),
        ("stale", bare, saying(ResponseCode::NXDomain, true, None).await),
        ("page", Some(""), giving_address("192.0.2.99").await),
        ("down", zero, failing().await),
    ])
    .await;
    for record_type in ["A", "MX"] {
        let report = panel.check(json!({"mode": "security", "record_type": record_type})).await;
        assert_eq!(
            filtering(&report)[4..],
            ["allowed", "allowed", "unknown", "unknown", "unknown"]
        );
        assert_eq!(report.condition(), Condition::Critical);
        assert_eq!(report.security.unwrap().blocked_by, ["bare", "zero", "says-so"]);
    }
    let alone = panel.check(json!({"mode": "security", "servers": "bare,zero"})).await;
    assert_eq!(filtering(&alone), ["unknown", "unknown"]);
    assert_eq!(codes(&alone.findings)[0], "dns_filtering_unknown");
}

#[tokio::test]
async fn a_names_own_answer_is_no_block() {
    let panel = Panel::new([
        ("open", None, giving_address("0.0.0.0").await),
        ("filter", Some("'0.0.0.0', 'nxdomain'"), giving_address("0.0.0.0").await),
    ])
    .await;
    for (domain, verdict) in [(NAME, "allowed"), ("other.org", "unknown")] {
        let report = panel.check(json!({"mode": "security", "domain": domain})).await;
        assert_eq!(filtering(&report)[1], verdict);
    }
}

#[tokio::test]
async fn servfail_is_bogus_only_if_it_answers_without_validation() {
    let panel = Panel::new([
        ("valid", None, validating(true).await),
        ("bogus", None, validating(false).await),
        ("plain", None, giving_address("192.0.2.1").await),
        ("down", None, failing().await),
    ])
    .await;
    let results = panel.check(json!({"mode": "security"})).await.results;
    let verdicts = results.iter().map(|result| result.dnssec.unwrap().word());
    assert!(verdicts.eq(["validated", "bogus", "not_validated", "unknown"]));
    let report = panel.check(json!({"mode": "security", "servers": "bogus"})).await;
    assert_eq!(codes(&report.findings), ["dns_dnssec_bogus"]);
}

#[tokio::test]
async fn a_large_answer_is_compared_whole_and_shown_in_part() {
    let texts = |last: &str| {
        let filler = (0..30).map(|number| format!("{number:01000}"));
        filler
            .chain([last.repeat(1_000)])
            .fold(Zone::default(), |it, text| it.with_text(NAME, &text))
    };
    let panel =
        Panel::new([("a", None, texts("y").serve().await), ("b", None, texts("z").serve().await)])
            .await;
    let report =
        panel.check(json!({"record_type": "TXT", "expected_value": "z".repeat(1_000)})).await;
    assert_eq!((report.consistent, report.results[0].reply.omitted_records), (false, 15));
    assert_eq!(report.migration.unwrap().updated, ["b"]);
}

#[tokio::test]
async fn every_type_is_listed_and_one_that_failed_is_not_absent() {
    let key = DNSKEY::with_flags(257, PublicKeyBuf::new(b"key".into(), Algorithm::ED25519));
    let zone = [
        (RecordType::A, "192.0.2.1"),
        (RecordType::AAAA, "2001:db8::1"),
        (RecordType::MX, "10 mx.example.org."),
        (RecordType::TXT, r#""v=spf1 " "-all""#),
        (RecordType::NS, "ns.xn--bcher-kva.example."),
        (RecordType::SOA, "ns.example.org. ops.example.org. 1 2 3 4 5"),
        (RecordType::SRV, "1 2 443 host.example.org."),
        (RecordType::CAA, r#"0 issue "ca.example""#),
        (RecordType::HTTPS, "1 . alpn=h3,h2 no-default-alpn ipv4hint=192.0.2.1"),
        (RecordType::SVCB, "0 svc.example.org."),
        (RecordType::DS, "7 13 2 abcd"),
        (RecordType::TLSA, "3 1 1 abcd"),
        (RecordType::NAPTR, r#"1 2 "s" "SIP+D2U" "" _sip._udp.example.org."#),
    ]
    .iter()
    .fold(Zone::default(), |zone, (kind, data)| zone.with(NAME, *kind, data))
    .with_data(Name::from_ascii("example.org.").unwrap(), key.into())
    .failing(NAME, Some(RecordType::PTR))
    .failing("down.org", None);
    let bench = Bench::new(zone).await;
    let run = async |domain| bench.run::<DnsCheckAll>(json!({"domain": domain})).await;

    let report = run(NAME).await.unwrap();
    assert_eq!(report.condition(), Condition::Unknown);
    insta::assert_snapshot!(described(&report));
    assert_eq!(codes(&run("other.org").await.unwrap().findings), ["no_such_name"]);
    assert!(matches!(run("down.org").await, Err(ToolError::Dns { .. })));
}

#[test]
fn the_schema_has_the_words_of_the_json() {
    fn schema<T: utoipa::PartialSchema>() -> Value {
        serde_json::to_value(T::schema()).unwrap()
    }
    assert_eq!(schema::<DnsRecordType>()["enum"], json!(DnsRecordType::WORDS));
    assert_eq!(schema::<DnsStatus>()["enum"], json!(DnsStatus::WORDS));
    assert_eq!(schema::<DnsValidation>()["enum"], json!(DnsValidation::WORDS));
    assert_eq!(schema::<DnsCheck>()["required"], json!(["domain"]));
}

proptest! {
    #![proptest_config(seeded(1_024))]

    #[test]
    fn no_record_makes_writing_it_panic(
        bytes in prop::collection::vec(prop_oneof![0..4u8, any::<u8>()], 0..32)
    ) {
        for &kind in DnsRecordType::ALL {
            let length = Restrict::new(bytes.len() as u16);
            if let Ok(data) = RData::read(&mut BinDecoder::new(&bytes), kind.into(), length) {
                record::value(&data);
            }
        }
    }
}
