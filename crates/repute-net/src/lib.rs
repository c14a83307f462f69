//! Everything that crosses the edge of Repute: DNS, HTTP, mail and SMS, and geo databases.

mod atomic_file;
pub mod body;
pub mod dns;
pub mod geo;
pub mod http;
pub mod post;
#[cfg(feature = "testing")]
pub mod testing;
