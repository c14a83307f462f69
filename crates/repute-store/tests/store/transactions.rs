use repute_core::quota::Counter;
use repute_core::{AccountId, ReportId};
use repute_store::StoreError;
use repute_store::testing::report;

use crate::fixtures::{add_account, fresh, minute};

#[tokio::test]
async fn a_dropped_transaction_leaves_nothing_and_gives_back_its_position() {
    let (_database, store) = fresh().await;
    let mut transaction = store.write().await.unwrap();
    add_account(&mut transaction, "ann").await;
    transaction.insert_reports(&[report(1, "203.0.113.7")]).await.unwrap();
    drop(transaction);

    let mut next = store.write().await.unwrap();
    assert_eq!(next.accounts().await.unwrap(), []);
    assert_eq!(next.reports_after(ReportId(0), 9).await.unwrap(), []);
    assert!(!next.has_unsettled_totals().await.unwrap());
    assert_eq!(next.commit().await.unwrap().position, 1);
}

#[tokio::test]
async fn an_unordered_transaction_commits_or_rolls_back_outside_the_log() {
    let (_database, store) = fresh().await;
    let counter = Counter::Checks(AccountId(1));
    store.write_unordered().await.unwrap().add_usage(minute(0), vec![(counter, 5)]).await.unwrap();
    let mut transaction = store.write_unordered().await.unwrap();
    transaction.add_usage(minute(0), vec![(counter, 2)]).await.unwrap();
    transaction.commit().await.unwrap();

    let mut reader = store.read().await.unwrap();
    assert_eq!(reader.usage_on(minute(0), 9).await.unwrap(), [(counter, 2)]);
    assert_eq!(reader.log_position().await.unwrap(), 0);
}

#[tokio::test]
async fn a_reader_sees_each_commit_and_a_snapshot_sees_none() {
    let (_database, store) = fresh().await;
    let (mut reader, mut snapshot) = (store.read().await.unwrap(), store.snapshot().await.unwrap());
    assert_eq!(snapshot.accounts().await.unwrap(), []);

    let mut transaction = store.write().await.unwrap();
    let ann = add_account(&mut transaction, "ann").await;
    assert_eq!(reader.accounts().await.unwrap(), []);
    transaction.commit().await.unwrap();

    assert_eq!(reader.accounts().await.unwrap(), [ann]);
    assert_eq!(snapshot.accounts().await.unwrap(), []);
}

#[tokio::test]
async fn a_closed_store_is_unavailable() {
    let (_database, store) = fresh().await;
    store.close().await;
    assert!(matches!(store.read().await, Err(StoreError::Unavailable(_))));
    assert!(matches!(store.write().await, Err(StoreError::Unavailable(_))));
}
