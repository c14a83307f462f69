use repute_core::AccountId;
use repute_store::{Change, LogEntry, Store};
use tokio::task::JoinSet;

use crate::fixtures::{add_account, fresh};

async fn commit_entries(store: &Store, count: i64) -> Vec<LogEntry> {
    let mut entries = Vec::new();
    for number in 0..count {
        let mut transaction = store.write().await.unwrap();
        transaction.delete_account(AccountId(number)).await.unwrap();
        entries.push(transaction.commit().await.unwrap());
    }
    entries
}

async fn log_after(store: &Store, position: u64) -> Option<Vec<LogEntry>> {
    store.read().await.unwrap().log_after(position, 1_000).await.unwrap()
}

async fn trim(store: &Store, position: u64, most: usize) -> u64 {
    let mut transaction = store.write_unordered().await.unwrap();
    let trimmed = transaction.trim_log(position, most).await.unwrap();
    transaction.commit().await.unwrap();
    trimmed
}

#[tokio::test]
async fn the_log_is_read_in_pages_from_any_position() {
    let (_database, store) = fresh().await;
    assert_eq!(log_after(&store, 0).await, Some(vec![]));
    let entries = commit_entries(&store, 5).await;

    let mut reader = store.read().await.unwrap();
    assert_eq!(reader.log_position().await.unwrap(), 5);
    assert_eq!(reader.log_after(0, 9).await.unwrap().unwrap(), entries);
    assert_eq!(reader.log_after(1, 2).await.unwrap().unwrap(), entries[1..3]);
    assert_eq!(reader.log_after(5, 9).await.unwrap(), Some(vec![]));
}

#[tokio::test]
async fn concurrent_writers_leave_no_gap_and_appear_in_the_order_of_their_commits() {
    const WRITERS: usize = 4;
    const COMMITS: usize = 20;
    let (database, store) = fresh().await;
    let mut writers = JoinSet::new();
    for writer in 0..WRITERS {
        let store = database.open().await;
        writers.spawn(async move {
            let mut entries = Vec::new();
            for number in 0..COMMITS {
                add_account(&mut store.write().await.unwrap(), "abandoned").await;

                let mut transaction = store.write().await.unwrap();
                let earlier = transaction.accounts().await.unwrap().len() as u64;
                add_account(&mut transaction, &format!("member{writer}.{number}")).await;
                let entry = transaction.commit().await.unwrap();
                assert_eq!(entry.position, earlier + 1, "it missed a commit that comes before it");
                entries.push(entry);
            }
            entries
        });
    }

    let (mut committed, mut followed) = (Vec::new(), Vec::new());
    while !writers.is_empty() {
        committed.extend(writers.try_join_next().map(Result::unwrap).unwrap_or_default());
        let news = log_after(&store, followed.len() as u64).await;
        followed.extend(news.expect("a follower met a gap"));
    }
    committed.sort_by_key(|entry| entry.position);
    assert_eq!(followed.len(), WRITERS * COMMITS);
    assert_eq!(followed, committed);
}

#[tokio::test]
async fn trimming_takes_the_oldest_and_leaves_a_gap_only_for_those_behind() {
    let (_database, store) = fresh().await;
    let entries = commit_entries(&store, 6).await;

    assert_eq!(trim(&store, 5, 3).await, 3);
    assert_eq!(log_after(&store, 2).await, None);
    assert_eq!(log_after(&store, 3).await.unwrap(), entries[3..]);
    assert_eq!(trim(&store, 5, 3).await, 1);
    assert_eq!(log_after(&store, 4).await.unwrap(), entries[4..]);
}

#[tokio::test]
async fn an_emptied_log_still_shows_a_gap_and_numbers_on() {
    let (_database, store) = fresh().await;
    commit_entries(&store, 3).await;
    assert_eq!(trim(&store, 99, 99).await, 3);

    assert_eq!(log_after(&store, 2).await, None);
    assert_eq!(log_after(&store, 3).await, Some(vec![]));
    assert_eq!(commit_entries(&store, 1).await[0].position, 4);
}

#[tokio::test]
async fn a_follower_ahead_of_the_log_has_to_reload() {
    let (_database, store) = fresh().await;
    commit_entries(&store, 2).await;
    assert_eq!(log_after(&store, 3).await, None);
}

#[tokio::test]
async fn an_entry_that_cannot_be_read_counts_as_a_gap() {
    let (database, store) = fresh().await;
    let entries = commit_entries(&store, 2).await;
    // The first byte is the number of changes, so without the rest the record is cut short.
    database.tamper("UPDATE changes SET changes = substr(changes, 1, 1) WHERE position = 1").await;

    assert_eq!(log_after(&store, 0).await, None);
    assert_eq!(log_after(&store, 1).await.unwrap(), entries[1..]);
}

#[tokio::test]
async fn one_entry_names_all_that_its_transaction_changed() {
    let (_database, store) = fresh().await;
    let mut transaction = store.write().await.unwrap();
    let ann = add_account(&mut transaction, "ann").await;
    transaction.set_terms(ann.id, &ann.terms).await.unwrap();
    transaction.set_half_life(Default::default()).await.unwrap();
    transaction.commit().await.unwrap();

    let changes = vec![Change::Account(ann.id), Change::HalfLife];
    assert_eq!(log_after(&store, 0).await.unwrap(), [LogEntry { position: 1, changes }]);
}
