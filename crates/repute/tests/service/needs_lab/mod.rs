//! The diagnostics of the real program, in the sealed internet of `scripts/lab`.
//!
//! Every name and address here is one of the lab's. `docs/lab.md` says where each is defined.

mod abuse;
mod asn;
mod bimi;
mod blocklists;
mod command_line;
mod crawlers;
mod disputes;
mod dkim;
mod dmarc;
mod dns;
mod dnssec;
mod fetch_rules;
mod headers;
mod lab;
mod mta_sts;
mod pages;
mod reports;
mod reverse_dns;
mod spf;
mod tls_rpt;
mod validate;
mod webhooks;
mod whoami;
