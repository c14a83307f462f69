//! Shorthands for this workspace's tests.

#![expect(clippy::unwrap_used, reason = "a bad literal should fail its test")]

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::{Address, Network, Timestamp};

/// Runs the same `cases` every time.
pub fn seeded(cases: u32) -> ProptestConfig {
    ProptestConfig {
        cases,
        rng_seed: RngSeed::Fixed(0x5EED),
        failure_persistence: None,
        ..ProptestConfig::default()
    }
}

pub fn address(text: &str) -> Address {
    text.parse().unwrap()
}

pub fn network(text: &str) -> Network {
    text.parse().unwrap()
}

pub fn time(text: &str) -> Timestamp {
    text.parse().unwrap()
}

/// Ranges within 192.0.2.0/24, close enough together to nest and overlap.
pub fn small_network() -> impl Strategy<Value = Network> {
    (0..=255, 24..=32).prop_map(|(host, length)| network(&format!("192.0.2.{host}/{length}")))
}
