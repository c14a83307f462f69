//! Repute's tables, as the migrations make them.
//!
//! They are read from a new database in memory, not from the one to copy, where other programs
//! may keep tables too. The schema test holds PostgreSQL to the same tables and columns.

use super::{CopyError, Result};
use crate::sql::Connection;
use crate::sqlite::Handle;
use crate::{StoreError, migrate};

pub(super) struct Schema {
    /// Each after those that it refers to.
    pub(super) tables: Vec<Table>,
    pub(super) indexes: Vec<Index>,
}

pub(super) struct Table {
    pub(super) name: String,
    pub(super) columns: Vec<(String, Kind)>,
    /// Whether SQLite remembers the table's highest id after that row is gone.
    pub(super) autoincrement: bool,
    parents: Vec<String>,
}

pub(super) struct Index {
    pub(super) name: String,
    /// In SQLite's dialect.
    pub(super) definition: String,
}

#[derive(Clone, Copy)]
pub(super) enum Kind {
    /// Also a boolean.
    Integer,
    Real,
    Text,
    Bytes,
}

impl Schema {
    /// Leaves out `repute_schema`, which describes one database and is never copied.
    pub(super) async fn at(version: usize) -> Result<Self> {
        let memory = Handle::in_memory().await?;
        let mut model = Connection::Sqlite(&memory);
        migrate::apply(&mut model, 0..version).await?;

        let names: Vec<(String, bool)> = model
            .sql(
                "SELECT name, sql LIKE '%AUTOINCREMENT%' AS counts FROM sqlite_schema
                 WHERE type = 'table' AND name NOT IN ('sqlite_sequence', 'repute_schema')",
            )
            .all(|row| Ok((row.get("name")?, row.get("counts")?)))
            .await?;
        let mut tables = Vec::new();
        for (name, autoincrement) in names {
            let columns = model
                .sql("SELECT name, type FROM pragma_table_info(?)")
                .bind(&name)
                .all(|row| Ok((row.get("name")?, Kind::of(&row.get::<String>("type")?)?)))
                .await?;
            let parents = model
                .sql(r#"SELECT "table" FROM pragma_foreign_key_list(?)"#)
                .bind(&name)
                .all(|row| row.get("table"))
                .await?;
            tables.push(Table { name, columns, autoincrement, parents });
        }
        let indexes = model
            .sql("SELECT name, sql FROM sqlite_schema WHERE type = 'index' AND sql IS NOT NULL")
            .all(|row| Ok(Index { name: row.get("name")?, definition: row.get("sql")? }))
            .await?;
        Ok(Self { tables: parents_first(tables)?, indexes })
    }
}

impl Table {
    /// The columns' names, for a statement.
    pub(super) fn column_list(&self) -> String {
        Vec::from_iter(self.columns.iter().map(|(name, _)| format!("\"{name}\""))).join(", ")
    }
}

impl Kind {
    fn of(declared: &str) -> std::result::Result<Self, StoreError> {
        match declared {
            "INTEGER" => Ok(Self::Integer),
            "REAL" => Ok(Self::Real),
            "TEXT" => Ok(Self::Text),
            "BLOB" => Ok(Self::Bytes),
            _ => Err(StoreError::Unreadable { column: "type" }),
        }
    }
}

fn parents_first(mut waiting: Vec<Table>) -> Result<Vec<Table>> {
    let mut ordered = Vec::<Table>::new();
    while !waiting.is_empty() {
        let is_placed = |name: &String| ordered.iter().any(|table| table.name == *name);
        let next = waiting.iter().position(|table| table.parents.iter().all(is_placed));
        ordered.push(waiting.remove(next.ok_or(CopyError::Cycle)?));
    }
    Ok(ordered)
}
