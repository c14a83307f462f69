//! The diagnostics, one module each.

pub mod abuse;
#[cfg(test)]
mod address_fixtures;
pub mod asn;
pub mod bimi;
pub mod bot;
pub mod dkim;
pub mod dmarc;
pub mod dns;
pub mod dnsbl;
pub mod dnssec;
pub mod headers;
mod mail;
pub mod mta_sts;
pub mod reverse_dns;
pub mod spf;
pub mod tls_rpt;
pub mod validate;
pub mod whoami;
