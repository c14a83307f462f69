//! Backups, restores and moves. The tables come from SQLite's own catalogue, so one that a
//! migration adds is tested without a word here.

use std::cell::OnceCell;
use std::fs;
use std::path::Path;
use std::time::Duration;

use repute_store::testing::{TestDatabase, forge_backup};
use repute_store::{Backup, CopyError, Existing, Location, Original, Restored, Store, StoreError};
use sqlx::{Connection, PgConnection};
use tokio::time::timeout;

use crate::fixtures::{add_account, connect, fresh, texts};

fn quietly(_: &str, _: u64) {}

/// A SQLite installation with two rows of awkward values in every table, and ids used up to 1000.
async fn full_of_everything(path: &Path) {
    Store::open(&Location::Sqlite(path.into())).await.unwrap().close().await;
    let link = connect(path);
    let inserts = r#"
        SELECT 'INSERT INTO "' || t.name || '" VALUES (' || group_concat(CASE
            WHEN n = 0 AND NOT c."notnull" AND NOT c.pk THEN 'NULL'
            WHEN c.type = 'INTEGER' THEN n
            WHEN c.type = 'REAL' THEN n + 0.1
            WHEN c.type = 'BLOB' THEN quote(unhex(iif(n, '005c09ff', '')))
            ELSE quote(iif(n, '\N''é🙂' || char(9, 10, 13) || '\.', ''))
        END, ', ' ORDER BY c.cid) || ')'
        FROM sqlite_schema t, pragma_table_info(t.name) c, (SELECT 0 AS n UNION SELECT 1)
        WHERE t.type = 'table' AND t.name NOT IN ('installation', 'repute_schema', 'sqlite_sequence')
        GROUP BY t.name, n"#;
    let script = texts(&link, inserts).join(";")
        + ";UPDATE sqlite_sequence SET seq = 1000;
           WITH RECURSIVE numbers (n) AS (SELECT 2 UNION SELECT n + 1 FROM numbers LIMIT 1200)
           INSERT INTO usage SELECT n, 'checks', 'x', 9223372036854775807 FROM numbers";
    link.execute_batch(&script).unwrap();
}

/// Every row and every counter of ids, except the change log and what `left_out` names.
fn dump(path: &Path, left_out: &[&str]) -> Vec<String> {
    let link = connect(path);
    let selects = r#"
        SELECT 'SELECT ''' || t.name || ' '' || concat_ws('', '', '
            || group_concat('quote("' || c.name || '")') || ') FROM "' || t.name || '"'
            || iif(t.name = 'sqlite_sequence', ' WHERE seq > 0', '')
        FROM sqlite_schema t, pragma_table_info(t.name) c
        WHERE t.type = 'table' AND t.name <> 'changes'
          AND (t.name, c.name) NOT IN (VALUES ('installation', 'position'), ('repute_schema', 'epoch'))
        GROUP BY t.name"#;
    let mut rows = texts(&link, "SELECT name FROM sqlite_schema");
    for select in texts(&link, selects) {
        rows.extend(texts(&link, &select));
    }
    rows.retain(|row| !left_out.iter().any(|table| row.starts_with(&format!("{table} "))));
    rows.sort();
    rows
}

async fn restore(file: &Path, store: &Store) -> Result<Restored, CopyError> {
    let backup = Backup::open(file, file.parent().unwrap()).await?;
    backup.restore(store, Existing::Replace, &quietly).await
}

#[tokio::test]
async fn no_table_and_no_counter_of_ids_is_left_behind() {
    let (database, store) = fresh().await;
    let [original, restored] = ["original", "restored"].map(|name| database.folder().join(name));
    full_of_everything(&original).await;

    let moving = Original::open(&original).await.unwrap();
    let moved = moving.copy_to(&store, Existing::Refuse, &quietly).await.unwrap();
    assert!(!moved.is_outdated && moved.contents.0.iter().all(|(_, rows)| *rows > 0), "{moved:?}");
    if let Location::Postgres(url) = &database.location {
        const UNSET: &str = "SELECT sequencename::text FROM pg_sequences
                             WHERE schemaname = current_schema() AND last_value IS NULL";
        let mut link = PgConnection::connect(url).await.unwrap();
        let unset: Vec<String> = sqlx::query_scalar(UNSET).fetch_all(&mut link).await.unwrap();
        assert_eq!(unset, [""; 0]);
    }

    let backup = database.backup().await;
    assert_eq!(dump(&backup, &[]), dump(&original, &[]));

    let another = Store::open(&Location::Sqlite(restored.clone())).await.unwrap();
    restore(&backup, &another).await.unwrap();
    assert_eq!(dump(&restored, &[]), dump(&original, &["sessions", "links"]));
}

