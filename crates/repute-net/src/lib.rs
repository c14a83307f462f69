//! What Repute takes from outside: geo databases, and the one HTTP client that fetches for it.

mod atomic_file;
pub mod dns;
pub mod geo;
pub mod http;
#[cfg(feature = "testing")]
pub mod testing;
