//! Whole databases: backups, restores, and the move from SQLite to PostgreSQL.
//!
//! All three go through [`copy_tables`], except that SQLite writes its own backups. Tables and
//! columns are read from the migrations, so a new table needs no word here.

mod backup;
mod error;
mod moving;
mod replace;
mod restore;
mod rows;
mod schema;
pub(crate) mod seal;
mod sequences;

use futures_util::TryStreamExt;

pub use self::backup::back_up;
pub use self::error::CopyError;
pub use self::moving::{Moved, Original};
pub use self::restore::{Backup, Restored};
use self::rows::{Batch, Digest};
use self::schema::{Schema, Table};
use crate::StoreError;
use crate::sql::Connection;

type Result<T> = std::result::Result<T, CopyError>;

/// Hears the table that is being copied, and how many of its rows are done.
pub type Progress<'p> = &'p dyn Fn(&str, u64);

/// What to do if the destination holds something already.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Existing {
    Refuse,
    Replace,
}

/// How many rows each table has.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Contents(pub Vec<(String, u64)>);

impl Contents {
    pub fn rows_of(&self, table: &str) -> u64 {
        self.0.iter().find(|(name, _)| name == table).map_or(0, |(_, rows)| *rows)
    }
}

/// Makes every table of `to` equal to that of `from`, and reads it back to prove it. `from` must
/// be a snapshot, and `to` a transaction or a file that nobody else uses.
async fn copy_tables(
    schema: &Schema,
    mut from: Connection<'_>,
    mut to: Connection<'_>,
    progress: Progress<'_>,
) -> Result<Contents> {
    // SQLite sorts an index much faster than it grows one. On PostgreSQL, dropping one would lock
    // out readers, and so would TRUNCATE.
    let is_sqlite = matches!(to, Connection::Sqlite(_));
    let indexes = if is_sqlite { schema.indexes.as_slice() } else { &[] };
    for index in indexes {
        to.run_composed(format!("DROP INDEX IF EXISTS \"{}\"", index.name)).await?;
    }
    for table in schema.tables.iter().rev() {
        to.run_composed(format!("DELETE FROM \"{}\"", table.name)).await?;
    }

    let mut contents = Contents::default();
    for table in &schema.tables {
        let failed = |cause| CopyError::Table { table: table.name.clone(), cause };
        let sent = copy_rows(table, &mut from, &mut to, progress).await.map_err(failed)?;
        if Digest::of(to.reborrow(), table).await.map_err(failed)? != sent {
            return Err(CopyError::Differs { table: table.name.clone() });
        }
        sequences::carry_over(table, &mut from, &mut to).await.map_err(failed)?;
        if !is_sqlite {
            to.run_composed(format!("ANALYZE \"{}\"", table.name)).await?;
        }
        contents.0.push((table.name.clone(), sent.rows));
    }

    for index in indexes {
        to.run_composed(index.definition.clone()).await?;
    }
    Ok(contents)
}

async fn copy_rows(
    table: &Table,
    from: &mut Connection<'_>,
    to: &mut Connection<'_>,
    progress: Progress<'_>,
) -> std::result::Result<Digest, StoreError> {
    let (mut digest, mut batch) = (Digest::default(), Batch::default());
    let mut rows = rows::read(from.reborrow(), table).await;
    while let Some(row) = rows.try_next().await? {
        digest.add(&row);
        batch.push(row);
        if batch.is_full() {
            batch.flush(to.reborrow(), table).await?;
            progress(&table.name, digest.rows);
        }
    }
    batch.flush(to.reborrow(), table).await?;
    Ok(digest)
}
