//! Where the database is.

use std::fmt;
use std::path::{Path, PathBuf};
use std::str::FromStr;

use sqlx::postgres::PgConnectOptions;

/// A SQLite file or a PostgreSQL URL. Prints without the URL's password.
#[derive(Clone, PartialEq, Eq)]
pub enum Location {
    Sqlite(PathBuf),
    Postgres(String),
}

#[derive(Debug, thiserror::Error)]
#[error("the database is a file's path or a postgres:// URL")]
pub struct LocationError;

impl Location {
    pub fn file(&self) -> Option<&Path> {
        match self {
            Self::Sqlite(path) => Some(path),
            Self::Postgres(_) => None,
        }
    }
}

impl FromStr for Location {
    type Err = LocationError;

    fn from_str(text: &str) -> Result<Self, LocationError> {
        // Taken for a path, a mistyped URL would become a file with a password in its name.
        let meant_as_server = ["postgres:", "postgresql:", "host=", "password="]
            .iter()
            .any(|sign| text.contains(sign));
        match text.split_once("://") {
            Some(("postgres" | "postgresql", _)) => Ok(Self::Postgres(text.into())),
            None if !text.is_empty() && !meant_as_server && text != ":memory:" => {
                Ok(Self::Sqlite(text.into()))
            }
            _ => Err(LocationError),
        }
    }
}

impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Sqlite(path) => path.display().fmt(f),
            Self::Postgres(url) => match url.parse::<PgConnectOptions>() {
                Ok(options) => {
                    let database = options.get_database().unwrap_or_default();
                    write!(f, "postgres://{}:{}/{database}", options.get_host(), options.get_port())
                }
                Err(_) => f.write_str("postgres://…"),
            },
        }
    }
}

impl fmt::Debug for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

repute_core::serde_as_text!(Location);

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_password_never_prints() {
        for url in [
            "postgres://ops:s3c@ret@db:5432/repute",
            "postgresql://db:5432/repute?password=top@secret",
        ] {
            assert_eq!(url.parse::<Location>().unwrap().to_string(), "postgres://db:5432/repute");
        }
    }

    #[test]
    fn another_kind_of_url_is_not_taken_for_a_file_name() {
        for text in ["mysql://db/repute", "postgres:/ops:pw@db/repute", "host=db password=pw"] {
            assert!(text.parse::<Location>().is_err(), "{text}");
        }
    }
}
