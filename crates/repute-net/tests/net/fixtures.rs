//! Small databases, and short ways to ask them.

use std::sync::Arc;

use repute_core::Network;
use repute_core::testing::{address, network};
use repute_net::geo::{Databases, Geo, Location};
use repute_net::testing::{mmdb, write_mmdb};
use serde_json::{Value, json};

pub(crate) type Records = Vec<(Network, Value)>;

/// Loads one file for each of `files`, in that order of precedence.
pub(crate) fn load(files: &[Records]) -> Arc<Databases> {
    let folder = tempfile::tempdir().unwrap();
    for (index, records) in files.iter().enumerate() {
        write_mmdb(&folder.path().join(format!("{index}.mmdb")), records);
    }
    let geo = Geo::new(vec![folder.path().into()]);
    geo.reload();
    geo.current()
}

pub(crate) fn location<'a>(country: &str, asn: u32, isp: &'a str) -> Location<'a> {
    Location { country: country.parse().ok(), asn: Some(asn), isp: Some(isp) }
}

pub(crate) fn in_country(code: &str) -> Location<'static> {
    Location { country: code.parse().ok(), ..Location::default() }
}

/// A file that puts 192.0.2.0/24 in the country `code`.
pub(crate) fn country_file(code: &str) -> Vec<u8> {
    mmdb(&[(network("192.0.2.0/24"), json!({ "country": { "iso_code": code } }))])
}

/// Where `geo` puts the range of [`country_file`].
pub(crate) fn country(geo: &Geo) -> Option<String> {
    geo.current().locate(address("192.0.2.1")).country.map(|country| country.to_string())
}
