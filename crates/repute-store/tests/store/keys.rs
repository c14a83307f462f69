use repute_core::account::{Key, PlainKey};
use repute_core::report::Report;
use repute_core::{AccountId, Name, ReportId};
use repute_store::testing::report;
use repute_store::{Change, StoreError, Transaction};

use crate::fixtures::{add_account, fresh, minute};

async fn add_key(transaction: &mut Transaction, account: AccountId, seed: u8) -> Key {
    let plain = PlainKey::from_entropy([seed; 24]);
    transaction.insert_key(account, &Name::default(), &plain, minute(1)).await.unwrap()
}

#[tokio::test]
async fn a_key_is_kept_as_its_hash_and_hint() {
    let (_database, store) = fresh().await;
    let mut transaction = store.write().await.unwrap();
    let account = add_account(&mut transaction, "ann").await.id;
    transaction.commit().await.unwrap();

    let (plain, name) = (PlainKey::from_entropy([7; 24]), "Zürich mail".parse().unwrap());
    let mut transaction = store.write().await.unwrap();
    let id = transaction.insert_key(account, &name, &plain, minute(3)).await.unwrap().id;
    assert_eq!(transaction.commit().await.unwrap().changes, [Change::Account(account)]);

    let (hash, hint) = (plain.hash(), "repute070707".into());
    assert_eq!(
        store.read().await.unwrap().keys().await.unwrap(),
        [Key {
            id,
            account,
            name,
            hash,
            hint,
            created_at: minute(3),
            last_used_at: None,
            policy: Default::default(),
            revoked_at: None
        }]
    );
}

#[tokio::test]
async fn a_key_keeps_the_time_of_its_first_revocation() {
    let (_database, store) = fresh().await;
    let mut transaction = store.write().await.unwrap();
    let account = add_account(&mut transaction, "ann").await.id;
    let leaked = add_key(&mut transaction, account, 1).await;
    let other = add_key(&mut transaction, account, 2).await;
    transaction.commit().await.unwrap();

    let mut transaction = store.write().await.unwrap();
    transaction.revoke_key(&leaked, minute(5)).await.unwrap();
    transaction.revoke_key(&leaked, minute(9)).await.unwrap();
    assert_eq!(transaction.commit().await.unwrap().changes, [Change::Account(account)]);
    assert_eq!(
        store.read().await.unwrap().keys_of(account).await.unwrap(),
        [Key { revoked_at: Some(minute(5)), ..leaked }, other]
    );
}

#[tokio::test]
async fn deleting_an_account_takes_its_keys_and_leaves_its_reports() {
    let (_database, store) = fresh().await;
    let mut transaction = store.write().await.unwrap();
    let ann = add_account(&mut transaction, "ann").await.id;
    let bob = add_account(&mut transaction, "bob").await.id;
    let kept = add_key(&mut transaction, bob, 1).await;
    let doomed = add_key(&mut transaction, ann, 2).await;
    let reports = [Report { account: ann, ..report(1, "203.0.113.7") }];
    transaction.insert_reports(&reports).await.unwrap();
    assert_eq!(transaction.keys_of(ann).await.unwrap(), std::slice::from_ref(&doomed));

    transaction.delete_account(ann).await.unwrap();
    assert_eq!(transaction.keys().await.unwrap(), [kept]);
    assert_eq!(transaction.reports_after(ReportId(0), 9).await.unwrap(), reports);
    assert!(add_key(&mut transaction, bob, 3).await.id > doomed.id, "an id was reused");
}

#[tokio::test]
async fn a_key_without_an_account_is_refused() {
    let (_database, store) = fresh().await;
    let (plain, name) = (PlainKey::from_entropy([1; 24]), Name::default());
    let key = store.write().await.unwrap().insert_key(AccountId(9), &name, &plain, minute(0)).await;
    assert!(matches!(key, Err(StoreError::Refused(_))), "{key:?}");
}
