//! The diagnostics, one module each.

pub mod dns;
pub mod dnssec;
