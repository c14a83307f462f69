//! Opening a database, and taking connections from it.

use std::sync::Arc;
use std::time::Duration;

use crate::connection::Link;
use crate::fence::Fence;
use crate::postgres::{PostgresSettings, Server};
use crate::{Location, Reader, Result, Transaction, Unordered, migrate, sqlite};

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
    Sqlite(sqlite::File),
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
            Location::Sqlite(path) => Pools::Sqlite(sqlite::File::open(path).await?),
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
            Pools::Sqlite(file) => Reader::new(Link::Sqlite(file.readers.lend().await?)),
            Pools::Postgres(server) => server.acquire().await?,
        })
    }

    /// A connection on which all statements see the same commit.
    pub async fn snapshot(&self) -> Result<Reader> {
        // It holds up no writer, so it may take its time.
        const BEGIN: &str = "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY;
            SET LOCAL idle_in_transaction_session_timeout = 0";
        Ok(match &self.pools {
            Pools::Sqlite(file) => Reader::new(Link::Sqlite(file.readers.begin("BEGIN").await?)),
            Pools::Postgres(server) => server.begin(BEGIN).await?,
        })
    }

    /// Begins a transaction that takes the next place in the change log. Only one runs at a
    /// time across all processes, so keep it short.
    pub async fn write(&self) -> Result<Transaction> {
        let turn = match &self.pools {
            Pools::Sqlite(_) => None,
            Pools::Postgres(server) => Some(server.await_turn().await?),
        };
        Transaction::begin(self.write_unordered().await?, turn).await
    }

    /// Begins a transaction for what no other process needs to hear of.
    pub async fn write_unordered(&self) -> Result<Unordered> {
        let mut transaction = self.begin_writing(sqlite::BEGIN_SHORT).await?;
        self.pass_fence(&mut transaction).await?;
        Ok(transaction)
    }

    /// For migrations and restores.
    pub(crate) async fn write_unfenced(&self) -> Result<Unordered> {
        self.begin_writing(sqlite::BEGIN_LONG).await
    }

    async fn begin_writing(&self, on_sqlite: &'static str) -> Result<Unordered> {
        Ok(Unordered::new(match &self.pools {
            Pools::Sqlite(file) => Reader::new(Link::Sqlite(file.begin_writing(on_sqlite).await?)),
            Pools::Postgres(server) => server.begin("BEGIN").await?,
        }))
    }

    /// Runs `work` where many short statements cost least: with SQLite on a thread of its own,
    /// which each of them blocks. So it must not count on a timeout, and it ends even if dropped.
    pub async fn at_a_stretch<T: Send + 'static>(
        &self,
        work: impl Future<Output = T> + Send + 'static,
    ) -> Result<T> {
        match self.pools {
            Pools::Sqlite(_) => sqlite::in_place(work).await,
            Pools::Postgres(_) => Ok(work.await),
        }
    }

    /// Waits for connections in use.
    pub async fn close(&self) {
        match &self.pools {
            Pools::Sqlite(file) => file.close().await,
            Pools::Postgres(server) => server.close().await,
        }
    }
}
