//! A throwaway database for one test.
//!
//! It is a SQLite file, unless `REPUTE_TEST_POSTGRES` holds the URL of a throwaway PostgreSQL
//! server. Then it is a schema of its own there, so the same suites run on both.

#![expect(clippy::unwrap_used, reason = "a test without its database should fail")]

use std::fs::File;
use std::path::{Path, PathBuf};

use repute_core::account::Standing;
use repute_core::report::{Novelty, Report};
use repute_core::{AccountId, CategorySet, KeyId, ReportId};
use sqlx::{AssertSqlSafe, Connection, PgConnection};
use tempfile::TempDir;

use crate::copy::seal::seal;
use crate::{Existing, Location, Store, back_up, migrate};

pub struct TestDatabase {
    pub location: Location,
    folder: TempDir,
}

impl TestDatabase {
    pub async fn create() -> Self {
        let folder = tempfile::Builder::new().prefix("repute_").rand_bytes(12).tempdir().unwrap();
        let location = match std::env::var("REPUTE_TEST_POSTGRES") {
            Ok(url) => {
                let schema = folder.path().file_name().unwrap().to_string_lossy().to_lowercase();
                let mut connection = PgConnection::connect(&url).await.unwrap();
                let create = AssertSqlSafe(format!("CREATE SCHEMA {schema}"));
                sqlx::raw_sql(create).execute(&mut connection).await.unwrap();
                Location::Postgres(format!("{url}?options=-csearch_path%3D{schema}"))
            }
            Err(_) => Location::Sqlite(folder.path().join("repute.db")),
        };
        Self { location, folder }
    }

    /// As an older program would have left it, after running `script`.
    pub async fn at_version(version: usize, script: &'static str) -> Self {
        let database = Self::create().await;
        let store = Store::connect(&database.location, &Default::default()).await.unwrap();
        let mut transaction = store.write_unfenced().await.unwrap();
        migrate::apply(&mut transaction.connection(), 0..version).await.unwrap();
        transaction.connection().run_script(script).await.unwrap();
        transaction.commit().await.unwrap();
        store.close().await;
        database
    }

    /// Writes a backup into the database's folder.
    pub async fn backup(&self) -> PathBuf {
        let (file, settings) = (self.folder().join("backup"), Default::default());
        back_up(&self.location, &settings, &file, Existing::Refuse, &|_, _| {}).await.unwrap();
        file
    }

    pub async fn open(&self) -> Store {
        Store::open(&self.location).await.unwrap()
    }

    /// The location as `--database` takes it.
    pub fn argument(&self) -> String {
        match &self.location {
            Location::Sqlite(path) => path.display().to_string(),
            Location::Postgres(url) => url.clone(),
        }
    }

    /// A folder that goes when the database does.
    pub fn folder(&self) -> &Path {
        self.folder.path()
    }

    /// Runs SQL behind the service's back, to damage or age what it stored.
    pub async fn tamper(&self, script: &'static str) {
        let store = self.open().await;
        let mut transaction = store.write_unordered().await.unwrap();
        transaction.connection().run_script(script).await.unwrap();
        transaction.commit().await.unwrap();
        store.close().await;
    }
}

/// Runs SQL on a backup, and seals it again.
pub fn forge_backup(file: &Path, script: &'static str) {
    rusqlite::Connection::open(file).unwrap().execute_batch(script).unwrap();
    seal(&File::options().read(true).write(true).open(file).unwrap()).unwrap();
}

/// An ordinary stored report.
pub fn report(id: i64, address: &str) -> Report {
    Report {
        id: ReportId(id),
        address: address.parse().unwrap(),
        account: AccountId(1),
        key: KeyId(2),
        standing: Standing::Established,
        echo: false,
        categories: CategorySet::of(&[18, 22]),
        comment: "Failed password for 'root'; -- ?".into(),
        reported_at: "2026-06-01T12:00:00Z".parse().unwrap(),
        received_at: "2026-06-01T12:00:01Z".parse().unwrap(),
        country: "NL".parse().ok(),
        reporter_country: "DE".parse().ok(),
        first: true,
        novelty: Novelty::Lead,
        score: 26,
        set_aside_at: None,
    }
}
