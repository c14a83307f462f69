//! The diagnostics, one module each.

mod mail;
pub mod tls_rpt;
