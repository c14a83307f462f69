//! Geo databases for this workspace's tests, which therefore need no data files.

use std::net::IpAddr;
use std::path::Path;

use maxminddb_writer::Database;
use maxminddb_writer::metadata::IpVersion;
use maxminddb_writer::paths::IpAddrWithMask;
use repute_core::Network;
use serde_json::Value;

use crate::atomic_file;

/// The build time of every file written here: 2026-01-01T00:00:00Z.
const BUILD_EPOCH: u64 = 1_767_225_600;

/// Writes [`mmdb`] to `path` in one step, creating its folder if need be.
pub fn write_mmdb(path: &Path, records: &[(Network, Value)]) {
    atomic_file::write(path, &mmdb(records)).unwrap();
}

/// An MMDB of type `Test`. It is IPv4-only unless a network is IPv6, and where networks nest, the
/// narrower wins. A record may hold anything but `null` and negative numbers.
pub fn mmdb(records: &[(Network, Value)]) -> Vec<u8> {
    let ipv4_only = records.iter().all(|(network, _)| network.is_ipv4());
    let mut database = Database::default();
    database.metadata.binary_format_major_version = 2;
    database.metadata.build_epoch = BUILD_EPOCH;
    database.metadata.database_type = "Test".to_owned();
    database.metadata.ip_version = if ipv4_only { IpVersion::V4 } else { IpVersion::V6 };

    let mut records: Vec<_> = records.iter().collect();
    records.sort_by_key(|(network, _)| std::cmp::Reverse(network.host_bits()));
    for (network, record) in records {
        let prefix = match network.first().ip() {
            IpAddr::V4(ip) if !ipv4_only => {
                IpAddrWithMask::new(ip.to_ipv6_compatible().into(), 96 + network.prefix_len())
            }
            ip => IpAddrWithMask::new(ip, network.prefix_len()),
        };
        let data = database.insert_value(record).unwrap();
        database.insert_node(prefix, data);
    }
    database.write_to(Vec::new()).unwrap()
}
