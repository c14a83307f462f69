use repute_core::audit::{Action, Event, Filter};

use crate::fixtures::{add_account, fresh, host, minute};

#[tokio::test]
async fn old_entries_are_forgotten_and_the_others_stay_as_they_are() {
    let (_database, store) = fresh().await;
    let mut transaction = store.write().await.unwrap();
    let account = add_account(&mut transaction, "owner").await.id;
    let events = [1, 2].map(|at| Event::by_owner(host(1), minute(at), Action::SignedIn, at));
    for event in &events {
        transaction.audit(account, event).await.unwrap();
    }

    assert_eq!(transaction.forget_audit(minute(2), 10).await.unwrap(), 1);
    let trail = transaction.audit_trail(account, &Filter::default(), 10).await.unwrap();
    assert_eq!(Vec::from_iter(trail.into_iter().map(|(_, event)| event)), events[1..]);
}

#[tokio::test]
#[should_panic(expected = "the audit trail cannot be changed")]
async fn the_database_refuses_to_change_an_entry() {
    let (database, store) = fresh().await;
    let mut transaction = store.write().await.unwrap();
    let account = add_account(&mut transaction, "owner").await.id;
    let event = Event::by_owner(host(1), minute(1), Action::SignedIn, "");
    transaction.audit(account, &event).await.unwrap();
    transaction.commit().await.unwrap();

    database.tamper("UPDATE audit SET detail = 'rewritten'").await;
}
