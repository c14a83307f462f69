//! DNS look-ups: one record type across many resolvers, or every type at one.

mod agreement;
mod all;
mod block_sign;
mod check;
mod expected;
mod migration;
mod record;
mod reply;
mod report;
mod resolvers;
mod security;
#[cfg(test)]
mod tests;

pub use self::agreement::DnsGroup;
pub use self::all::{DnsAllReport, DnsCheckAll, DnsTypeResult};
pub use self::check::{DnsCheck, DnsMode};
pub use self::migration::DnsMigration;
pub use self::record::{DnsRecord, DnsRecordType};
pub use self::reply::{DnsReply, DnsStatus};
pub use self::report::{DnsReport, DnsResult};
pub(crate) use self::resolvers::Resolvers;
pub use self::resolvers::{BUILT_IN, DnsPreset};
pub use self::security::{DnsFiltering, DnsSecurity, DnsValidation};
