use repute_core::account::Standing;
use repute_core::score::{Burst, Dossier, HalfLife, Summary, Testimony, Witness};
use repute_core::testing::address;
use repute_core::{AccountId, Address, CategorySet, KeyId, ReportId};
use repute_store::Change;

use crate::fixtures::{MANY, fresh, host, minute};

type Row = ((Address, Witness), Testimony);

fn witness(account: i64, standing: Standing, key: i64, echo: bool) -> Witness {
    Witness::new(AccountId(account), standing, KeyId(key), echo)
}

fn testimony(number: u16) -> Testimony {
    let burst = |id| Burst {
        id: ReportId(id),
        at: minute(number.into()),
        categories: CategorySet::of(&[22]),
    };
    Dossier::from_history(vec![burst(1), burst(2)]).testimony(HalfLife::default()).unwrap()
}

fn summary(number: u16) -> Summary {
    Summary::of(
        [(&witness(1, Standing::Sensor, 1, false), &testimony(number))],
        HalfLife::default(),
    )
}

/// On each host, witnesses that differ from another in one respect only.
fn testimonies() -> Vec<Row> {
    let witnesses = [
        witness(1, Standing::Established, 1, false),
        witness(1, Standing::Established, 1, true),
        witness(1, Standing::New, 1, false),
        witness(1, Standing::Sensor, 1, false),
        witness(1, Standing::Sensor, 2, false),
        witness(2, Standing::Established, 1, false),
    ];
    let subjects = (0..MANY).flat_map(|number| witnesses.map(|witness| (host(number), witness)));
    sorted(subjects.zip((0..).map(testimony)).collect())
}

fn sorted<K: Ord + Copy, V>(mut rows: Vec<(K, V)>) -> Vec<(K, V)> {
    rows.sort_by_key(|(key, _)| *key);
    rows
}

fn hosts() -> Vec<Address> {
    (0..MANY).map(host).collect()
}

#[tokio::test]
async fn testimonies_are_found_by_witness_or_by_address() {
    let (_database, store) = fresh().await;
    let (mut transaction, all) = (store.write().await.unwrap(), testimonies());
    transaction.put_testimonies(&all).await.unwrap();

    let wanted = Vec::from_iter(all.iter().copied().step_by(5));
    let silent = (host(0), witness(3, Standing::New, 1, false));
    let subjects = Vec::from_iter(wanted.iter().map(|(subject, _)| *subject).chain([silent]));
    assert_eq!(sorted(transaction.testimonies_of(&subjects).await.unwrap()), wanted);
    assert_eq!(sorted(transaction.testimonies_on(&hosts()[1..]).await.unwrap()), all[6..]);
}

#[tokio::test]
async fn a_witnesss_new_testimony_replaces_its_old_one() {
    let (_database, store) = fresh().await;
    let (mut transaction, mut all) = (store.write().await.unwrap(), testimonies());
    transaction.put_testimonies(&all).await.unwrap();

    all[3..].iter_mut().for_each(|(_, stored)| *stored = testimony(9_999));
    transaction.put_testimonies(&all[3..]).await.unwrap();
    assert_eq!(sorted(transaction.testimonies_on(&hosts()).await.unwrap()), all);
}

#[tokio::test]
async fn deleting_takes_every_witness_of_an_account_on_the_addresses_named() {
    let (_database, store) = fresh().await;
    let (mut transaction, mut all) = (store.write().await.unwrap(), testimonies());
    transaction.put_testimonies(&all).await.unwrap();
    let pairs = Vec::from_iter((1..MANY).map(|number| (host(number), AccountId(1))));
    transaction.delete_testimonies(&pairs).await.unwrap();

    all.retain(|((address, witness), _)| *address == host(0) || witness.account == AccountId(2));
    assert_eq!(sorted(transaction.testimonies_on(&hosts()).await.unwrap()), all);
}

#[tokio::test]
async fn summaries_are_added_replaced_and_deleted_and_each_is_announced() {
    let (_database, store) = fresh().await;
    let addresses = Vec::from_iter((0..2 * MANY).map(host));
    let first = Vec::from_iter(addresses.iter().map(|address| (*address, summary(0))));
    let every_other_emptied =
        addresses.iter().copied().zip([summary(1), Summary::default()].into_iter().cycle());

    for mut summaries in [first, every_other_emptied.collect()] {
        let mut transaction = store.write().await.unwrap();
        transaction.put_summaries(&summaries).await.unwrap();
        let entry = transaction.commit().await.unwrap();
        assert_eq!(entry.changes, [Change::Summaries(addresses.clone())]);

        summaries.retain(|(_, summary)| !summary.is_empty());
        let found = store.read().await.unwrap().summaries_of(&addresses[1..]).await.unwrap();
        assert_eq!(sorted(found), summaries[1..]);
    }
}

#[tokio::test]
async fn summaries_are_paged_in_the_order_of_addresses() {
    let (_database, store) = fresh().await;
    let addresses =
        ["2001:db8:ff00::1", "203.0.113.100", "2001:db8::1", "203.0.113.9", "192.0.2.0"];
    let summaries = Vec::from_iter(addresses.map(address).into_iter().zip((0..).map(summary)));
    let mut transaction = store.write().await.unwrap();
    transaction.put_summaries(&summaries).await.unwrap();

    let ordered = sorted(summaries);
    assert_eq!(transaction.summaries_from(Address::MIN, 9).await.unwrap(), ordered);
    assert_eq!(transaction.summaries_from(ordered[1].0, 2).await.unwrap(), ordered[1..3]);
    assert_eq!(transaction.summaries_from(Address::MAX, 9).await.unwrap(), []);
}
