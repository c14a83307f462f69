//! Looks at a database without creating, migrating or writing to it.

use repute_core::Timestamp;
use repute_core::score::HalfLife;

use crate::connection::Link;
use crate::postgres::{Server, options};
use crate::sqlite::{Pool, READING};
use crate::{Location, PostgresSettings, Reader, Result, migrate};

pub struct Inspection {
    /// 0 for a database that Repute has never opened.
    pub schema: usize,
    /// What this program would bring it up to.
    pub newest_schema: usize,
    pub bytes: u64,
    /// Known only under the newest schema.
    pub half_life: Option<HalfLife>,
    pub postgres: Option<PostgresServer>,
}

pub struct PostgresServer {
    pub major_version: u32,
    pub user: String,
    pub now: Timestamp,
    /// Whether the connection leaves the machine with no check of the server's certificate.
    pub is_exposed: bool,
    pub is_read_only: bool,
    /// Whether an acknowledged commit is on disk.
    pub is_durable: bool,
    pub may_create_tables: bool,
    /// Tables that the user can neither fill nor migrate, as it does not own them.
    pub foreign_tables: Vec<String>,
    pub free_connections: i64,
}

impl Location {
    /// A missing SQLite file is an error.
    pub async fn inspect(&self) -> Result<Inspection> {
        match self {
            Self::Sqlite(path) => {
                // Opened read-only, SQLite would leave its side files behind.
                let pool = Pool::new(path, 1, READING);
                let found = async { sqlite(Reader::new(Link::Sqlite(pool.lend().await?))).await };
                let found = found.await;
                pool.close().await;
                found
            }
            Self::Postgres(url) => {
                let server = Server::open(url, &PostgresSettings::default()).await?;
                let is_exposed = options::is_exposed(&options::of(url)?);
                let found = async { postgres(server.acquire().await?, is_exposed).await }.await;
                server.close().await;
                found
            }
        }
    }
}

async fn sqlite(mut reader: Reader) -> Result<Inspection> {
    const SIZE: &str =
        "SELECT page_count * page_size AS bytes FROM pragma_page_count, pragma_page_size";
    let bytes = reader.sql(SIZE).one(|row| row.get("bytes")).await?;
    contents(&mut reader, bytes, None).await
}

async fn postgres(mut reader: Reader, is_exposed: bool) -> Result<Inspection> {
    const FOREIGN_TABLES: &str = "
        SELECT tablename::text AS name FROM pg_tables
        WHERE schemaname = current_schema() AND NOT pg_has_role(tableowner, 'USAGE')
        ORDER BY 1";
    const SERVER: &str = "
        SELECT current_setting('server_version_num')::bigint / 10000 AS major_version,
            current_user::text AS name,
            extract(epoch FROM now())::bigint AS now,
            current_setting('transaction_read_only') = 'on' AS is_read_only,
            current_setting('fsync') = 'on' AS is_durable,
            coalesce(has_schema_privilege(current_schema(), 'CREATE'), false) AS may_create,
            current_setting('max_connections')::bigint
                - current_setting('superuser_reserved_connections')::bigint
                - (SELECT sum(numbackends) FROM pg_stat_database)::bigint AS free_connections,
            pg_database_size(current_database()) AS bytes";

    let foreign_tables = reader.sql(FOREIGN_TABLES).all(|row| row.get("name")).await?;
    let (server, bytes) = reader
        .sql(SERVER)
        .one(|row| {
            let server = PostgresServer {
                major_version: row.get("major_version")?,
                user: row.get("name")?,
                now: row.get("now")?,
                is_exposed,
                is_read_only: row.get("is_read_only")?,
                is_durable: row.get("is_durable")?,
                may_create_tables: row.get("may_create")?,
                foreign_tables: foreign_tables.clone(),
                free_connections: row.get("free_connections")?,
            };
            Ok((server, row.get("bytes")?))
        })
        .await?;
    contents(&mut reader, bytes, Some(server)).await
}

async fn contents(
    reader: &mut Reader,
    bytes: u64,
    postgres: Option<PostgresServer>,
) -> Result<Inspection> {
    let (schema, newest_schema) = (migrate::version(reader).await?, migrate::LATEST);
    let half_life = if schema == newest_schema { Some(reader.half_life().await?) } else { None };
    Ok(Inspection { schema, newest_schema, bytes, half_life, postgres })
}
