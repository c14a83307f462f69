use std::fmt::Display;

use rusqlite::ErrorCode;

pub type Result<T> = std::result::Result<T, StoreError>;

#[derive(Debug, thiserror::Error)]
pub enum StoreError {
    /// The database is down, full or too busy. The same call may work later.
    #[error("the database is unavailable: {0}")]
    Unavailable(Cause),
    #[error("the database refused: {0}")]
    Refused(Cause),
    #[error("the database holds an unreadable value in the column {column}")]
    Unreadable { column: &'static str },
    #[error(
        "the database has schema version {found}, and this program knows only up to {known}; run a newer Repute"
    )]
    TooNew { found: usize, known: usize },
    #[error(
        "TLS failed: {0}. Name the server's CA with ?sslrootcert=FILE and its host as the certificate does, or on a private network add ?sslmode=disable"
    )]
    Untrusted(String),
    #[error("the file is a database of some other program")]
    Foreign,
    #[error("the file is a backup, which opening it would spoil; use `repute restore`")]
    Backup,
    #[error("the database takes no writes while it is restored or migrated")]
    Closed,
    #[error("the database was restored after this process read it")]
    Restored,
}

/// The database's own words, without the driver's framing.
#[derive(Debug, thiserror::Error)]
#[error("{message}")]
pub struct Cause {
    message: String,
    /// PostgreSQL's SQLSTATE.
    state: Option<String>,
}

impl StoreError {
    pub(crate) fn unavailable(cause: impl Display) -> Self {
        Self::of(true, Cause { message: cause.to_string(), state: None })
    }

    pub(crate) fn has_state(&self, state: &str) -> bool {
        matches!(self, Self::Unavailable(cause) | Self::Refused(cause) if cause.state.as_deref() == Some(state))
    }

    fn of(is_passing: bool, cause: Cause) -> Self {
        if is_passing { Self::Unavailable(cause) } else { Self::Refused(cause) }
    }
}

impl From<sqlx::Error> for StoreError {
    fn from(error: sqlx::Error) -> Self {
        use sqlx::Error::{Database, Io, PoolClosed, PoolTimedOut, Protocol, Tls};
        match error {
            Io(_) | Tls(_) | Protocol(_) | PoolTimedOut | PoolClosed => Self::unavailable(error),
            Database(error) => {
                // Connection, transaction state, rollback, resources, lock timeout, shutdown, system.
                const PASSING: [&str; 7] = ["08", "25", "40", "53", "55", "57", "58"];
                let state = error.code().map(String::from);
                let class = state.as_deref().and_then(|state| state.get(..2));
                let is_passing = class.is_some_and(|class| PASSING.contains(&class));
                Self::of(is_passing, Cause { message: error.message().into(), state })
            }
            _ => Self::Refused(Cause { message: error.to_string(), state: None }),
        }
    }
}

impl From<rusqlite::Error> for StoreError {
    fn from(error: rusqlite::Error) -> Self {
        const PASSING: [ErrorCode; 7] = [
            ErrorCode::DatabaseBusy,
            ErrorCode::DatabaseLocked,
            ErrorCode::OutOfMemory,
            ErrorCode::ReadOnly,
            ErrorCode::SystemIoFailure,
            ErrorCode::DiskFull,
            ErrorCode::CannotOpen,
        ];
        let is_passing = error.sqlite_error_code().is_some_and(|code| PASSING.contains(&code));
        let message = match error {
            rusqlite::Error::SqlInputError { msg, .. } => msg,
            other => other.to_string(),
        };
        Self::of(is_passing, Cause { message, state: None })
    }
}

/// The thread that called SQLite has panicked, or the process is ending.
impl From<tokio::task::JoinError> for StoreError {
    fn from(error: tokio::task::JoinError) -> Self {
        Self::unavailable(error)
    }
}
