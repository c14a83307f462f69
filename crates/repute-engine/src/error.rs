use repute_core::account::Feature;
use repute_core::quota::Allowance;
use repute_store::StoreError;

use crate::RelayRefusal;

pub type Result<T> = std::result::Result<T, Error>;

/// Why a use case refused. Each API dialect has its own words for these.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    #[error("the key is missing or not valid")]
    Unauthorized,
    #[error("this needs the {} role or a higher one", .0.least_role())]
    Forbidden(Feature),
    #[error("the quota is used up until {}", .0.resets_at)]
    Exhausted(Allowance),
    #[error("the account has too many downloads under way")]
    TooManyDownloads,
    #[error(transparent)]
    Relay(RelayRefusal),
    #[error("the service is still loading")]
    Loading,
    #[error("the service has too much to do")]
    Overloaded,
    /// The text is the cause, for the log alone.
    #[error("the database is unavailable")]
    Unavailable(String),
    /// The text is the cause, for the log alone.
    #[error("internal error: {0}")]
    Internal(String),
}

impl Error {
    /// The seconds after which to try again, if the cause is a passing one.
    pub const SHORTLY: u32 = 5;
}

impl From<StoreError> for Error {
    fn from(error: StoreError) -> Self {
        match error {
            StoreError::Unavailable(_)
            | StoreError::Closed
            | StoreError::Restored
            | StoreError::TooNew { .. } => Self::Unavailable(error.to_string()),
            _ => Self::Internal(error.to_string()),
        }
    }
}

impl From<getrandom::Error> for Error {
    fn from(error: getrandom::Error) -> Self {
        Self::Internal(format!("the system has no random numbers to give: {error}"))
    }
}

impl From<tokio::task::JoinError> for Error {
    fn from(error: tokio::task::JoinError) -> Self {
        Self::Internal(error.to_string())
    }
}
