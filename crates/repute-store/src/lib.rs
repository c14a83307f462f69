//! Every SQL statement of Repute, written once for SQLite and PostgreSQL.
//!
//! [`Store`] hands out a [`Reader`] or a [`Transaction`], and the files under `tables/` give
//! those their methods. The store holds no rule: it keeps what it is given.

mod connection;
mod copy;
mod error;
mod fence;
mod inspect;
mod location;
mod migrate;
mod pools;
mod postgres;
mod sql;
mod sqlite;
mod tables;
#[cfg(feature = "testing")]
pub mod testing;

pub use connection::{Reader, Transaction, Unordered};
pub use copy::{
    Backup, Contents, CopyError, Existing, Moved, Original, Progress, Restored, back_up,
};
pub use error::{Cause, Result, StoreError};
pub use fence::Epoch;
pub use inspect::{Inspection, PostgresServer};
pub use location::Location;
pub use pools::Store;
pub use postgres::PostgresSettings;
pub use tables::backlog::Line;
pub use tables::changes::{Change, LogEntry};
pub use tables::jobs::Job;
pub use tables::notices::StoredNotice;
pub use tables::outbox::Parcel;
pub use tables::past::ReplayedReport;
pub use tables::repair::{Evidence, Series};
pub use tables::sessions::NewSession;
pub use tables::statistics::Statistics;
pub use tables::watches::Watched;
pub use tables::webhooks::Posting;
