//! The statements, one file for each subject.

mod accounts;
mod attempts;
mod audit;
mod brands;
pub(crate) mod changes;
mod credentials;
mod evidence;
mod funds;
mod handouts;
mod installation;
pub(crate) mod jobs;
mod keys;
mod links;
pub(crate) mod outbox;
mod policies;
mod protection;
mod reports;
mod retention;
pub(crate) mod sessions;
mod sites;
mod sources;
pub(crate) mod statistics;
mod subscriptions;
mod totals;
mod usage;
mod vouches;
mod withdrawals;
