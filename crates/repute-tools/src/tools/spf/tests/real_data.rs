//! The OpenSPF suite for RFC 7208, from the folder that `REPUTE_TEST_DATA` names.

use std::path::PathBuf;
use std::{env, fs};

use hickory_proto::rr::rdata::{CNAME, MX, PTR, TXT};
use hickory_proto::rr::{Name, RData, RecordType};
use repute_core::testing::address;
use repute_net::testing::Zone;
use serde_json::Value;

use crate::testing::Bench;
use crate::tools::spf::dns;
use crate::tools::spf::envelope::{Envelope, Helo, Sender};
use crate::tools::spf::evaluate::evaluate;

#[tokio::test]
#[ignore = "needs REPUTE_TEST_DATA"]
async fn the_evaluator_passes_the_openspf_suite() {
    let folder = PathBuf::from(env::var_os("REPUTE_TEST_DATA").unwrap());
    let suite = fs::read_to_string(folder.join("spf/rfc7208-tests.yml")).unwrap();
    let (mut cases, mut explanations, mut wrong) = (0, 0, Vec::new());
    for scenario in serde_saphyr::from_multiple::<Value>(&suite).unwrap() {
        let bench = Bench::new(zone(&scenario["zonedata"])).await;
        for (title, case) in scenario["tests"].as_object().unwrap() {
            let helo = text(&case["helo"]);
            let (local, domain) = text(&case["mailfrom"]).rsplit_once('@').unwrap_or(("", helo));
            let envelope = Envelope {
                ip: address(text(&case["host"])),
                sender: Sender::new(local, domain),
                helo: Helo(helo.into()),
            };
            let found = evaluate(&bench.probe(), domain, &envelope).await;

            let explanation = found.explanation.as_deref().unwrap_or("DEFAULT");
            if !texts(&case["result"]).contains(&found.result.word())
                || case.get("explanation").is_some_and(|expected| expected != explanation)
            {
                wrong.push(format!("{title}: {found:?}"));
            }
            cases += 1;
            explanations += usize::from(case.get("explanation").is_some());
        }
    }
    assert!(wrong.is_empty(), "{wrong:#?}");
    assert_eq!((cases, explanations), (203, 22));
}

fn zone(data: &Value) -> Zone {
    let mut zone = Zone::default();
    for (owner, entries) in data.as_object().unwrap() {
        let entries = entries.as_array().unwrap();
        let has_txt = entries.iter().any(|entry| entry.get("TXT").is_some());
        let records = entries.iter().filter_map(Value::as_object).flatten();
        let records = Vec::from_iter(records.filter_map(|(kind, value)| match kind.as_str() {
            "SPF" if has_txt => None,
            _ if value == "NONE" => None,
            kind => Some(record(kind, value)),
        }));
        // A timeout is for the types that the name has no record of.
        if entries.iter().any(|entry| entry == "TIMEOUT") {
            let kinds = [RecordType::TXT, RecordType::A, RecordType::AAAA, RecordType::MX];
            let is_absent = |kind: &RecordType| records.iter().all(|it| it.record_type() != *kind);
            zone = (kinds.into_iter().filter(is_absent))
                .fold(zone, |zone, kind| zone.failing(owner, Some(kind)));
        }
        zone = records.into_iter().fold(zone, |zone, data| zone.with_data(name(owner), data));
    }
    zone
}

fn record(kind: &str, value: &Value) -> RData {
    match kind {
        "SPF" | "TXT" => {
            // The suite writes raw bytes as the characters of the same number.
            let bytes = |text: &str| Vec::from_iter(text.chars().map(|it| it as u8));
            let mut strings = Vec::from_iter(texts(value).into_iter().map(bytes));
            strings.resize(strings.len().max(1), Vec::new());
            RData::TXT(TXT::try_new(strings.iter().map(Vec::as_slice)).unwrap())
        }
        "MX" => RData::MX(MX::new(value[0].as_u64().unwrap() as u16, name(text(&value[1])))),
        "PTR" => RData::PTR(PTR(name(text(value)))),
        "CNAME" => RData::CNAME(CNAME(name(text(value)))),
        kind => RData::try_from_str(kind.parse().unwrap(), text(value)).unwrap(),
    }
}

fn name(text: &str) -> Name {
    dns::name(text.trim_end_matches('.')).unwrap_or_else(Name::root)
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_else(|| panic!("{value} is no text"))
}

/// One text, or a list of them.
fn texts(value: &Value) -> Vec<&str> {
    value.as_array().map_or_else(|| vec![text(value)], |values| values.iter().map(text).collect())
}
