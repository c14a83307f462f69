use std::fs;
use std::os::unix::fs::PermissionsExt;

use repute_core::protected;
use repute_store::testing::TestDatabase;
use repute_store::{Location, Store, StoreError};
use tokio::task::JoinSet;

use crate::fixtures::{add_account, connect, fresh};

#[tokio::test(flavor = "multi_thread")]
async fn stores_that_race_for_a_new_database_all_open_it() {
    for _ in 0..5 {
        let database = TestDatabase::create().await;
        let racers = (0..6).map(|number| {
            let location = database.location.clone();
            async move {
                let store = Store::open(&location).await.unwrap();
                let mut transaction = store.write().await.unwrap();
                add_account(&mut transaction, &format!("racer{number}")).await;
                transaction.commit().await.unwrap();
                store.close().await;
            }
        });
        JoinSet::from_iter(racers).join_all().await;

        let mut reader = database.open().await.read().await.unwrap();
        assert_eq!(reader.accounts().await.unwrap().len(), 6);
        assert_eq!(reader.protected_ranges().await.unwrap().len(), protected::built_in().count());
    }
}

#[tokio::test]
async fn opening_does_not_wait_for_a_writer() {
    let (database, store) = fresh().await;
    let _writing = store.write().await.unwrap();
    assert!(Store::open(&database.location).await.is_ok());
}

#[tokio::test]
async fn a_newer_schema_is_refused() {
    let database = TestDatabase::create().await;
    database.tamper("UPDATE repute_schema SET version = version + 1").await;

    let error = Store::open(&database.location).await.err().unwrap();
    assert!(matches!(error, StoreError::TooNew { found, known } if found == known + 1), "{error}");
}

#[tokio::test]
async fn another_programs_sqlite_file_is_refused_untouched() {
    let database = TestDatabase::create().await;
    let path = database.folder().join("recipes.db");
    connect(&path).execute_batch("CREATE TABLE recipes (name TEXT)").unwrap();
    let before = fs::read(&path).unwrap();

    let error = Store::open(&Location::Sqlite(path.clone())).await.err().unwrap();
    assert!(matches!(error, StoreError::Foreign), "{error}");
    assert!(fs::read(&path).unwrap() == before, "the file was changed");
}

#[tokio::test]
async fn a_file_that_is_no_database_is_refused_untouched() {
    let database = TestDatabase::create().await;
    let (path, text) = (database.folder().join("list.txt"), "203.0.113.7\n".repeat(100));
    fs::write(&path, &text).unwrap();

    let error = Store::open(&Location::Sqlite(path.clone())).await.err().unwrap();
    assert!(error.to_string().contains("not a database"), "{error}");
    assert_eq!(fs::read_to_string(&path).unwrap(), text);
}

#[tokio::test]
async fn a_new_sqlite_database_is_private_and_closes_to_one_file() {
    let database = TestDatabase::create().await;
    let folder = database.folder().join("not/there/yet");
    let modes = || -> Vec<_> {
        let files = fs::read_dir(&folder).unwrap();
        files.map(|file| file.unwrap().metadata().unwrap().permissions().mode() & 0o777).collect()
    };

    let store = Store::open(&Location::Sqlite(folder.join("repute.db"))).await.unwrap();
    assert_eq!(modes(), [0o600; 3]);
    store.close().await;
    assert_eq!(modes(), [0o600]);
}

#[tokio::test]
async fn nothing_is_committed_to_a_file_that_was_deleted_or_replaced() {
    let database = TestDatabase::create().await;
    let path = database.folder().join("doomed.db");
    let store = Store::open(&Location::Sqlite(path.clone())).await.unwrap();
    fs::remove_file(&path).unwrap();
    assert!(matches!(store.write().await, Err(StoreError::Unavailable(_))));

    fs::write(&path, "").unwrap();
    let error = store.write_unordered().await.err().unwrap();
    assert!(error.to_string().contains("moved or deleted"), "{error}");
}

#[tokio::test]
async fn a_file_that_was_moved_while_in_use_loses_nothing_by_a_restart() {
    let database = TestDatabase::create().await;
    let [path, elsewhere] = ["here.db", "there.db"].map(|name| database.folder().join(name));
    let location = Location::Sqlite(path.clone());
    let store = Store::open(&location).await.unwrap();
    let mut transaction = store.write().await.unwrap();
    add_account(&mut transaction, "kept").await;
    transaction.commit().await.unwrap();
    fs::rename(&path, &elsewhere).unwrap();
    store.close().await;

    let error = Store::open(&location).await.err().unwrap();
    assert!(error.to_string().contains("here.db-wal; put the file back"), "{error}");
    fs::rename(&elsewhere, &path).unwrap();
    let store = Store::open(&location).await.unwrap();
    assert_eq!(store.read().await.unwrap().accounts().await.unwrap().len(), 1);
}
