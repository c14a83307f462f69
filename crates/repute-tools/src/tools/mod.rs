//! The diagnostics, one module each.

#[cfg(test)]
mod address_fixtures;
pub mod asn;
pub mod reverse_dns;
pub mod whoami;
