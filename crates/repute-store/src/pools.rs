//! Opening a database, and taking connections from it.

use std::fs::OpenOptions;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use sqlx::sqlite::{SqliteConnectOptions, SqliteJournalMode, SqlitePoolOptions, SqliteSynchronous};
use sqlx::{ConnectOptions, SqlitePool};

use crate::connection::Link;
use crate::copy::seal::MARK;
use crate::fence::Fence;
use crate::postgres::{PostgresSettings, Server};
use crate::{Location, Reader, Result, StoreError, Transaction, Unordered, migrate};

/// How long a call waits for a connection or a lock before the database counts as unavailable.
pub(crate) const PATIENCE: Duration = Duration::from_secs(20);

/// Room for each statement in every size of batch.
pub(crate) const CACHED_STATEMENTS: usize = 400;

#[derive(Clone)]
pub struct Store {
    pools: Pools,
    pub(crate) fence: Fence,
}

#[derive(Clone)]
enum Pools {
    /// SQLite has one writer at a time. Queueing for one connection is fairer than its lock.
    Sqlite {
        readers: SqlitePool,
        writer: SqlitePool,
    },
    Postgres(Arc<Server>),
}

impl Store {
    /// Opens the database and migrates it. A missing SQLite file is created.
    pub async fn open(location: &Location) -> Result<Self> {
        Self::open_with(location, &PostgresSettings::default()).await
    }

    pub async fn open_with(location: &Location, settings: &PostgresSettings) -> Result<Self> {
        let store = Self::connect(location, settings).await?;
        migrate::run(&store).await?;
        store.accept(store.read().await?.epoch().await?);
        Ok(store)
    }

    /// Leaves the schema as it is.
    pub(crate) async fn connect(location: &Location, settings: &PostgresSettings) -> Result<Self> {
        let pools = match location {
            Location::Sqlite(path) => open_sqlite(path).await?,
            Location::Postgres(url) => Pools::Postgres(Server::open(url, settings).await?.into()),
        };
        Ok(Self { pools, fence: Fence::default() })
    }

    /// Whether the database is of the kind that several nodes share.
    pub fn is_shared(&self) -> bool {
        matches!(self.pools, Pools::Postgres(_))
    }

    /// A connection on which each statement sees the latest commit.
    pub async fn read(&self) -> Result<Reader> {
        Ok(match &self.pools {
            Pools::Sqlite { readers, .. } => Reader::new(Link::Sqlite(readers.acquire().await?)),
            Pools::Postgres(server) => server.acquire().await?,
        })
    }

    /// A connection on which all statements see the same commit.
    pub async fn snapshot(&self) -> Result<Reader> {
        // It holds up no writer, so it may take its time.
        const BEGIN: &str = "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY;
            SET LOCAL idle_in_transaction_session_timeout = 0";
        Ok(match &self.pools {
            Pools::Sqlite { readers, .. } => {
                Reader::new(Link::SqliteTransaction(readers.begin().await?))
            }
            Pools::Postgres(server) => server.begin(BEGIN).await?,
        })
    }

    /// Begins a transaction that takes the next place in the change log. Only one runs at a
    /// time across all processes, so keep it short.
    pub async fn write(&self) -> Result<Transaction> {
        let turn = match &self.pools {
            Pools::Sqlite { .. } => None,
            Pools::Postgres(server) => Some(server.await_turn().await?),
        };
        Transaction::begin(self.write_unordered().await?, turn).await
    }

    /// Begins a transaction for what no other process needs to hear of.
    pub async fn write_unordered(&self) -> Result<Unordered> {
        let mut transaction = self.write_unfenced().await?;
        self.pass_fence(&mut transaction).await?;
        Ok(transaction)
    }

    pub(crate) async fn write_unfenced(&self) -> Result<Unordered> {
        Ok(Unordered::new(match &self.pools {
            Pools::Sqlite { writer, .. } => {
                Reader::new(Link::SqliteTransaction(writer.begin_with("BEGIN IMMEDIATE").await?))
            }
            Pools::Postgres(server) => server.begin("BEGIN").await?,
        }))
    }

    /// Waits for connections in use. With SQLite, the last process to close leaves a single file.
    pub async fn close(&self) {
        match &self.pools {
            Pools::Sqlite { readers, writer } => {
                readers.close().await;
                writer.close().await;
            }
            Pools::Postgres(server) => server.close().await,
        }
    }
}

async fn open_sqlite(path: &Path) -> Result<Pools> {
    create_private(path).map_err(sqlx::Error::Io)?;
    let options = SqliteConnectOptions::new()
        .filename(path)
        .synchronous(SqliteSynchronous::Full)
        .busy_timeout(PATIENCE)
        .statement_cache_capacity(CACHED_STATEMENTS)
        .row_buffer_size(1_024)
        .disable_statement_logging();
    let pool = |size| {
        SqlitePoolOptions::new()
            .max_connections(size)
            .acquire_timeout(PATIENCE)
            .test_before_acquire(false)
    };

    let readers = pool(4).connect_lazy_with(options.clone().pragma("query_only", "on"));
    // The switch to WAL changes a file for good, so first make sure that it is ours.
    ensure_ours(Reader::new(Link::Sqlite(readers.acquire().await?))).await?;

    let writing = options
        .journal_mode(SqliteJournalMode::Wal)
        .pragma("cache_size", "-4096")
        // A disk takes scattered pages much faster in large lots. The price is a longer pause.
        .pragma("wal_autocheckpoint", "10000")
        .pragma("journal_size_limit", "67108864");
    // SQLite does not wait for the lock that the switch to WAL needs, so two processes that
    // find a new file together have to try again.
    let mut tries = 0;
    let writer = loop {
        match pool(1).connect_with(writing.clone()).await.map_err(StoreError::from) {
            Err(StoreError::Unavailable(_)) if tries < 20 => tries += 1,
            result => break result?,
        }
        tokio::time::sleep(Duration::from_millis(50)).await;
    };
    Ok(Pools::Sqlite { readers, writer })
}

async fn ensure_ours(mut file: Reader) -> Result<()> {
    let mark = file.sql("PRAGMA application_id").one(|row| row.get::<i64>("application_id"));
    if mark.await? == i64::from(MARK) {
        return Err(StoreError::Backup);
    }
    migrate::version(&mut file).await.map(drop)
}

/// SQLite gives its side files the mode of this one.
fn create_private(path: &Path) -> std::io::Result<()> {
    // Closing any handle to an existing database would drop this process's locks on it.
    if path.exists() {
        return Ok(());
    }
    if let Some(folder) = path.parent() {
        std::fs::create_dir_all(folder)?;
    }
    let mut options = OpenOptions::new();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    options.append(true).create(true).open(path).map(drop)
}
