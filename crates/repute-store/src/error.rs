use sqlx::error::DatabaseError;
use sqlx::sqlite::SqliteError;

pub type Result<T> = std::result::Result<T, StoreError>;

#[derive(Debug, thiserror::Error)]
pub enum StoreError {
    /// The database is down, full or too busy. The same call may work later.
    #[error("the database is unavailable: {}", cause(.0))]
    Unavailable(sqlx::Error),
    #[error("the database refused: {}", cause(.0))]
    Refused(sqlx::Error),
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

impl StoreError {
    /// The database's own code for the error.
    pub(crate) fn code(&self) -> Option<String> {
        match self {
            Self::Unavailable(error) | Self::Refused(error) => {
                error.as_database_error()?.code().map(String::from)
            }
            _ => None,
        }
    }
}

impl From<sqlx::Error> for StoreError {
    fn from(error: sqlx::Error) -> Self {
        use sqlx::Error::{Database, Io, PoolClosed, PoolTimedOut, Protocol, Tls, WorkerCrashed};
        let passing = match &error {
            Io(_) | Tls(_) | Protocol(_) | PoolTimedOut | PoolClosed | WorkerCrashed => true,
            Database(error) => is_passing(error.as_ref()),
            _ => false,
        };
        if passing { Self::Unavailable(error) } else { Self::Refused(error) }
    }
}

/// The database's own words, without the driver's framing.
fn cause(error: &sqlx::Error) -> String {
    error.as_database_error().map_or_else(|| error.to_string(), |error| error.message().into())
}

fn is_passing(error: &dyn DatabaseError) -> bool {
    let code = error.code().unwrap_or_default();
    if error.try_downcast_ref::<SqliteError>().is_some() {
        // Busy, locked, out of memory, read-only, I/O error, full, cannot open.
        code.parse::<i32>().is_ok_and(|code| matches!(code & 0xff, 5..=8 | 10 | 13 | 14))
    } else {
        // Connection, transaction state, rollback, resources, lock timeout, shutdown, system.
        ["08", "25", "40", "53", "55", "57", "58"].iter().any(|class| code.starts_with(class))
    }
}
