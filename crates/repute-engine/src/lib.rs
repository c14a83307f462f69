//! The use cases of Repute, and the memory that they answer from.
//!
//! [`Engine`] is a serving node: it mirrors the database in memory, follows the change log and
//! runs the background work. [`Admin`] is what the operator does to the database, with or without
//! a node running. [`Session`] is what a person does on the website.
//! `docs/architecture.md` walks through them.

mod accounts;
mod admin;
mod backtest;
mod bans;
mod block;
mod caller;
mod check;
mod clock;
mod diagnostics;
mod directory;
mod disputes;
mod engine;
mod error;
mod filing;
mod follower;
mod group;
mod history;
mod index;
mod jobs;
mod key_uses;
mod lists;
mod meter;
mod pace;
mod policies;
mod preview;
mod profile;
mod ranking;
mod relay;
mod report;
mod restored;
mod search;
mod secrets;
mod session;
pub mod settings;
mod sites;
mod standing;
mod statistics;
mod verify;
mod vitals;
mod vouch;
mod watches;
mod withdrawal;

pub use accounts::{AccountError, Entrance};
pub use admin::{AccountDetails, Admin, AdminError, Case, Imported, Shrink, TermsChange, Welcome};
pub use backtest::{BacktestError, USUAL_HALF_LIVES};
pub use bans::{Bans, Changes, Cursor, CursorError, Delivery, Feed, LEASE};
pub use block::BlockCheck;
pub use caller::{Caller, Member, Meter, Metered};
pub use check::{Check, NetworkCheck};
pub use clock::Clock;
pub use diagnostics::{Diagnostics, NoVerdict};
pub use disputes::DisputeError;
pub use engine::{Engine, Health};
pub use error::{Error, Result};
pub use group::{GroupEntry, GroupList};
pub use history::{ReportPage, ShownReport, Tally};
pub use lists::{Blacklist, Download, ListCensus};
pub use policies::AllowError;
pub use preview::{Blocked, Middleman, Preview, Toll};
pub use profile::{Listing, Profile};
pub use ranking::{Census, Entry, HeadCount, ListQuery};
pub use relay::{Queued, RelayRefusal, Transports};
pub use report::{Receipt, Rejected};
pub use secrets::{entropy, new_token};
pub use session::{DailyUsage, Security, Session};
pub use settings::Settings;
pub use standing::Reporter;
pub use statistics::{AttackMap, Overview, ReportTotals, Timeline, Trend};
pub use verify::{Difference, Verified, Verifier};
pub use vitals::{Backlog, DeliveryOutcome, Vitals};
pub use watches::{StoredNotice, WatchError, Watched};
pub use withdrawal::Withdrawn;
