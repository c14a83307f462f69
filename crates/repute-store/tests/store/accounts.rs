use repute_core::AccountId;
use repute_core::account::{Account, Role, Standing, Terms};
use repute_store::{Change, StoreError};

use crate::fixtures::{MANY, add_account, fresh, minute};

fn unusual_terms() -> Terms {
    Terms {
        role: Role::Business,
        granted_standing: Some(Standing::Sensor),
        earned: true,
        suspended: false,
        licences: 20.try_into().unwrap(),
        self_registered: true,
        administrator: false,
        disabled: true,
    }
}

#[tokio::test]
async fn an_account_reads_back_as_it_was_given() {
    let (_database, store) = fresh().await;
    let (email, terms) = ("o'brien?@example.org".parse().unwrap(), unusual_terms());
    let mut transaction = store.write().await.unwrap();
    let made = transaction.insert_account(&email, &terms, minute(5)).await.unwrap();
    assert_eq!(transaction.commit().await.unwrap().changes, [Change::Account(made.id)]);

    let mut reader = store.read().await.unwrap();
    assert_eq!(
        made,
        Account {
            agreement: None,
            reweighing: false,
            id: made.id,
            email: email.clone(),
            terms,
            created_at: minute(5)
        }
    );
    assert_eq!(reader.account_by_email(&email).await.unwrap(), Some(made));
    assert_eq!(reader.account_by_email(&"a@example.org".parse().unwrap()).await.unwrap(), None);
}

#[tokio::test]
async fn many_accounts_are_listed_in_order_and_found_by_id() {
    let (_database, store) = fresh().await;
    let mut transaction = store.write().await.unwrap();
    let mut accounts = Vec::new();
    for number in 0..MANY {
        accounts.push(add_account(&mut transaction, &format!("member{number}")).await);
    }
    assert_eq!(transaction.accounts().await.unwrap(), accounts);

    let wanted = &accounts[1..];
    let ids = Vec::from_iter(wanted.iter().map(|account| account.id).chain([AccountId(9_999)]));
    let mut found = transaction.accounts_by_id(&ids).await.unwrap();
    found.sort_by_key(|account| account.id);
    assert_eq!(found, wanted);
    assert_eq!(transaction.accounts_by_id(&[]).await.unwrap(), []);
}

#[tokio::test]
async fn new_terms_reach_one_account_alone() {
    let (_database, store) = fresh().await;
    let mut transaction = store.write().await.unwrap();
    let ann = add_account(&mut transaction, "ann").await;
    let bob = add_account(&mut transaction, "bob").await;
    transaction.commit().await.unwrap();

    for terms in [unusual_terms(), Terms { administrator: true, ..Terms::new(Role::Honeypot) }] {
        let mut transaction = store.write().await.unwrap();
        transaction.set_terms(ann.id, &terms).await.unwrap();
        assert_eq!(transaction.commit().await.unwrap().changes, [Change::Account(ann.id)]);
        let accounts = store.read().await.unwrap().accounts().await.unwrap();
        assert_eq!(accounts, [Account { terms, ..ann.clone() }, bob.clone()]);
    }
}

#[tokio::test]
async fn a_second_account_for_one_mail_address_is_refused() {
    let (_database, store) = fresh().await;
    let mut transaction = store.write().await.unwrap();
    let ann = add_account(&mut transaction, "ann").await;

    let second = transaction.insert_account(&ann.email, &ann.terms, minute(1)).await;
    assert!(matches!(second, Err(StoreError::Refused(_))), "{second:?}");
}

#[tokio::test]
async fn a_deleted_account_never_passes_on_its_id() {
    let (_database, store) = fresh().await;
    let mut transaction = store.write().await.unwrap();
    let first = add_account(&mut transaction, "ann").await;
    transaction.commit().await.unwrap();
    let mut transaction = store.write().await.unwrap();
    transaction.delete_account(first.id).await.unwrap();
    assert_eq!(transaction.commit().await.unwrap().changes, [Change::Account(first.id)]);

    let second = add_account(&mut store.write().await.unwrap(), "ann").await;
    assert!(second.id > first.id);
}

#[tokio::test]
async fn a_damaged_value_is_an_error_that_names_its_column() {
    let (database, store) = fresh().await;
    let mut transaction = store.write().await.unwrap();
    add_account(&mut transaction, "ann").await;
    transaction.commit().await.unwrap();
    database.tamper("UPDATE accounts SET role = 'emperor'").await;

    let accounts = store.read().await.unwrap().accounts().await;
    assert!(matches!(accounts, Err(StoreError::Unreadable { column: "role" })), "{accounts:?}");
}
