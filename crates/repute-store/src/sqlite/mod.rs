//! The connections to a SQLite file.

mod handle;
mod pool;

use std::fs::OpenOptions;
use std::io;
use std::os::unix::fs::{MetadataExt, OpenOptionsExt};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

pub(crate) use self::handle::{Handle, Row, in_place};
pub(crate) use self::pool::{Lease, Pool};
use crate::connection::Link;
use crate::copy::seal::MARK;
use crate::{Reader, Result, StoreError, migrate};

pub(crate) const READING: &str = "PRAGMA query_only = on";

/// A disk takes scattered pages much faster in large lots, so the log may grow long before it is
/// copied back. The price is a longer pause.
const WRITING: &str = "
    PRAGMA journal_mode = wal;
    PRAGMA synchronous = full;
    PRAGMA wal_autocheckpoint = 10000;
    PRAGMA journal_size_limit = 67108864";

/// A statement saves each page that it changes, in case it fails. Beyond 16 pages SQLite would make a
/// temporary file for that, which costs a batch of reports a fifth of its time.
pub(crate) const BEGIN_SHORT: &str = "PRAGMA temp_store = memory; BEGIN IMMEDIATE";
/// For statements that go through whole tables, whose pages may not fit in memory.
pub(crate) const BEGIN_LONG: &str = "PRAGMA temp_store = file; BEGIN IMMEDIATE";

#[derive(Clone)]
pub(crate) struct File {
    pub(crate) readers: Arc<Pool>,
    /// SQLite has one writer at a time. Queueing for one connection is fairer than its lock.
    writer: Arc<Pool>,
    path: PathBuf,
    identity: (u64, u64),
}

impl File {
    /// A missing file is created.
    pub(crate) async fn open(path: &Path) -> Result<Self> {
        create_private(path).map_err(StoreError::unavailable)?;
        let identity = identity(path).map_err(StoreError::unavailable)?;
        let readers = Pool::new(path, 4, READING);
        // The switch to WAL changes a file for good, so first make sure that it is ours.
        ensure_ours(Reader::new(Link::Sqlite(readers.lend().await?))).await?;

        // SQLite does not wait for the lock that the switch to WAL needs, so two processes that
        // find a new file together have to try again.
        let writer = Pool::new(path, 1, WRITING);
        let mut tries = 0;
        loop {
            match writer.lend().await {
                Err(StoreError::Unavailable(_)) if tries < 20 => tries += 1,
                opened => {
                    return opened.map(|_| Self { readers, writer, path: path.into(), identity });
                }
            }
            tokio::time::sleep(Duration::from_millis(50)).await;
        }
    }

    /// SQLite would go on committing to a file that has lost its name, and so to nowhere.
    pub(crate) async fn begin_writing(&self, statement: &'static str) -> Result<Lease> {
        if identity(&self.path).ok() != Some(self.identity) {
            return Err(StoreError::unavailable("its file was moved or deleted; put it back"));
        }
        self.writer.begin(statement).await
    }

    /// Waits for connections in use. The last process to close leaves a single file.
    pub(crate) async fn close(&self) {
        self.readers.close().await;
        self.writer.close().await;
    }
}

async fn ensure_ours(mut file: Reader) -> Result<()> {
    let mark = file.sql("PRAGMA application_id").one(|row| row.get::<i64>("application_id"));
    if mark.await? == i64::from(MARK) {
        return Err(StoreError::Backup);
    }
    migrate::version(&mut file).await.map(drop)
}

fn identity(path: &Path) -> io::Result<(u64, u64)> {
    path.metadata().map(|file| (file.dev(), file.ino()))
}

/// SQLite gives its side files the mode of this one.
fn create_private(path: &Path) -> io::Result<()> {
    // Asked first, since another process may make the file and its log at any moment.
    let mut log = path.to_owned();
    log.as_mut_os_string().push("-wal");
    let has_log = log.metadata().is_ok_and(|log| log.len() > 0);
    // Closing any handle to an existing database would drop this process's locks on it.
    if path.exists() {
        return Ok(());
    }
    if has_log {
        // Beside a new file, SQLite would delete the log, and with it the latest commits.
        return Err(io::Error::other(format!(
            "its file is gone, but its latest changes are in {}; put the file back, or delete that to start empty",
            log.display()
        )));
    }
    if let Some(folder) = path.parent() {
        std::fs::create_dir_all(folder)?;
    }
    OpenOptions::new().mode(0o600).append(true).create(true).open(path).map(drop)
}
