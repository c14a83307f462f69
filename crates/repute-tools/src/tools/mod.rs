//! The diagnostics, one module each.

pub mod abuse;
#[cfg(test)]
mod address_fixtures;
pub mod asn;
pub mod bot;
pub mod dnsbl;
pub mod reverse_dns;
pub mod whoami;
