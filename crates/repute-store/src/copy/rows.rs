//! The rows of any table, in a form that is the same for both databases.

use std::io::Write;

use futures_util::stream::BoxStream;
use futures_util::{StreamExt, TryStreamExt};
use sqlx::{AssertSqlSafe, Column, PgConnection, Row as _, SqliteConnection, TypeInfo};
use xxhash_rust::xxh3::xxh3_128_with_seed;

use super::schema::{Kind, Table};
use crate::Result;
use crate::sql::{Connection, Row};

const ROWS_A_BATCH: usize = 500;
const BYTES_A_BATCH: usize = 1 << 20;

pub(super) enum Value {
    Null,
    Integer(i64),
    Real(f64),
    Text(String),
    Bytes(Vec<u8>),
}

/// Every row of the table, in no order.
pub(super) fn read<'c>(
    connection: Connection<'c>,
    table: &'c Table,
) -> BoxStream<'c, Result<Vec<Value>>> {
    let select = AssertSqlSafe(format!("SELECT {} FROM \"{}\"", table.column_list(), table.name));
    let rows = match connection {
        Connection::Sqlite(link) => sqlx::query(select).fetch(link).map_ok(Row::from).boxed(),
        Connection::Postgres(link) => sqlx::query(select).fetch(link).map_ok(Row::from).boxed(),
    };
    rows.map(|row| {
        let (row, kinds) = (row?, table.columns.iter().map(|(_, kind)| *kind));
        kinds.enumerate().map(|(place, kind)| value(&row, place, kind)).collect()
    })
    .boxed()
}

fn value(row: &Row, place: usize, kind: Kind) -> Result<Value> {
    macro_rules! get {
        ($type:ty) => {
            match row {
                Row::Sqlite(row) => row.try_get::<Option<$type>, _>(place)?,
                Row::Postgres(row) => row.try_get::<Option<$type>, _>(place)?,
            }
        };
    }
    let is_boolean =
        matches!(row, Row::Postgres(row) if row.try_column(place)?.type_info().name() == "BOOL");
    let value = match kind {
        Kind::Integer if is_boolean => get!(bool).map(|flag| Value::Integer(flag.into())),
        Kind::Integer => get!(i64).map(Value::Integer),
        Kind::Real => get!(f64).map(Value::Real),
        Kind::Text => get!(String).map(Value::Text),
        Kind::Bytes => get!(Vec<u8>).map(Value::Bytes),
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
        let (mut digest, mut rows) = (Self::default(), read(connection, table));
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
                Value::Bytes(bytes) => hash(bytes),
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
            Value::Bytes(bytes) => bytes.len(),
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

async fn insert(link: &mut SqliteConnection, table: &Table, rows: Vec<Vec<Value>>) -> Result<()> {
    let row = format!("({})", vec!["?"; table.columns.len()].join(", "));
    let marks = vec![row.as_str(); rows.len()].join(", ");
    let text = format!("INSERT INTO \"{}\" ({}) VALUES {marks}", table.name, table.column_list());
    let query = sqlx::query(AssertSqlSafe(text)).persistent(rows.len() == ROWS_A_BATCH);
    let query = rows.into_iter().flatten().fold(query, |query, value| match value {
        Value::Null => query.bind(None::<i64>),
        Value::Integer(number) => query.bind(number),
        Value::Real(number) => query.bind(number),
        Value::Text(text) => query.bind(text),
        Value::Bytes(bytes) => query.bind(bytes),
    });
    query.execute(link).await?;
    Ok(())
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
        Value::Bytes(bytes) => {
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
