//! Brings a database's schema up to date, all steps or none.
//!
//! A released migration never changes; a change to the schema is a new step in both folders.

use std::ops::Range;

use repute_core::protected;

use crate::sql::Connection;
use crate::{Reader, Result, Store, StoreError};

struct Migration {
    sqlite: &'static str,
    postgres: &'static str,
}

macro_rules! migration {
    ($name:literal) => {
        Migration {
            sqlite: include_str!(concat!("../migrations/sqlite/", $name, ".sql")),
            postgres: include_str!(concat!("../migrations/postgres/", $name, ".sql")),
        }
    };
}

const MIGRATIONS: &[Migration] = &[
    migration!("0001_reputation"),
    migration!("0002_relay"),
    migration!("0003_website"),
    migration!("0004_policies"),
    migration!("0005_subscriptions"),
    migration!("0006_standing"),
    migration!("0007_disputes"),
    migration!("0008_backtest"),
    migration!("0009_watches"),
];

pub(crate) const LATEST: usize = MIGRATIONS.len();

pub(crate) async fn run(store: &Store) -> Result<()> {
    if version(&mut store.read().await?).await? == LATEST {
        return Ok(());
    }

    // Processes that start together take turns here, and all but the first find nothing to do.
    let mut transaction = store.write_unfenced().await?;
    if let Connection::Postgres(_) = transaction.connection() {
        const TAKE_TURN: &str =
            "SET LOCAL lock_timeout = 0; SELECT pg_advisory_xact_lock(hashtext('repute schema'))";
        transaction.connection().run_script(TAKE_TURN).await?;
    }
    let found = version(&mut transaction).await?;
    if (1..LATEST).contains(&found) {
        transaction.shut_out_writers().await?;
    }
    apply(&mut transaction.connection(), found..LATEST).await?;
    if found == 0 {
        transaction.put_protected_ranges(&Vec::from_iter(protected::built_in())).await?;
    }
    transaction.commit().await
}

/// Takes a schema from one version to another.
pub(crate) async fn apply(connection: &mut Connection<'_>, versions: Range<usize>) -> Result<()> {
    const CREATE: &str = "
        CREATE TABLE repute_schema (version BIGINT NOT NULL, epoch BIGINT NOT NULL);
        INSERT INTO repute_schema VALUES (0, 0)";
    if versions.start == 0 {
        connection.reborrow().run_script(CREATE).await?;
    }
    for migration in MIGRATIONS.iter().take(versions.end).skip(versions.start) {
        let script = match connection {
            Connection::Sqlite(_) => migration.sqlite,
            Connection::Postgres(_) => migration.postgres,
        };
        connection.reborrow().run_script(script).await?;
    }
    let update = connection.sql("UPDATE repute_schema SET version = ?");
    update.bind(&versions.end).execute().await.map(drop)
}

/// The number of migrations that the database has had.
pub(crate) async fn version(reader: &mut Reader) -> Result<usize> {
    let (listing, alone) = match reader.connection() {
        Connection::Sqlite(_) => ("SELECT name FROM sqlite_schema WHERE type = 'table'", true),
        Connection::Postgres(_) => (
            "SELECT tablename::text AS name FROM pg_tables WHERE schemaname = current_schema()",
            false,
        ),
    };
    let tables: Vec<String> = reader.sql(listing).all(|row| row.get("name")).await?;
    if !tables.iter().any(|table| table == "repute_schema") {
        return if alone && !tables.is_empty() { Err(StoreError::Foreign) } else { Ok(0) };
    }

    let found =
        reader.sql("SELECT version FROM repute_schema").one(|row| row.get("version")).await?;
    ensure_known(found).map(|()| found)
}

pub(crate) fn ensure_known(found: usize) -> Result<()> {
    if found > LATEST { Err(StoreError::TooNew { found, known: LATEST }) } else { Ok(()) }
}
