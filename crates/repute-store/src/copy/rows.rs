//! The rows of any table, in a form that is the same for both databases.

use std::io::Write;

use futures_util::stream::BoxStream;
use futures_util::{StreamExt, TryStreamExt};
use rusqlite::params_from_iter;
use rusqlite::types::Value;
use sqlx::postgres::PgRow;
use sqlx::{AssertSqlSafe, Column, PgConnection, Row as _, TypeInfo};
use xxhash_rust::xxh3::xxh3_128_with_seed;

use super::schema::{Kind, Table};
use crate::Result;
use crate::sql::Connection;
use crate::sqlite::Handle;

const ROWS_A_BATCH: usize = 500;
const BYTES_A_BATCH: usize = 1 << 20;

/// Every row of the table, in no order.
pub(super) async fn read<'c>(
    connection: Connection<'c>,
    table: &'c Table,
) -> BoxStream<'c, Result<Vec<Value>>> {
    let select = format!("SELECT {} FROM \"{}\"", table.column_list(), table.name);
    match connection {
        Connection::Sqlite(link) => {
            link.stream(select.into(), Vec::new()).await.map_ok(|row| row.values).boxed()
        }
        Connection::Postgres(link) => {
            let rows = sqlx::query(AssertSqlSafe(select)).fetch(link).map(|row| {
                let (row, kinds) = (row?, table.columns.iter().map(|(_, kind)| *kind));
                kinds.enumerate().map(|(place, kind)| value(&row, place, kind)).collect()
            });
            rows.boxed()
        }
    }
}

fn value(row: &PgRow, place: usize, kind: Kind) -> Result<Value> {
    let is_boolean = row.try_column(place)?.type_info().name() == "BOOL";
    let value = match kind {
        Kind::Integer if is_boolean => row.try_get::<Option<bool>, _>(place)?.map(Value::from),
        Kind::Integer => row.try_get::<Option<_>, _>(place)?.map(Value::Integer),
        Kind::Real => row.try_get::<Option<_>, _>(place)?.map(Value::Real),
        Kind::Text => row.try_get::<Option<_>, _>(place)?.map(Value::Text),
        Kind::Bytes => row.try_get::<Option<_>, _>(place)?.map(Value::Blob),
    };
    Ok(value.unwrap_or(Value::Null))
}

/// Stands for the content of a table, in whatever order its rows come.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct Digest {
    pub(super) rows: u64,
    sum: u128,
}

impl Digest {
    pub(super) async fn of(connection: Connection<'_>, table: &Table) -> Result<Self> {
        let (mut digest, mut rows) = (Self::default(), read(connection, table).await);
        while let Some(row) = rows.try_next().await? {
            digest.add(&row);
        }
        Ok(digest)
    }

    pub(super) fn add(&mut self, row: &[Value]) {
        let hash = row.iter().fold(0, |so_far: u128, value| {
            let hash = |bytes: &[u8]| xxh3_128_with_seed(bytes, so_far as u64);
            match value {
                Value::Null => !hash(&[]),
                Value::Integer(number) => hash(&number.to_le_bytes()),
                Value::Real(number) => hash(&number.to_le_bytes()),
                Value::Text(text) => hash(text.as_bytes()),
                Value::Blob(bytes) => hash(bytes),
            }
        });
        *self = Self { rows: self.rows + 1, sum: self.sum.wrapping_add(hash) };
    }
}

/// Rows on their way into a table.
#[derive(Default)]
pub(super) struct Batch {
    rows: Vec<Vec<Value>>,
    bytes: usize,
}

impl Batch {
    pub(super) fn push(&mut self, row: Vec<Value>) {
        let size = |value: &Value| match value {
            Value::Text(text) => text.len(),
            Value::Blob(bytes) => bytes.len(),
            _ => 0,
        };
        self.bytes += row.iter().map(size).sum::<usize>();
        self.rows.push(row);
    }

    pub(super) fn is_full(&self) -> bool {
        self.rows.len() >= ROWS_A_BATCH || self.bytes >= BYTES_A_BATCH
    }

    pub(super) async fn flush(&mut self, connection: Connection<'_>, table: &Table) -> Result<()> {
        let rows = std::mem::take(self).rows;
        match connection {
            _ if rows.is_empty() => Ok(()),
            Connection::Sqlite(link) => insert(link, table, rows).await,
            Connection::Postgres(link) => copy_in(link, table, &rows).await,
        }
    }
}

async fn insert(link: &Handle, table: &Table, rows: Vec<Vec<Value>>) -> Result<()> {
    let marks = vec!["?"; table.columns.len()].join(", ");
    let text = format!("INSERT INTO \"{}\" ({}) VALUES ({marks})", table.name, table.column_list());
    link.call(move |connection| {
        let mut statement = connection.prepare(&text)?;
        rows.into_iter().try_for_each(|row| statement.execute(params_from_iter(row)).map(drop))
    })
    .await
}

/// Uses COPY's text format, which takes 0 and 1 for booleans.
async fn copy_in(link: &mut PgConnection, table: &Table, rows: &[Vec<Value>]) -> Result<()> {
    let mut data = Vec::new();
    for row in rows {
        for value in row {
            write_field(&mut data, value).map_err(sqlx::Error::Io)?;
            data.push(b'\t');
        }
        data.pop();
        data.push(b'\n');
    }
    let statement = format!("COPY \"{}\" ({}) FROM STDIN", table.name, table.column_list());
    let mut copy = link.copy_in_raw(&statement).await?;
    copy.send(data).await?;
    copy.finish().await?;
    Ok(())
}

fn write_field(data: &mut Vec<u8>, value: &Value) -> std::io::Result<()> {
    match value {
        Value::Null => data.write_all(br"\N"),
        Value::Integer(number) => write!(data, "{number}"),
        Value::Real(number) => write!(data, "{number:e}"),
        Value::Text(text) => text.bytes().try_for_each(|byte| match byte {
            b'\\' | ..b' ' => write!(data, r"\{byte:03o}"),
            _ => data.write_all(&[byte]),
        }),
        Value::Blob(bytes) => {
            data.write_all(br"\\x")?;
            bytes.iter().try_for_each(|byte| write!(data, "{byte:02x}"))
        }
    }
}

#[cfg(test)]
mod tests {
    use super::Value::{Integer, Null, Text};
    use super::*;

    fn digest(rows: &[[Value; 2]]) -> Digest {
        let mut digest = Digest::default();
        rows.iter().for_each(|row| digest.add(row));
        digest
    }

    #[test]
    fn a_digest_ignores_the_order_of_rows_and_nothing_else() {
        let text = |text: &str| Text(text.into());
        let original = digest(&[[Integer(1), text("")], [Integer(2), text("b")]]);
        assert_eq!(original, digest(&[[Integer(2), text("b")], [Integer(1), text("")]]));
        assert_ne!(original, digest(&[[Integer(1), Null], [Integer(2), text("b")]]));
        assert_ne!(original, digest(&[[Integer(1), text("b")], [Integer(2), text("")]]));
        assert_ne!(digest(&[[text("a"), text("b")]]), digest(&[[text("ab"), text("")]]));
    }
}
