//! Writes an MMDB file, for data that is invented.

use std::io;
use std::net::IpAddr;

use maxminddb_writer::Database;
use maxminddb_writer::metadata::IpVersion;
use maxminddb_writer::paths::IpAddrWithMask;
use repute_core::{Network, Timestamp};
use serde::Serialize;

/// The file is IPv4-only unless a network is IPv6, and where networks nest, the narrower wins. A
/// record may hold anything but `null` and negative numbers.
pub fn encode(
    database_type: &str,
    built: Timestamp,
    records: &[(Network, impl Serialize)],
) -> io::Result<Vec<u8>> {
    let ipv4_only = records.iter().all(|(network, _)| network.is_ipv4());
    let mut database = Database::default();
    database.metadata.binary_format_major_version = 2;
    database.metadata.build_epoch = built.unix().unsigned_abs();
    database.metadata.database_type = database_type.to_owned();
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
        let data = database.insert_value(record).map_err(io::Error::other)?;
        database.insert_node(prefix, data);
    }
    database.write_to(Vec::new()).map_err(io::Error::other)
}