#[tokio::test]
async fn a_move_says_if_the_original_was_written_to_meanwhile() {
    let (database, store) = fresh().await;
    let original = database.folder().join("original");
    full_of_everything(&original).await;

    let written = OnceCell::new();
    let write_once = |_: &str, _| {
        written.get_or_init(|| connect(&original).execute_batch("DELETE FROM vouches").unwrap());
    };
    let moving = Original::open(&original).await.unwrap();
    let moved = moving.copy_to(&store, Existing::Refuse, &write_once).await.unwrap();
    assert!(moved.is_outdated);
    assert_eq!(moved.contents.rows_of("vouches"), 2);
}

#[tokio::test]
async fn a_copy_that_differs_is_rolled_back() {
    let (database, store) = fresh().await;
    let original = database.folder().join("original");
    full_of_everything(&original).await;
    let mut transaction = store.write().await.unwrap();
    add_account(&mut transaction, "kept").await;
    transaction.commit().await.unwrap();
    let meddler = match database.location {
        Location::Sqlite(_) => {
            "CREATE TRIGGER meddle AFTER INSERT ON brands BEGIN UPDATE brands SET name = 'x'; END"
        }
        Location::Postgres(_) => {
            "CREATE FUNCTION meddle() RETURNS trigger LANGUAGE plpgsql
                 AS 'BEGIN NEW.name = ''x''; RETURN NEW; END';
             CREATE TRIGGER meddle BEFORE INSERT ON brands FOR EACH ROW EXECUTE FUNCTION meddle()"
        }
    };
    database.tamper(meddler).await;

    let moving = Original::open(&original).await.unwrap();
    let error = moving.copy_to(&store, Existing::Replace, &quietly).await.unwrap_err();
    assert_eq!(error.to_string(), "the copy of the table brands differs from the original");
    // PostgreSQL hears of the rollback a moment later, and takes no writes until then.
    let reopened = async { while let Err(StoreError::Closed) = store.write().await {} };
    timeout(Duration::from_secs(30), reopened).await.unwrap();
    let accounts = store.write().await.unwrap().accounts().await.unwrap();
    assert_eq!(
        Vec::from_iter(accounts.iter().map(|it| it.email.to_string())),
        ["kept@example.org"]
    );
}

#[tokio::test]
async fn a_backup_waits_for_no_writer_and_holds_nothing_uncommitted() {
    let (database, store) = fresh().await;
    let mut transaction = store.write().await.unwrap();
    add_account(&mut transaction, "late").await;
    let file = database.backup().await;
    transaction.commit().await.unwrap();

    assert_eq!(restore(&file, &store).await.unwrap().contents.rows_of("accounts"), 0);
}

#[tokio::test]
async fn nothing_is_written_across_a_restore_and_no_id_is_used_again() {
    let (database, store) = fresh().await;
    let file = database.backup().await;
    let mut transaction = store.write().await.unwrap();
    let lost = add_account(&mut transaction, "lost").await;
    let position = transaction.commit().await.unwrap().position;
    restore(&file, &database.open().await).await.unwrap();

    assert!(matches!(store.write().await, Err(StoreError::Restored)));
    assert!(matches!(store.write_unordered().await, Err(StoreError::Restored)));
    let mut reader = store.read().await.unwrap();
    for earlier in 0..=position {
        assert_eq!(reader.log_after(earlier, 10).await.unwrap(), None);
    }
    store.accept(reader.epoch().await.unwrap());
    assert!(add_account(&mut store.write().await.unwrap(), "next").await.id > lost.id);
}

#[tokio::test]
async fn the_first_schema_is_backed_up_as_it_is_and_restored_through_the_migrations() {
    let old =
        TestDatabase::at_version(1, "INSERT INTO protected_ranges VALUES ('192.0.2.0/24', 'Ours')");
    let (old, (_database, store)) = (old.await, fresh().await);
    let file = old.backup().await;
    assert!(dump(&file, &[]).contains(&"repute_schema 1".into()));
    let before = fs::read(&file).unwrap();

    restore(&file, &store).await.unwrap();
    let ranges = store.read().await.unwrap().all_protection().await.unwrap();
    assert_eq!(Vec::from_iter(ranges.iter().map(|it| it.range.to_string())), ["192.0.2.0/24"]);
    assert!(fs::read(&file).unwrap() == before, "the backup was changed");
}

#[tokio::test]
async fn a_backup_from_a_newer_version_is_refused() {
    let (database, store) = fresh().await;
    let file = database.backup().await;
    forge_backup(&file, "UPDATE repute_schema SET version = version + 1");

    let error = restore(&file, &store).await.unwrap_err();
    assert!(matches!(error, CopyError::TooNew { found, known } if found == known + 1), "{error}");
}
