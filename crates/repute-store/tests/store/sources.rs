use repute_core::source::{Claim, Source, SourceEntry};
use repute_core::testing::network;
use repute_core::{CategorySet, ImportId};
use repute_store::{Change, StoreError};

use crate::fixtures::{fresh, minute};

fn entries(confidence: u8) -> Vec<SourceEntry> {
    let claim = Claim { confidence, categories: CategorySet::of(&[14, 58]), seen_at: minute(1) };
    let ranges = ["198.51.100.0/24", "203.0.113.7", "2001:db8::/32", "2001:db8::1"];
    ranges.map(|range| (network(range), claim)).into()
}

fn source(name: &str, import: ImportId) -> Source {
    let (imported_at, expires_at) = (minute(2), minute(60));
    Source { name: name.parse().unwrap(), label: None, import, entries: 4, imported_at, expires_at }
}

#[tokio::test]
async fn chunks_read_back_by_import_and_number() {
    let (_database, store) = fresh().await;
    let mut transaction = store.write_unordered().await.unwrap();
    let one = transaction.begin_import(minute(0)).await.unwrap();
    let other = transaction.begin_import(minute(0)).await.unwrap();
    let chunks = [(one, 0, entries(10)), (one, 1, entries(20)), (other, 0, entries(30))];
    for (import, number, entries) in &chunks {
        transaction.stage_chunk(*import, *number, entries).await.unwrap();
    }
    transaction.commit().await.unwrap();

    let mut reader = store.read().await.unwrap();
    for (import, number, entries) in chunks {
        assert_eq!(reader.import_chunk(import, number).await.unwrap(), Some(entries));
    }
    assert_eq!(reader.import_chunk(other, 1).await.unwrap(), None);
    assert_eq!(reader.sources().await.unwrap(), []);
}

#[tokio::test]
async fn sources_are_listed_by_name_until_they_are_deleted() {
    let (_database, store) = fresh().await;
    let mut transaction = store.write().await.unwrap();
    let mut sources = Vec::new();
    for name in ["drop", "Drop", "abuse"] {
        let source = source(name, transaction.begin_import(minute(0)).await.unwrap());
        transaction.insert_source(&source).await.unwrap();
        sources.push(source);
    }
    assert_eq!(transaction.commit().await.unwrap().changes, [Change::Sources]);

    let mut transaction = store.write().await.unwrap();
    sources.rotate_left(1);
    assert_eq!(transaction.sources().await.unwrap(), sources);
    let Source { name, import, .. } = sources.remove(0);
    assert_eq!(transaction.delete_source(&name).await.unwrap(), Some(import));
    assert_eq!(transaction.delete_source(&name).await.unwrap(), None);
    assert_eq!(transaction.sources().await.unwrap(), sources);
    assert_eq!(transaction.commit().await.unwrap().changes, [Change::Sources]);
}

#[tokio::test]
async fn an_import_is_unused_only_if_it_is_old_and_no_source_points_to_it() {
    let (_database, store) = fresh().await;
    let mut transaction = store.write().await.unwrap();
    let used = transaction.begin_import(minute(0)).await.unwrap();
    let abandoned = transaction.begin_import(minute(5)).await.unwrap();
    transaction.insert_source(&source("feed", used)).await.unwrap();

    assert_eq!(transaction.unused_import(minute(5)).await.unwrap(), None);
    assert_eq!(transaction.unused_import(minute(6)).await.unwrap(), Some(abandoned));
}

#[tokio::test]
async fn an_import_shrinks_a_chunk_at_a_time_and_never_passes_on_its_id() {
    let (_database, store) = fresh().await;
    let mut transaction = store.write_unordered().await.unwrap();
    let kept = transaction.begin_import(minute(9)).await.unwrap();
    let doomed = transaction.begin_import(minute(0)).await.unwrap();
    for (import, number) in [(kept, 0), (doomed, 0), (doomed, 1)] {
        transaction.stage_chunk(import, number, &entries(50)).await.unwrap();
    }

    for gone in [false, false, true] {
        assert_eq!(transaction.shrink_import(doomed).await.unwrap(), gone);
    }
    assert_eq!(transaction.unused_import(minute(1)).await.unwrap(), None);
    assert_eq!(transaction.import_chunk(kept, 0).await.unwrap(), Some(entries(50)));
    assert!(transaction.begin_import(minute(0)).await.unwrap() > doomed);
}

#[tokio::test]
async fn a_source_cannot_point_to_an_import_that_is_gone() {
    let (_database, store) = fresh().await;
    let inserted = store.write().await.unwrap().insert_source(&source("feed", ImportId(7))).await;
    assert!(matches!(inserted, Err(StoreError::Refused(_))), "{inserted:?}");
}
