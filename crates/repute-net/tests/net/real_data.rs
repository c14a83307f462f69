//! MaxMind's own test databases, which another writer made than our fixtures.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use maxminddb::Reader;
use repute_core::Address;
use repute_core::testing::address;
use repute_net::geo::{Databases, Geo};
use serde_json::Value;

use crate::fixtures::location;

fn folder() -> PathBuf {
    Path::new(&std::env::var_os("REPUTE_TEST_DATA").expect("REPUTE_TEST_DATA")).join("mmdb")
}

fn open(path: PathBuf) -> Arc<Databases> {
    let geo = Geo::new(vec![path]);
    assert!(geo.reload());
    geo.current()
}

#[test]
#[ignore = "needs REPUTE_TEST_DATA"]
fn the_folder_loads_with_credit_and_without_the_file_of_other_data() {
    let databases = open(folder());
    let types: Vec<_> = databases.files().map(|file| file.database_type.as_str()).collect();
    assert_eq!(types, ["GeoLite2-ASN", "GeoLite2-City", "GeoLite2-Country"]);
    assert!(databases.files().all(|file| file.credit.unwrap().text.contains("MaxMind")));
    assert_eq!(databases.locate(address("1.128.0.1")), location("", 1221, "Telstra Pty Ltd"));
    assert_eq!(databases.locate(address("81.2.69.160")).country, "GB".parse().ok());
}

#[test]
#[ignore = "needs REPUTE_TEST_DATA"]
fn the_table_agrees_with_the_search_tree_at_the_edges_of_every_network() {
    for name in ["ASN", "City", "Country"] {
        let path = folder().join(format!("GeoLite2-{name}-Test.mmdb"));
        let (reader, databases) = (Reader::open_readfile(&path).unwrap(), open(path));
        for found in reader.networks(Default::default()).unwrap() {
            let network = found.unwrap().network().unwrap();
            let [first, last] =
                [network.network(), network.broadcast()].map(|ip| Address::from(ip).to_bits());
            for probe in [first - 1, first, last, last + 1].map(Address::from_bits) {
                let record: Value =
                    reader.lookup(probe.ip()).unwrap().decode().unwrap().unwrap_or_default();
                let location = databases.locate(probe);
                let country = record["country"]["iso_code"].as_str();
                assert_eq!(location.country, country.map(|code| code.parse().unwrap()), "{probe}");
                assert_eq!(
                    location.asn.map(u64::from),
                    record["autonomous_system_number"].as_u64()
                );
                assert_eq!(location.isp, record["autonomous_system_organization"].as_str());
            }
        }
    }
}
