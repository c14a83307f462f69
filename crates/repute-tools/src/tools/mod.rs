//! The diagnostics, one module each.

pub mod headers;
pub mod spf;
