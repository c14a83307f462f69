//! The counters that give rows their ids.
//!
//! They only ever go up: an id that either database has given out is not given out again, since
//! reports, clients and logs may still name it.

use super::schema::Table;
use crate::Result;
use crate::sql::Connection;

/// Call it once the table's rows are copied.
pub(super) async fn carry_over(
    table: &Table,
    from: &mut Connection<'_>,
    to: &mut Connection<'_>,
) -> Result<()> {
    let last = last_id(table, from).await?.max(last_id(table, to).await?);
    if let Connection::Postgres(_) = to {
        for (column, sequence) in sequences(table, to).await? {
            let name = &table.name;
            to.run_composed(format!(
                "SELECT setval('{}', last)
                 FROM (SELECT GREATEST(MAX(\"{column}\"), {last}) AS last FROM \"{name}\") ids
                 WHERE last > 0",
                sequence.replace('\'', "''"),
            ))
            .await?;
        }
    } else if table.autoincrement {
        to.sql("DELETE FROM sqlite_sequence WHERE name = ?").bind(&table.name).execute().await?;
        let insert = to.sql("INSERT INTO sqlite_sequence (name, seq) VALUES (?, ?)");
        insert.bind(&table.name).bind(&last).execute().await?;
    }
    Ok(())
}

/// 0 if the table has no counter, or has not used it.
async fn last_id(table: &Table, connection: &mut Connection<'_>) -> Result<i64> {
    let statement = match connection {
        Connection::Sqlite(_) => {
            connection.sql("SELECT seq AS last FROM sqlite_sequence WHERE name = ?")
        }
        Connection::Postgres(_) => connection.sql(
            "SELECT pg_sequence_last_value(pg_get_serial_sequence(attrelid::regclass::text, attname)) AS last
             FROM pg_attribute WHERE attrelid = quote_ident(?)::regclass AND attidentity <> ''",
        ),
    };
    let counters = statement.bind(&table.name).all(|row| row.get::<Option<i64>>("last")).await?;
    Ok(counters.into_iter().flatten().max().unwrap_or(0))
}

/// The identity columns of a PostgreSQL table, each with the name of its sequence.
async fn sequences(table: &Table, postgres: &mut Connection<'_>) -> Result<Vec<(String, String)>> {
    postgres
        .sql(
            "SELECT attname::text AS name, pg_get_serial_sequence(attrelid::regclass::text, attname) AS sequence
             FROM pg_attribute WHERE attrelid = quote_ident(?)::regclass AND attidentity <> ''",
        )
        .bind(&table.name)
        .all(|row| Ok((row.get("name")?, row.get("sequence")?)))
        .await
}
