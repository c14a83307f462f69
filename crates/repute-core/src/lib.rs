//! The rules of Repute: addresses, categories, roles, quotas and the confidence score.
//!
//! Everything here takes values and returns values. There is no I/O, and time is an argument.

pub mod account;
mod address;
pub mod audit;
pub mod backtest;
pub mod brand;
pub mod category;
mod comment;
mod country;
pub mod dispute;
pub mod earning;
mod ids;
mod name;
mod network;
mod origin;
pub mod policy;
pub mod protected;
pub mod proxies;
mod public_url;
pub mod quota;
mod range_map;
pub mod relay;
pub mod report;
mod routable;
pub mod score;
pub mod search;
pub mod source;
pub mod subscription;
#[cfg(any(test, feature = "testing"))]
pub mod testing;
pub mod text;
mod time;
pub mod totals;
pub mod watch;
mod withdrawal;
mod words;

pub use address::{Address, AddressError};
pub use category::{CATEGORIES, Category, CategoryError, CategorySet};
pub use comment::Comment;
pub use country::{Country, CountryError};
pub use ids::{
    AccountId, AuditId, BundleId, DisputeId, ImportId, KeyId, LinkId, MessageId, NoticeId,
    ReportId, SessionId, VouchId,
};
pub use name::{Name, NameError};
pub use network::{Family, Network, NetworkError};
pub use origin::{Origin, RequestId};
pub use public_url::{PublicUrl, PublicUrlError};
pub use range_map::RangeMap;
pub use routable::{NotRoutable, PublicAddress, is_this_machine};
pub use time::{Period, PeriodError, Timestamp};
pub use withdrawal::Withdrawal;
pub use words::UnknownWord;
