//! One connection to SQLite, whose calls block, for callers that must not.
//!
//! Each call goes to a thread that may block. That trip can cost more than the statement, so work
//! of many statements goes there whole, through [`in_place`].

use std::borrow::Cow;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use futures_util::stream::{self, Stream, StreamExt};
use rusqlite::types::Value;
use rusqlite::{Connection, OpenFlags, params_from_iter};
use tokio::sync::{Mutex, mpsc};
use tokio::task::spawn_blocking;

use crate::pools::{CACHED_STATEMENTS, PATIENCE};
use crate::{Result, StoreError};

/// Few rows of a stream wait at a time, since each chunk of an import has a third of a megabyte.
const ROWS_AT_ONCE: usize = 64;

tokio::task_local! {
    static MAY_BLOCK: ();
}

/// Runs `work` on a thread of its own, from which it calls SQLite directly.
pub(crate) async fn in_place<T: Send + 'static>(
    work: impl Future<Output = T> + Send + 'static,
) -> Result<T> {
    let runtime = tokio::runtime::Handle::current();
    Ok(spawn_blocking(move || runtime.block_on(MAY_BLOCK.scope((), work))).await?)
}

/// A call runs to its end even if its caller leaves, and the next one waits for that.
#[derive(Clone)]
pub(crate) struct Handle(pub(super) Arc<Mutex<Connection>>);

pub(crate) struct Row {
    names: Arc<[String]>,
    pub(crate) values: Vec<Value>,
}

impl Handle {
    /// Opens a file that exists, and runs `pragmas` on it.
    pub(crate) async fn open(path: &Path, pragmas: &'static str) -> Result<Self> {
        // SQLite would take a name that begins with `file:` for a URI.
        Self::connect(Path::new(".").join(path), pragmas).await
    }

    async fn connect(name: PathBuf, pragmas: &'static str) -> Result<Self> {
        let flags = OpenFlags::default() - OpenFlags::SQLITE_OPEN_CREATE;
        blocking(move || {
            let connection = Connection::open_with_flags(name, flags)?;
            connection.set_prepared_statement_cache_capacity(CACHED_STATEMENTS);
            connection.busy_timeout(PATIENCE)?;
            connection.execute_batch("PRAGMA foreign_keys = on")?;
            connection.execute_batch(pragmas)?;
            Ok(Self(Arc::new(Mutex::new(connection))))
        })
        .await
    }

    /// Opens a file without writing to it or beside it. Nobody may change it meanwhile.
    pub(crate) async fn open_immutable(path: &Path) -> Result<Self> {
        let url = std::path::absolute(path).ok().and_then(|it| url::Url::from_file_path(it).ok());
        let url = url.ok_or_else(|| StoreError::unavailable("the file has no absolute path"))?;
        Self::connect(format!("{url}?mode=ro&immutable=1").into(), "").await
    }

    pub(crate) async fn in_memory() -> Result<Self> {
        Self::connect(":memory:".into(), "").await
    }

    pub(crate) async fn call<T: Send + 'static>(
        &self,
        work: impl FnOnce(&Connection) -> rusqlite::Result<T> + Send + 'static,
    ) -> Result<T> {
        let connection = Arc::clone(&self.0).lock_owned().await;
        blocking(move || work(&connection)).await
    }

    pub(crate) async fn run_script(&self, script: impl AsRef<str> + Send + 'static) -> Result<()> {
        self.call(move |connection| connection.execute_batch(script.as_ref())).await
    }

    /// Returns the number of rows changed.
    pub(crate) async fn execute(&self, text: Cow<'static, str>, values: Vec<Value>) -> Result<u64> {
        self.call(move |connection| {
            run(connection, &text, values, |_| true).map(|()| connection.changes())
        })
        .await
    }

    pub(crate) async fn all(
        &self,
        text: Cow<'static, str>,
        values: Vec<Value>,
    ) -> Result<Vec<Row>> {
        self.call(move |connection| {
            let mut rows = Vec::new();
            let keep = |row| {
                rows.push(row);
                true
            };
            run(connection, &text, values, keep).map(|()| rows)
        })
        .await
    }

    /// The connection is busy until the stream ends or is dropped.
    pub(crate) async fn stream(
        &self,
        text: Cow<'static, str>,
        values: Vec<Value>,
    ) -> impl Stream<Item = Result<Row>> + Send + Unpin + use<> {
        let connection = Arc::clone(&self.0).lock_owned().await;
        let (sender, mut receiver) = mpsc::channel(1);
        let reading = spawn_blocking(move || {
            let mut rows = Vec::new();
            let pass_on = |row| {
                rows.push(Ok(row));
                rows.len() < ROWS_AT_ONCE || sender.blocking_send(std::mem::take(&mut rows)).is_ok()
            };
            run(&connection, &text, values, pass_on).map(|()| rows)
        });
        let rest = async { Ok::<_, StoreError>(reading.await??) };
        let rest = stream::once(rest).map(|rest| rest.unwrap_or_else(|error| vec![Err(error)]));
        let lots = stream::poll_fn(move |context| receiver.poll_recv(context)).chain(rest);
        Box::pin(lots.flat_map(stream::iter))
    }

    /// Once this returns, the process has let go of the file.
    pub(crate) async fn close(self) -> Result<()> {
        drop(self.0.lock().await);
        blocking(move || match Arc::into_inner(self.0) {
            Some(connection) => connection.into_inner().close().map_err(|(_, error)| error),
            None => Ok(()),
        })
        .await
    }
}

impl Row {
    pub(crate) fn value_of(&self, column: &str) -> Option<&Value> {
        self.values.get(self.names.iter().position(|name| name == column)?)
    }
}

async fn blocking<T: Send + 'static>(
    work: impl FnOnce() -> rusqlite::Result<T> + Send + 'static,
) -> Result<T> {
    Ok(if MAY_BLOCK.try_get().is_ok() { work()? } else { spawn_blocking(work).await?? })
}

/// Goes on for as long as `take` says so.
fn run(
    connection: &Connection,
    text: &str,
    values: Vec<Value>,
    mut take: impl FnMut(Row) -> bool,
) -> rusqlite::Result<()> {
    let mut statement = connection.prepare_cached(text)?;
    let (mut rows, mut names) = (statement.query(params_from_iter(values))?, None);
    while let Some(row) = rows.next()? {
        // Only the first step shows the columns for sure: it prepares anew if the schema changed.
        let names: &Arc<[String]> =
            names.get_or_insert_with(|| row.as_ref().column_names().map(String::from).collect());
        let mut values = Vec::with_capacity(names.len());
        for place in 0..names.len() {
            values.push(row.get(place)?);
        }
        if !take(Row { names: Arc::clone(names), values }) {
            break;
        }
    }
    Ok(())
}
