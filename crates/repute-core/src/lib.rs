//! The rules of Repute: addresses, categories, roles, quotas and the confidence score.
//!
//! Everything here takes values and returns values. There is no I/O, and time is an argument.

mod address;
pub mod category;
mod country;
mod network;
mod range_map;
mod routable;
pub mod source;
#[cfg(any(test, feature = "testing"))]
pub mod testing;
pub mod text;
mod time;

pub use address::{Address, AddressError};
pub use category::{Category, CategoryError, CategorySet};
pub use country::{Country, CountryError};
pub use network::{Network, NetworkError};
pub use range_map::RangeMap;
pub use routable::{NotRoutable, PublicAddress};
pub use time::{Period, PeriodError, Timestamp};
