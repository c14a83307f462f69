//! Reads a backup, and puts it in a database's place.

use std::collections::BTreeSet;
use std::fs::File;
use std::path::Path;

use repute_core::KeyId;
use tempfile::NamedTempFile;

use super::backup::draft_in;
use super::replace::Replacement;
use super::{Contents, CopyError, Existing, Progress, Result, seal};
use crate::sql::Connection;
use crate::sqlite::Handle;
use crate::{Reader, Store, migrate};

/// What has happened outside the database, and so cannot be undone by restoring it.
const BEFORE: &str = "
    CREATE TEMPORARY TABLE held_by_bouncers AS
        SELECT account_id, created_at, day, networks FROM handouts JOIN accounts ON accounts.id = account_id;
    CREATE TEMPORARY TABLE revoked_keys AS SELECT hash FROM api_keys WHERE revoked_at IS NOT NULL";

/// Bouncers still hold what they were sent since the backup, and must be told to drop it. A session
/// that was ended since, or a link that was used, must not work again.
const AFTER: &str = "
    INSERT INTO handouts (account_id, day, networks)
        SELECT id, day, networks FROM held_by_bouncers held
            JOIN accounts ON id = account_id AND accounts.created_at = held.created_at
        EXCEPT SELECT account_id, day, networks FROM handouts;
    DELETE FROM sessions;
    DELETE FROM links;
    DROP TABLE held_by_bouncers;
    DROP TABLE revoked_keys";

/// A backup that is whole, and has this program's schema.
pub struct Backup {
    link: Handle,
    _migrated_copy: Option<NamedTempFile>,
}

#[derive(Debug)]
pub struct Restored {
    pub contents: Contents,
    /// Keys that were revoked after the backup was taken.
    pub revived_keys: Vec<KeyId>,
    /// Ranges that were protected, or cleared by a dispute, after the backup was taken.
    pub exposed: Vec<String>,
}

impl Backup {
    /// Never changes the file. One from an older version is migrated in a copy in `scratch`.
    pub async fn open(path: &Path, scratch: &Path) -> Result<Self> {
        seal::check(path)?;
        let link = Handle::open_immutable(path).await?;
        let found = Connection::Sqlite(&link)
            .sql("SELECT version FROM repute_schema")
            .one(|row| row.get("version"))
            .await?;
        if found > migrate::LATEST {
            return Err(CopyError::TooNew { found, known: migrate::LATEST });
        }
        if found == migrate::LATEST {
            return Ok(Self { link, _migrated_copy: None });
        }

        std::fs::create_dir_all(scratch)?;
        let copy = draft_in(scratch)?;
        std::io::copy(&mut File::open(path)?, &mut copy.as_file())?;
        seal::unseal(copy.as_file())?;
        let link = Handle::open(copy.path(), "PRAGMA journal_mode = off").await?;
        migrate::apply(&mut Connection::Sqlite(&link), found..migrate::LATEST).await?;
        Ok(Self { link, _migrated_copy: Some(copy) })
    }

    /// All or nothing. Afterwards `store`, like every other, writes nothing until it
    /// [accepts](Store::accept) the new epoch.
    pub async fn restore(
        self,
        store: &Store,
        existing: Existing,
        progress: Progress<'_>,
    ) -> Result<Restored> {
        let mut replacement = Replacement::begin(store, existing).await?;
        replacement.transaction.connection().run_script(BEFORE).await?;
        let spared_before = spared(&mut replacement.transaction).await?;
        let contents = replacement.fill(&self.link, progress).await?;
        let exposed = &spared_before - &spared(&mut replacement.transaction).await?;
        let revived_keys = replacement
            .transaction
            .sql(
                "SELECT id FROM api_keys
                 WHERE revoked_at IS NULL AND hash IN (SELECT hash FROM revoked_keys) ORDER BY id",
            )
            .all(|row| row.get("id"))
            .await?;
        replacement.transaction.connection().run_script(AFTER).await?;
        replacement.commit().await?;
        Ok(Restored { contents, revived_keys, exposed: exposed.into_iter().collect() })
    }
}

/// As text, so that a damaged row does not stand in the way of a restore.
async fn spared(reader: &mut Reader) -> Result<BTreeSet<String>> {
    let ranges =
        reader.sql("SELECT network FROM protected_ranges UNION SELECT scope FROM clearances");
    Ok(ranges.all(|row| row.get("network")).await?.into_iter().collect())
}
