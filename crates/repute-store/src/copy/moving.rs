//! Copies a SQLite installation into another database.

use std::path::Path;

use super::replace::Replacement;
use super::{Contents, CopyError, Existing, Progress, Result};
use crate::sql::Connection;
use crate::sqlite::{Handle, READING};
use crate::{Location, Store};

/// The installation to move, which may be in use.
pub struct Original(Handle);

#[derive(Debug)]
pub struct Moved {
    pub contents: Contents,
    /// Whether anything was written to the original after the snapshot that was copied.
    pub is_outdated: bool,
}

impl Original {
    /// Migrates the file, if it is from an older version.
    pub async fn open(path: &Path) -> Result<Self> {
        if !path.exists() {
            return Err(CopyError::NoDatabase);
        }
        Store::open(&Location::Sqlite(path.into())).await?.close().await;
        Ok(Self(Handle::open(path, READING).await?))
    }

    /// All or nothing.
    pub async fn copy_to(
        self,
        store: &Store,
        existing: Existing,
        progress: Progress<'_>,
    ) -> Result<Moved> {
        let mut replacement = Replacement::begin(store, existing).await?;
        let before = self.data_version().await?;
        self.0.run_script("BEGIN").await?;
        let contents = replacement.fill(&self.0, progress).await?;
        self.0.run_script("ROLLBACK").await?;
        replacement.commit().await?;

        let is_outdated = self.data_version().await? != before;
        self.0.close().await?;
        Ok(Moved { contents, is_outdated })
    }

    /// Changes with each commit of any other connection.
    async fn data_version(&self) -> Result<i64> {
        let mut connection = Connection::Sqlite(&self.0);
        Ok(connection.sql("PRAGMA data_version").one(|row| row.get("data_version")).await?)
    }
}
