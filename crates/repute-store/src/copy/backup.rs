//! Writes a backup: one snapshot of either database, as a sealed SQLite file.

use std::fs::File;
use std::io;
use std::path::Path;

use tempfile::NamedTempFile;

use super::schema::Schema;
use super::{CopyError, Existing, Progress, Result, copy_tables, seal};
use crate::sql::Connection;
use crate::sqlite::Handle;
use crate::{Location, PostgresSettings, Store, migrate};

/// The file appears whole or not at all, and only its owner can read it. The database is left as
/// it is, even if it needs a migration, so a new program can back up what an old one serves.
pub async fn back_up(
    database: &Location,
    settings: &PostgresSettings,
    file: &Path,
    existing: Existing,
    progress: Progress<'_>,
) -> Result<()> {
    // Before SQLite opens anything: closing a handle to the database would drop its locks.
    ensure_free(file, existing)?;
    if database.file().is_some_and(|path| !path.exists()) {
        return Err(CopyError::NoDatabase);
    }
    let folder = file.parent().filter(|folder| !folder.as_os_str().is_empty());
    let folder = folder.unwrap_or(Path::new("."));
    let draft = draft_in(folder)?;

    let store = Store::connect(database, settings).await?;
    let written = write_snapshot(&store, draft.path(), progress).await;
    store.close().await;
    written?;

    seal::seal(draft.as_file())?;
    let named = match existing {
        Existing::Refuse => draft.persist_noclobber(file),
        Existing::Replace => draft.persist(file),
    };
    named.map_err(|failure| match failure.error.kind() {
        io::ErrorKind::AlreadyExists => CopyError::FileExists,
        _ => failure.error.into(),
    })?;
    Ok(File::open(folder)?.sync_all()?)
}

fn ensure_free(file: &Path, existing: Existing) -> Result<()> {
    let found = match file.symlink_metadata() {
        Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(()),
        found => found?,
    };
    if !found.is_file() || found.len() > 0 && !seal::has_mark(file)? {
        Err(CopyError::InTheWay)
    } else if existing == Existing::Refuse {
        Err(CopyError::FileExists)
    } else {
        Ok(())
    }
}

/// An empty private file, which goes when it is dropped.
pub(super) fn draft_in(folder: &Path) -> io::Result<NamedTempFile> {
    tempfile::Builder::new().prefix(".repute-").suffix(".partial").tempfile_in(folder)
}

async fn write_snapshot(store: &Store, draft: &Path, progress: Progress<'_>) -> Result<()> {
    let mut snapshot = store.snapshot().await?;
    snapshot.lift_time_limits().await?;
    let version = migrate::version(&mut snapshot).await?;
    if version == 0 {
        return Err(CopyError::NoDatabase);
    }
    if let Connection::Sqlite(_) = snapshot.connection() {
        drop(snapshot);
        return vacuum_into(store, draft).await;
    }

    // A draft that fails is thrown away, and sealing syncs one that does not.
    const HURRIED: &str =
        "PRAGMA journal_mode = off; PRAGMA synchronous = off; PRAGMA cache_size = -65536; BEGIN";
    let link = Handle::open(draft, HURRIED).await?;
    let mut file = Connection::Sqlite(&link);
    migrate::apply(&mut file, 0..version).await?;
    copy_tables(&Schema::at(version).await?, snapshot.connection(), file.reborrow(), progress)
        .await?;
    file.run_script("COMMIT").await?;
    Ok(link.close().await?)
}

/// SQLite copies a snapshot by itself many times faster.
async fn vacuum_into(store: &Store, draft: &Path) -> Result<()> {
    let name = draft.to_str().ok_or_else(|| io::Error::other("the folder's name is not UTF-8"))?;
    let mut reader = store.read().await?;
    reader.connection().run_script("PRAGMA query_only = off").await?;
    reader.sql("VACUUM INTO ?").bind(&name.to_owned()).execute().await?;
    Ok(())
}
