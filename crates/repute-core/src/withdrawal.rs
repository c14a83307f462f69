//! Taking reports back.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::{Address, KeyId, ReportId, Timestamp};

/// Which of an account's reports it takes back. Jobs store this as JSON, so the names stay.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Withdrawal {
    Report(ReportId),
    Address(Address),
    /// Goes by arrival, since whoever holds a key can date a report back.
    Sent {
        key: KeyId,
        since: Timestamp,
    },
}

impl fmt::Display for Withdrawal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Report(id) => write!(f, "report {id}"),
            Self::Address(address) => write!(f, "all on {address}"),
            Self::Sent { key, since } => write!(f, "all from key {key} since {since}"),
        }
    }
}
