use std::net::Ipv6Addr;

use repute_core::account::{Account, Role, Terms};
use repute_core::{Address, Period, Timestamp};
use repute_store::testing::TestDatabase;
use repute_store::{Store, Transaction};

/// Enough rows for two full statements and part of a third.
pub(crate) const MANY: u16 = 70;

/// The database goes when the first of the two is dropped.
pub(crate) async fn fresh() -> (TestDatabase, Store) {
    let database = TestDatabase::create().await;
    let store = database.open().await;
    (database, store)
}

/// So many minutes into 2026-06-01.
pub(crate) fn minute(minutes: u32) -> Timestamp {
    repute_core::testing::time("2026-06-01T00:00:00Z").plus(Period::minutes(minutes))
}

/// Addresses in the order of their numbers.
pub(crate) fn host(number: u16) -> Address {
    Ipv6Addr::new(0x2001, 0xdb8, number, 0, 0, 0, 0, 1).into()
}

pub(crate) async fn add_account(transaction: &mut Transaction, name: &str) -> Account {
    let email = format!("{name}@example.org").parse().unwrap();
    transaction.insert_account(&email, &Terms::new(Role::Free), minute(0)).await.unwrap()
}

/// A plain connection to a SQLite file, which is created if need be.
pub(crate) fn connect(path: &std::path::Path) -> rusqlite::Connection {
    let link = rusqlite::Connection::open(path).unwrap();
    link.execute_batch("PRAGMA foreign_keys = off").unwrap();
    link
}

pub(crate) fn texts(link: &rusqlite::Connection, select: &str) -> Vec<String> {
    let mut statement = link.prepare(select).unwrap();
    statement.query_map([], |row| row.get(0)).unwrap().map(Result::unwrap).collect()
}
