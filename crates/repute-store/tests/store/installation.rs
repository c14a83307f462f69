use repute_core::Period;
use repute_core::score::HalfLife;
use repute_store::Change;

use crate::fixtures::{fresh, minute};

#[tokio::test]
async fn the_half_life_starts_at_the_default_and_a_change_is_announced() {
    let (_database, store) = fresh().await;
    let mut transaction = store.write().await.unwrap();
    assert_eq!(transaction.half_life().await.unwrap(), HalfLife::default());

    transaction.set_half_life(HalfLife(Period::days(3))).await.unwrap();
    assert_eq!(transaction.commit().await.unwrap().changes, [Change::HalfLife]);
    assert_eq!(store.read().await.unwrap().half_life().await.unwrap(), HalfLife(Period::days(3)));
}

#[tokio::test]
async fn a_start_is_the_first_until_one_commits() {
    let (_database, store) = fresh().await;
    assert!(store.write().await.unwrap().note_serving(minute(0)).await.unwrap());

    let mut transaction = store.write().await.unwrap();
    assert!(transaction.note_serving(minute(1)).await.unwrap());
    transaction.commit().await.unwrap();
    assert!(!store.write().await.unwrap().note_serving(minute(2)).await.unwrap());
}
