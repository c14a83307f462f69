//! The diagnostics, one module each.

pub mod headers;
pub mod spf;
pub mod abuse;
#[cfg(test)]
mod address_fixtures;
pub mod asn;
pub mod bot;
pub mod dnsbl;
pub mod reverse_dns;
pub mod whoami;
pub mod dns;
pub mod dnssec;
pub mod validate;
