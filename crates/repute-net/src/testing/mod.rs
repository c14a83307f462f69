//! Stand-ins for what tests cannot have: geo databases, and the DNS of the internet.

#![expect(clippy::unwrap_used, reason = "a stand-in that cannot be set up should fail its test")]

mod dns;
mod mmdb;

pub use self::dns::{DnsServer, Zone};
pub use self::mmdb::{mmdb, write_mmdb};
