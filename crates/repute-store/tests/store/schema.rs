//! Both databases are held to one snapshot, so their migrations cannot drift apart.

use repute_store::Location;
use sqlx::{Connection, PgConnection};

use crate::fixtures::{connect, fresh, texts};

const SQLITE: &str = r#"
    SELECT t.name || '.' || c.name || ' ' || lower(c.type)
        || iif(c."notnull" OR c.pk, '', ' or null') || iif(c.pk, ', key', '')
    FROM sqlite_schema t, pragma_table_info(t.name) c
    WHERE t.type = 'table' AND t.name NOT LIKE 'sqlite%'
    UNION ALL
    SELECT t.name || iif(i."unique", ' unique (', ' index (')
        || (SELECT group_concat(name, ', ') FROM pragma_index_info(i.name)) || ')'
    FROM sqlite_schema t, pragma_index_list(t.name) i
    WHERE t.type = 'table' AND i.origin <> 'pk'"#;

const POSTGRES: &str = r"
    SELECT t.relname || '.' || c.attname || ' ' || format_type(c.atttypid, NULL)
        || CASE WHEN c.attnotnull THEN '' ELSE ' or null' END
        || CASE WHEN c.attnum = ANY (i.indkey) THEN ', key' ELSE '' END
    FROM pg_class t JOIN pg_attribute c ON c.attrelid = t.oid AND c.attnum > 0
        LEFT JOIN pg_index i ON i.indrelid = t.oid AND i.indisprimary
    WHERE t.relnamespace = current_schema()::regnamespace AND t.relkind = 'r' AND NOT c.attisdropped
    UNION ALL
    SELECT t.relname || CASE WHEN i.indisunique THEN ' unique ' ELSE ' index ' END
        || substring(pg_get_indexdef(i.indexrelid) FROM '\(.*?\)')
    FROM pg_class t JOIN pg_index i ON i.indrelid = t.oid
    WHERE t.relnamespace = current_schema()::regnamespace AND NOT i.indisprimary";

#[tokio::test]
async fn both_databases_have_the_same_tables_columns_and_indexes() {
    let (database, _store) = fresh().await;
    let mut lines: Vec<String> = match &database.location {
        Location::Sqlite(path) => texts(&connect(path), SQLITE),
        Location::Postgres(url) => {
            let mut link = PgConnection::connect(url).await.unwrap();
            sqlx::query_scalar(POSTGRES).fetch_all(&mut link).await.unwrap()
        }
    };
    lines.sort();

    let in_sqlites_types = [(" bigint", " integer"), (" boolean", " integer"), (" bytea", " blob")]
        .iter()
        .fold(lines.join("\n"), |schema, (from, to)| schema.replace(from, to));
    insta::assert_snapshot!("schema", in_sqlites_types);
}
