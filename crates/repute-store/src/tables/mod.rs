//! The statements, one file for each subject.

mod accounts;
pub(crate) mod changes;
mod evidence;
mod installation;
pub(crate) mod jobs;
mod keys;
mod protection;
mod reports;
mod retention;
mod sources;
pub(crate) mod statistics;
mod totals;
mod usage;
