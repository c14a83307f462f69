//! Runs one SQL text on either database.
//!
//! A text is a literal with `?` for each value, so nothing that a user wrote can become SQL.
//! Mind where the two differ: `LIKE` ignores case only in SQLite, NULLs sort at opposite ends,
//! and PostgreSQL's `SUM` needs a cast back to `BIGINT`.

mod columns;
mod records;

use std::borrow::Cow;
use std::fmt::Write;

use futures_util::TryStreamExt;
use sqlx::error::BoxDynError;
use sqlx::postgres::{PgArguments, PgRow};
use sqlx::sqlite::{SqliteArguments, SqliteRow};
use sqlx::{Arguments, AssertSqlSafe, PgConnection, Row as _, SqliteConnection};

pub(crate) use self::columns::Column;
pub(crate) use self::records::{Entries, Record};
use crate::postgres::{Line, guarded};
use crate::{Result, StoreError};

/// The most rows in one statement. Each count is a statement of its own to prepare and cache.
pub(crate) const BATCH: usize = 32;

pub(crate) enum Connection<'c> {
    Sqlite(&'c mut SqliteConnection),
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
        let statement = sqlx::raw_sql(AssertSqlSafe(text));
        match self.reborrow() {
            Connection::Sqlite(connection) => _ = statement.execute(connection).await?,
            Connection::Postgres(connection) => _ = statement.execute(connection).await?,
        }
        Ok(())
    }

    /// Runs several statements that take no values.
    pub(crate) async fn run_script(self, script: &'static str) -> Result<()> {
        match self {
            Self::Sqlite(connection) => _ = sqlx::raw_sql(script).execute(connection).await?,
            Self::Postgres(connection) => _ = sqlx::raw_sql(script).execute(connection).await?,
        }
        Ok(())
    }
}

pub(crate) struct Statement<'c> {
    target: Target<'c>,
    line: Option<&'c Line>,
    text: Cow<'static, str>,
    bound: usize,
    unbindable: Option<BoxDynError>,
}

enum Target<'c> {
    Sqlite(&'c mut SqliteConnection, SqliteArguments),
    Postgres(&'c mut PgConnection, PgArguments),
}

/// Runs `$body` with the statement as a sqlx query for whichever database it is meant for.
macro_rules! on_either {
    ($statement:ident, |$query:ident, $connection:ident| $body:expr) => {{
        if let Some(error) = $statement.unbindable {
            return Err(sqlx::Error::Encode(error).into());
        }
        match $statement.target {
            Target::Sqlite($connection, values) => {
                let $query = sqlx::query_with(AssertSqlSafe($statement.text), values);
                $body
            }
            Target::Postgres($connection, values) => {
                let $query = sqlx::query_with(AssertSqlSafe(numbered(&$statement.text)), values);
                $body
            }
        }
    }};
}

impl<'c> Statement<'c> {
    pub(crate) fn new(connection: Connection<'c>, text: &'static str) -> Self {
        let target = match connection {
            Connection::Sqlite(connection) => Target::Sqlite(connection, Default::default()),
            Connection::Postgres(connection) => Target::Postgres(connection, Default::default()),
        };
        Self { target, line: None, text: text.into(), bound: 0, unbindable: None }
    }

    pub(crate) fn on(self, line: Option<&'c Line>) -> Self {
        Self { line, ..self }
    }

    /// Gives the next `?` its value.
    pub(crate) fn bind(mut self, value: &impl Column) -> Self {
        let added = match &mut self.target {
            Target::Sqlite(_, values) => values.add(value.to_raw()),
            Target::Postgres(_, values) => values.add(value.to_raw()),
        };
        self.unbindable = self.unbindable.or(added.err());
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
        on_either!(self, |query, connection| {
            Ok(guarded(self.line, query.execute(connection)).await?.rows_affected())
        })
    }

    pub(crate) async fn changes_a_row(self) -> Result<bool> {
        Ok(self.execute().await? > 0)
    }

    pub(crate) async fn all<T>(self, read: impl Fn(&Row) -> Result<T>) -> Result<Vec<T>> {
        on_either!(self, |query, connection| {
            let rows = guarded(self.line, query.fetch_all(connection)).await?;
            rows.into_iter().map(|row| read(&row.into())).collect()
        })
    }

    /// For more rows than memory should hold, and more time than a request has.
    pub(crate) async fn each(self, mut take: impl FnMut(&Row) -> Result<()>) -> Result<()> {
        on_either!(self, |query, connection| {
            let mut rows = query.fetch(connection);
            while let Some(row) = rows.try_next().await? {
                take(&row.into())?;
            }
            Ok(())
        })
    }

    pub(crate) async fn optional<T>(self, read: impl Fn(&Row) -> Result<T>) -> Result<Option<T>> {
        Ok(self.all(read).await?.pop())
    }

    pub(crate) async fn one<T>(self, read: impl Fn(&Row) -> Result<T>) -> Result<T> {
        self.optional(read).await?.ok_or_else(|| sqlx::Error::RowNotFound.into())
    }
}

/// PostgreSQL wants `$1`, `$2` and so on. SQLite takes those too, but in quadratic time.
fn numbered(text: &str) -> String {
    let mut parts = text.split('?');
    let mut numbered = parts.next().unwrap_or_default().to_owned();
    for (number, part) in (1..).zip(parts) {
        let _ = write!(numbered, "${number}{part}");
    }
    numbered
}

pub(crate) enum Row {
    Sqlite(SqliteRow),
    Postgres(PgRow),
}

impl Row {
    pub(crate) fn get<T: Column>(&self, column: &'static str) -> Result<T> {
        let raw = match self {
            Self::Sqlite(row) => row.try_get(column)?,
            Self::Postgres(row) => row.try_get(column)?,
        };
        T::from_raw(raw).ok_or(StoreError::Unreadable { column })
    }
}

impl From<SqliteRow> for Row {
    fn from(row: SqliteRow) -> Self {
        Self::Sqlite(row)
    }
}

impl From<PgRow> for Row {
    fn from(row: PgRow) -> Self {
        Self::Postgres(row)
    }
}
