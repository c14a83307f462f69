//! The diagnostics, one module each.

mod mail;
