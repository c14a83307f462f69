use repute_core::protected::{self, ProtectedRange};
use repute_core::testing::network;
use repute_store::Change;

use crate::fixtures::fresh;

#[tokio::test]
async fn a_new_database_protects_the_built_in_ranges_in_address_order() {
    let (_database, store) = fresh().await;
    let mut built_in = Vec::from_iter(protected::built_in());
    built_in.sort_by_key(|protected| protected.range);
    assert_eq!(store.read().await.unwrap().protected_ranges().await.unwrap(), built_in);
}

#[tokio::test]
async fn protecting_a_range_again_changes_its_reason() {
    let (_database, store) = fresh().await;
    let range = network("198.51.100.0/24");
    for reason in ["Office", "Branch office"] {
        let protected = ProtectedRange { range, reason: reason.parse().unwrap() };
        let mut transaction = store.write().await.unwrap();
        transaction.protect(&protected).await.unwrap();
        assert_eq!(transaction.commit().await.unwrap().changes, [Change::Protection]);

        let mut ranges = store.read().await.unwrap().protected_ranges().await.unwrap();
        ranges.retain(|protected| protected.range == range);
        assert_eq!(ranges, [protected]);
    }
}

#[tokio::test]
async fn only_an_exact_range_loses_its_protection() {
    let (_database, store) = fresh().await;
    let mut transaction = store.write().await.unwrap();
    assert!(!transaction.unprotect(network("162.158.0.0/16")).await.unwrap());
    assert!(transaction.unprotect(network("162.158.0.0/15")).await.unwrap());

    let left = transaction.protected_ranges().await.unwrap();
    assert_eq!(left.len(), protected::built_in().count() - 1);
    assert_eq!(transaction.commit().await.unwrap().changes, [Change::Protection]);
}

#[tokio::test]
async fn built_in_ranges_stay_removed_even_when_none_is_left() {
    let (database, store) = fresh().await;
    let mut transaction = store.write().await.unwrap();
    for protected in protected::built_in() {
        transaction.unprotect(protected.range).await.unwrap();
    }
    transaction.commit().await.unwrap();
    store.close().await;

    assert_eq!(database.open().await.read().await.unwrap().protected_ranges().await.unwrap(), []);
}
