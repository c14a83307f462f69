//! The client's exit codes. Scripts depend on them, so they never change. 1 is any other error,
//! and 2 a wrong command line.

use std::process::ExitCode;

pub(super) const HELP: &str = "\
Exit codes:
  0  done
  1  another error
  2  the command line is wrong
  3  an address scores --fail-at or more
  4  some input was not valid; the rest was done
  5  the key is missing, not valid, or its role is too low
  6  the quota is used up
  7  the service is unreachable or unavailable";

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Exit {
    Done = 0,
    Failed = 1,
    Listed = 3,
    BadInput = 4,
    Denied = 5,
    OverQuota = 6,
    Unavailable = 7,
}

impl From<Exit> for ExitCode {
    fn from(exit: Exit) -> Self {
        Self::from(exit as u8)
    }
}

/// A call that did not succeed.
#[derive(Debug, thiserror::Error)]
#[error("{message}")]
pub(crate) struct Refusal {
    pub(crate) exit: Exit,
    pub(super) message: String,
}
