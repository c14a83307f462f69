//! The diagnostics, one module each.

mod mail;
pub mod mta_sts;
pub mod tls_rpt;
