//! The statements, one file for each subject.

mod accounts;
mod attempts;
mod audit;
mod brands;
mod credentials;
mod links;
pub(crate) mod sessions;
mod vouches;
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
