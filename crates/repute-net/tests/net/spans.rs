use proptest::collection::{btree_map, vec};
use proptest::prelude::*;
use repute_core::testing::{address, network, seeded, small_network};
use repute_core::{Address, Network};
use repute_net::geo::Location;
use serde_json::json;

use crate::fixtures::{Records, load};

/// Few values, so that neighbours often agree, and each field's placeholder among them.
fn records() -> impl Strategy<Value = Records> {
    let ipv6 = (0..=255, 120..=128)
        .prop_map(|(host, length)| network(&format!("2001:db8::{host:x}/{length}")));
    let record = ("DE|FR|ZZ", 0..3_u32, "[AB]?")
        .prop_map(|(country, asn, isp)| json!({ "country_code": country, "asn": asn, "isp": isp }));
    btree_map(prop_oneof![small_network(), ipv6], record, 0..12).prop_map(Vec::from_iter)
}

/// In order: both test ranges with a margin, and the borders of the address families.
fn probes() -> Vec<Address> {
    let around = |range: Network| range.first().to_bits() - 1..=range.last().to_bits() + 1;
    let ranges = ["0.0.0.0", "192.0.2.0/24", "255.255.255.255", "2001:db8::/120"].map(network);
    let inner = ranges.into_iter().flat_map(around).map(Address::from_bits);
    [Address::MIN].into_iter().chain(inner).chain([Address::MAX]).collect()
}

fn locate_slowly(files: &[Records], probe: Address) -> Location<'_> {
    let records = || {
        files.iter().filter_map(move |records| {
            let around = records.iter().filter(|(range, _)| range.contains(probe));
            around.min_by_key(|(range, _)| range.host_bits()).map(|(_, record)| record)
        })
    };
    let text =
        |key, gap| records().map(|record| record[key].as_str().unwrap()).find(|text| *text != gap);
    Location {
        country: text("country_code", "ZZ").map(|code| code.parse().unwrap()),
        asn: records().map(|record| record["asn"].as_u64().unwrap() as u32).find(|asn| *asn != 0),
        isp: text("isp", ""),
    }
}

proptest! {
    #![proptest_config(seeded(96))]

    #[test]
    fn spans_agree_with_single_look_ups_and_the_records(files in vec(records(), 0..4)) {
        let databases = load(&files);
        let mut span = databases.locate_span(Address::MIN);
        for probe in probes() {
            if probe > span.1 {
                span = databases.locate_span(probe);
                prop_assert!(span.1 >= probe);
            }
            prop_assert_eq!(span.0, databases.locate(probe), "{}", probe);
            prop_assert_eq!(span.0, locate_slowly(&files, probe), "{}", probe);
        }
    }

    #[test]
    fn a_system_has_as_many_addresses_as_look_ups_find(records in records(), asn in 1..3_u32) {
        let databases = load(&[records]);
        let held = probes().into_iter().filter(|probe| databases.locate(*probe).asn == Some(asn));
        let (ipv4, ipv6): (Vec<_>, Vec<_>) = held.partition(|probe| probe.is_ipv4());
        let size = databases.system(asn).map(|system| system.size).unwrap_or_default();
        prop_assert_eq!(size.ipv4_addresses, ipv4.len() as u64);
        prop_assert_eq!(size.ipv6_addresses, ipv6.len() as u128);
    }
}

#[test]
fn a_system_has_the_fewest_prefixes_and_the_name_of_the_widest() {
    let databases = load(&[vec![
        (network("192.0.2.0/26"), json!({ "asn": 64500, "isp": "Reseller" })),
        (network("198.51.100.0/25"), json!({ "asn": 64500, "isp": "Main", "country_code": "DE" })),
        (network("198.51.100.128/25"), json!({ "asn": 64500, "isp": "Main" })),
    ]]);
    let system = databases.system(64500).unwrap();
    assert_eq!((system.name, system.size.ipv4_prefixes), (Some("Main"), 2));
    assert_eq!(databases.system(64501), None);
}

#[test]
fn a_span_reaches_over_equal_neighbours_and_over_gaps() {
    let databases = load(&[vec![
        (network("192.0.2.0/25"), json!({ "country_code": "DE", "city": "Bonn" })),
        (network("192.0.2.128/25"), json!({ "country_code": "DE", "city": "Ulm" })),
    ]]);
    let last = |text| databases.locate_span(address(text)).1;
    assert_eq!(last("0.0.0.0"), address("192.0.1.255"));
    assert_eq!(last("192.0.2.0"), address("192.0.2.255"));
    assert_eq!(last("192.0.3.0"), address("255.255.255.255"));
    assert_eq!(last("2001:db8::"), Address::MAX);
}
