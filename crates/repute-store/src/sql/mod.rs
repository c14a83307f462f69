//! Runs one SQL text on either database.
//!
//! A text is a literal with `?` for each value, so nothing that a user wrote can become SQL.
//! Mind where the two differ: `LIKE` ignores case only in SQLite, NULLs sort at opposite ends,
//! and PostgreSQL's `SUM` needs a cast back to `BIGINT`.

mod columns;
mod records;

use std::borrow::Cow;
use std::fmt::Write;

use futures_util::{StreamExt, TryStreamExt};
use rusqlite::types::{FromSql, Value};
use sqlx::error::BoxDynError;
use sqlx::postgres::{PgArguments, PgRow};
use sqlx::query::Query;
use sqlx::{Arguments, AssertSqlSafe, PgConnection, Postgres, Row as _};

pub(crate) use self::columns::Column;
pub(crate) use self::records::{Entries, Record};
use crate::postgres::{Line, guarded};
use crate::{Result, StoreError, sqlite};

/// The most rows in one statement. Each count is a statement of its own to prepare and cache.
pub(crate) const BATCH: usize = 32;

pub(crate) enum Connection<'c> {
    Sqlite(&'c sqlite::Handle),
    Postgres(&'c mut PgConnection),
}

impl Connection<'_> {
    pub(crate) fn reborrow(&mut self) -> Connection<'_> {
        match self {
            Self::Sqlite(connection) => Connection::Sqlite(connection),
            Self::Postgres(connection) => Connection::Postgres(connection),
        }
    }

    pub(crate) fn sql(&mut self, text: &'static str) -> Statement<'_> {
        Statement::new(self.reborrow(), text)
    }

    /// Runs a statement that was put together from names in the schema, and nothing else.
    pub(crate) async fn run_composed(&mut self, text: String) -> Result<()> {
        match self.reborrow() {
            Connection::Sqlite(handle) => handle.run_script(text).await,
            Connection::Postgres(connection) => {
                Ok(sqlx::raw_sql(AssertSqlSafe(text)).execute(connection).await.map(drop)?)
            }
        }
    }

    /// Runs several statements that take no values.
    pub(crate) async fn run_script(mut self, script: &'static str) -> Result<()> {
        self.run_composed(script.into()).await
    }
}

pub(crate) struct Statement<'c> {
    target: Target<'c>,
    line: Option<&'c Line>,
    text: Cow<'static, str>,
    bound: usize,
}

enum Target<'c> {
    Sqlite(&'c sqlite::Handle, Vec<Value>),
    Postgres(&'c mut PgConnection, PgValues),
}

/// The values so far, or why one of them could not be taken.
type PgValues = std::result::Result<PgArguments, BoxDynError>;

impl<'c> Statement<'c> {
    pub(crate) fn new(connection: Connection<'c>, text: &'static str) -> Self {
        let target = match connection {
            Connection::Sqlite(connection) => Target::Sqlite(connection, Vec::new()),
            Connection::Postgres(connection) => {
                Target::Postgres(connection, Ok(PgArguments::default()))
            }
        };
        Self { target, line: None, text: text.into(), bound: 0 }
    }

    pub(crate) fn on(self, line: Option<&'c Line>) -> Self {
        Self { line, ..self }
    }

    /// Gives the next `?` its value.
    pub(crate) fn bind(mut self, value: &impl Column) -> Self {
        match &mut self.target {
            Target::Sqlite(_, values) => values.push(value.to_raw().into()),
            Target::Postgres(_, values) => {
                if let Ok(Err(error)) = values.as_mut().map(|values| values.add(value.to_raw())) {
                    *values = Err(error);
                }
            }
        }
        self.bound += 1;
        self
    }

    /// Turns the next `{rows}` into `(?, ?), (?, ?)`: one row for each of at least one item.
    pub(crate) fn rows<T>(mut self, items: &[T], bind_row: impl Fn(Self, &T) -> Self) -> Self {
        let before = self.bound;
        self = items.iter().fold(self, bind_row);
        let width = (self.bound - before) / items.len().max(1);
        let row = format!("({})", vec!["?"; width].join(", "));
        self.text =
            self.text.replacen("{rows}", &vec![row.as_str(); items.len()].join(", "), 1).into();
        self
    }

    /// Returns the number of rows changed.
    pub(crate) async fn execute(self) -> Result<u64> {
        match self.target {
            Target::Sqlite(handle, values) => handle.execute(self.text, values).await,
            Target::Postgres(connection, values) => {
                let running = for_postgres(&self.text, values)?.execute(connection);
                Ok(guarded(self.line, running).await?.rows_affected())
            }
        }
    }

    pub(crate) async fn changes_a_row(self) -> Result<bool> {
        Ok(self.execute().await? > 0)
    }

    pub(crate) async fn all<T>(self, read: impl Fn(&Row) -> Result<T>) -> Result<Vec<T>> {
        match self.target {
            Target::Sqlite(handle, values) => {
                let rows = handle.all(self.text, values).await?;
                rows.into_iter().map(|row| read(&Row::Sqlite(row))).collect()
            }
            Target::Postgres(connection, values) => {
                let running = for_postgres(&self.text, values)?.fetch_all(connection);
                let rows = guarded(self.line, running).await?;
                rows.into_iter().map(|row| read(&Row::Postgres(row))).collect()
            }
        }
    }

    /// For more rows than memory should hold, and more time than a request has.
    pub(crate) async fn each(self, mut take: impl FnMut(&Row) -> Result<()>) -> Result<()> {
        let mut rows = match self.target {
            Target::Sqlite(handle, values) => {
                handle.stream(self.text, values).await.map_ok(Row::Sqlite).left_stream()
            }
            Target::Postgres(connection, values) => {
                let rows = for_postgres(&self.text, values)?.fetch(connection);
                rows.map_ok(Row::Postgres).err_into().right_stream()
            }
        };
        while let Some(row) = rows.try_next().await? {
            take(&row)?;
        }
        Ok(())
    }

    pub(crate) async fn optional<T>(self, read: impl Fn(&Row) -> Result<T>) -> Result<Option<T>> {
        Ok(self.all(read).await?.pop())
    }

    pub(crate) async fn one<T>(self, read: impl Fn(&Row) -> Result<T>) -> Result<T> {
        self.optional(read).await?.ok_or_else(|| sqlx::Error::RowNotFound.into())
    }
}

/// PostgreSQL wants `$1`, `$2` and so on. SQLite takes those too, but in quadratic time.
fn for_postgres(text: &str, values: PgValues) -> Result<Query<'static, Postgres, PgArguments>> {
    let mut parts = text.split('?');
    let mut numbered = parts.next().unwrap_or_default().to_owned();
    for (number, part) in (1..).zip(parts) {
        let _ = write!(numbered, "${number}{part}");
    }
    Ok(sqlx::query_with(AssertSqlSafe(numbered), values.map_err(sqlx::Error::Encode)?))
}

pub(crate) enum Row {
    Sqlite(sqlite::Row),
    Postgres(PgRow),
}

impl Row {
    pub(crate) fn get<T: Column>(&self, column: &'static str) -> Result<T> {
        let raw = match self {
            Self::Sqlite(row) => {
                row.value_of(column).and_then(|value| FromSql::column_result(value.into()).ok())
            }
            Self::Postgres(row) => Some(row.try_get(column)?),
        };
        raw.and_then(T::from_raw).ok_or(StoreError::Unreadable { column })
    }
}
