use std::future::poll_fn;
use std::task::Poll;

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
async fn a_caller_that_leaves_at_any_step_leaves_no_lock_and_no_half_transaction() {
    let (database, store) = fresh().await;
    let other = database.open().await;
    for polls in 1..40 {
        let mut writing = Box::pin(async {
            let mut transaction = store.write().await.unwrap();
            add_account(&mut transaction, &format!("user{polls}")).await;
            transaction.commit().await.unwrap();
        });
        // Each poll after the first follows a wake-up, so the work is one step further.
        let mut left = polls;
        poll_fn(|context| {
            left -= 1;
            let is_done = writing.as_mut().poll(context).is_ready();
            if is_done || left == 0 { Poll::Ready(()) } else { Poll::Pending }
        })
        .await;
        drop(writing);

        for store in [&store, &other] {
            let mut next = store.write().await.unwrap();
            let accounts = next.accounts().await.unwrap().len() as u64;
            assert_eq!(next.log_position().await.unwrap(), accounts + 1, "after {polls} polls");
        }
    }
}

#[tokio::test]
async fn work_at_a_stretch_commits_and_rolls_back_like_any_other() {
    let (_database, store) = fresh().await;
    let its_store = store.clone();
    let work = async move {
        add_account(&mut its_store.write().await.unwrap(), "dropped").await;
        let mut transaction = its_store.write().await.unwrap();
        let kept = add_account(&mut transaction, "kept").await;
        transaction.commit().await.unwrap();
        kept
    };
    let kept = store.at_a_stretch(work).await.unwrap();
    assert_eq!(store.read().await.unwrap().accounts().await.unwrap(), [kept]);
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
