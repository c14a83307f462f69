//! The statements, one file for each subject.

mod accounts;
pub(crate) mod changes;
mod evidence;
mod funds;
mod installation;
pub(crate) mod jobs;
mod keys;
pub(crate) mod outbox;
mod protection;
mod reports;
mod retention;
mod sites;
mod sources;
pub(crate) mod statistics;
mod totals;
mod usage;
