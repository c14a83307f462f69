use repute_core::quota::Counter;
use repute_core::{AccountId, Period, Timestamp};
use tokio::task::JoinSet;

use crate::fixtures::{MANY, fresh, host, minute};

const CHECKS: Counter = Counter::Checks(AccountId(1));
const REPORTS: Counter = Counter::Reports(AccountId(1));

fn day(number: u32) -> Timestamp {
    minute(0).plus(Period::days(number))
}

/// Both counters of an account and many callers, in order, each used `times` its place.
fn uses(times: u64) -> Vec<(Counter, u64)> {
    let callers = (0..MANY).map(|number| Counter::Public(host(number)));
    let counters = [CHECKS, REPORTS].into_iter().chain(callers);
    sorted(counters.zip((1..).map(|place| place * times)).collect())
}

fn sorted(mut uses: Vec<(Counter, u64)>) -> Vec<(Counter, u64)> {
    uses.sort();
    uses
}

#[tokio::test]
async fn uses_add_up_by_counter_and_day() {
    let (_database, store) = fresh().await;
    let mut transaction = store.write_unordered().await.unwrap();
    assert_eq!(sorted(transaction.add_usage(day(0), uses(1)).await.unwrap()), uses(1));
    assert_eq!(sorted(transaction.add_usage(day(1), uses(5)).await.unwrap()), uses(5));
    assert_eq!(sorted(transaction.add_usage(day(0), uses(2)).await.unwrap()), uses(3));

    let wanted = uses(3).split_off(1);
    let unused = Counter::Checks(AccountId(2));
    let counters = Vec::from_iter(wanted.iter().map(|(counter, _)| *counter).chain([unused]));
    assert_eq!(sorted(transaction.usage_of(day(0), &counters).await.unwrap()), wanted);
}

#[tokio::test]
async fn a_days_usage_lists_accounts_first_and_then_the_heaviest_callers() {
    let (_database, store) = fresh().await;
    let mut transaction = store.write_unordered().await.unwrap();
    transaction.add_usage(day(0), uses(1)).await.unwrap();
    transaction.add_usage(day(1), uses(9)).await.unwrap();

    let heaviest = (Counter::Public(host(MANY - 1)), u64::from(MANY) + 2);
    let top = transaction.usage_on(day(0), 3).await.unwrap();
    assert_eq!(top, [(REPORTS, 2), (CHECKS, 1), heaviest]);
}

#[tokio::test]
async fn nodes_that_merge_the_same_counters_in_any_order_lose_no_use() {
    let (database, store) = fresh().await;
    let mut nodes = JoinSet::new();
    for node in 0..4 {
        let (store, mut uses) = (database.open().await, uses(1));
        uses.rotate_left(node * 20);
        nodes.spawn(async move {
            for _ in 0..10 {
                let mut transaction = store.write_unordered().await.unwrap();
                transaction.add_usage(day(0), uses.clone()).await.unwrap();
                transaction.commit().await.unwrap();
            }
        });
    }
    nodes.join_all().await;

    assert_eq!(sorted(store.read().await.unwrap().usage_on(day(0), 999).await.unwrap()), uses(40));
}

#[tokio::test]
async fn callers_of_past_days_are_forgotten_in_steps_and_accounts_never() {
    let (_database, store) = fresh().await;
    let mut transaction = store.write_unordered().await.unwrap();
    for number in 0..3 {
        transaction.add_usage(day(number), uses(1)).await.unwrap();
    }

    for forgotten in [100, 2 * u64::from(MANY) - 100, 0] {
        assert_eq!(transaction.forget_callers(day(2), 100).await.unwrap(), forgotten);
    }
    assert_eq!(transaction.usage_on(day(0), 999).await.unwrap(), [(REPORTS, 2), (CHECKS, 1)]);
    assert_eq!(sorted(transaction.usage_on(day(2), 999).await.unwrap()), uses(1));
}
