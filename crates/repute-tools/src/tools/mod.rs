//! The diagnostics, one module each.

pub mod bimi;
pub mod dkim;
pub mod dmarc;
mod mail;
pub mod mta_sts;
pub mod tls_rpt;
