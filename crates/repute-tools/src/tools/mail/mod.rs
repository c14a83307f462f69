//! What the checks of DKIM, DMARC, MTA-STS, TLS-RPT and BIMI have in common.

mod audit;
mod document;
mod exchangers;
mod format;
mod tags;
#[cfg(test)]
pub(super) mod testing;
mod uri;

pub(super) use self::audit::{Audit, describe_verdict};
pub(super) use self::document::{Document, Fetched, retrieve};
pub(super) use self::exchangers::{Exchangers, is_parked};
pub(super) use self::format::{Format, Published, excerpt, excerpts, texts_under};
pub(super) use self::tags::{Dialect, Tags};
pub(super) use self::uri::{https_url, mailbox_domain};
