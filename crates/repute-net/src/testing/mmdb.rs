//! Geo databases for this workspace's tests, which therefore need no data files.

use std::path::Path;

use repute_core::{Network, Timestamp};
use serde_json::Value;

use crate::{atomic_file, geo};

/// The build time of every file written here: 2026-01-01T00:00:00Z.
const BUILD_EPOCH: i64 = 1_767_225_600;

/// Writes [`mmdb`] to `path` in one step, creating its folder if need be.
pub fn write_mmdb(path: &Path, records: &[(Network, Value)]) {
    atomic_file::write(path, &mmdb(records)).unwrap();
}

/// An MMDB of type `Test`.
pub fn mmdb(records: &[(Network, Value)]) -> Vec<u8> {
    geo::encode("Test", Timestamp::from_unix(BUILD_EPOCH), records).unwrap()
}
