use repute_core::testing::{address, network, time};
use repute_net::geo::{Fields, Location};
use serde_json::{Value, json};

use crate::fixtures::{in_country, load, location};

#[track_caller]
fn assert_reads(record: Value, expected: Location<'_>) {
    let networks = ["192.0.2.0/24", "2001:db8::/32"];
    let databases = load(&[networks.map(|text| (network(text), record.clone())).into()]);
    assert_eq!(databases.locate(address("192.0.2.255")), expected);
    assert_eq!(databases.locate(address("2001:db8::1")), expected);
    assert_eq!(databases.locate(address("198.51.100.1")), Location::default());
}

#[test]
fn dbip_is_read() {
    let country =
        json!({ "is_in_european_union": true, "iso_code": "DE", "names": { "en": "Germany" } });
    assert_reads(json!({ "continent": { "code": "EU" }, "country": country }), in_country("DE"));
}

#[test]
fn geolite2_gives_the_country_of_use_and_not_of_registration() {
    let record = json!({
        "country": { "geoname_id": 2635167, "iso_code": "GB" },
        "location": { "latitude": 51.5, "longitude": -0.1 },
        "registered_country": { "iso_code": "US" },
        "subdivisions": [{ "iso_code": "ENG" }],
    });
    assert_reads(record, in_country("GB"));
}

#[test]
fn a_providers_name_beats_that_of_its_autonomous_system() {
    let mut record = json!({
        "autonomous_system_number": 64500,
        "autonomous_system_organization": "Transit",
    });
    assert_reads(record.clone(), location("", 64500, "Transit"));
    record["isp"] = json!("Reseller");
    assert_reads(record, location("", 64500, "Reseller"));
}

#[test]
fn ipinfo_lite_is_read() {
    let record = json!({ "as_name": "Transit", "asn": "AS4200000000", "country": "Japan", "country_code": "JP" });
    assert_reads(record, location("JP", 4_200_000_000, "Transit"));
}

#[test]
fn ip_location_db_is_read() {
    assert_reads(json!({ "country_code": "BR" }), in_country("BR"));
}

#[test]
fn placeholders_and_odd_types_leave_the_field_to_the_next_file() {
    let range = network("192.0.2.0/24");
    let known = json!({ "country_code": "FR", "asn": 64500, "isp": "Transit" });
    for gaps in [
        json!({ "country": { "iso_code": "ZZ" }, "autonomous_system_number": 0, "isp": " " }),
        json!({ "country": { "names": {} }, "country_code": 7, "asn": "ASx", "isp": ["a"] }),
    ] {
        let first = vec![(range, gaps), (network("198.51.100.0/24"), known.clone())];
        let databases = load(&[first, vec![(range, known.clone())]]);
        assert_eq!(databases.files().count(), 2);
        assert_eq!(databases.locate(range.first()), location("FR", 64500, "Transit"));
    }
}

#[test]
fn files_of_one_address_family_complete_each_other() {
    let databases = load(&[
        vec![(network("192.0.2.0/24"), json!({ "country_code": "DE" }))],
        vec![(network("2001:db8::/32"), json!({ "country_code": "FR" }))],
    ]);
    assert_eq!(databases.locate(address("::ffff:192.0.2.1")), in_country("DE"));
    assert_eq!(databases.locate(address("2001:db8::1")), in_country("FR"));
    assert_eq!(databases.locate(address("198.51.100.1")), Location::default());
}

#[test]
fn a_record_for_all_of_ipv6_covers_ipv4_as_well() {
    let databases = load(&[vec![(network("::/0"), json!({ "country_code": "AQ" }))]]);
    for text in ["::", "192.0.2.1", "2001:db8::1", "ffff::"] {
        assert_eq!(databases.locate(address(text)), in_country("AQ"), "{text}");
    }
}

#[test]
fn a_file_tells_what_it_is() {
    let databases = load(&[vec![(network("192.0.2.0/24"), json!({ "asn": "AS64500" }))]]);
    let file = databases.files().next().unwrap();
    assert_eq!((file.database_type.as_str(), file.built), ("Test", time("2026-01-01T00:00:00Z")));
    assert_eq!(file.provides, Fields { asn: true, ..Fields::default() });
    assert_eq!(file.credit, None);
}

#[test]
fn a_file_of_other_data_is_ignored() {
    assert!(load(&[vec![(network("192.0.2.0/24"), json!({ "is_anonymous": true }))]]).is_empty());
}
