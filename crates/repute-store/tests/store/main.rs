//! The store on a real database: SQLite, or PostgreSQL if `REPUTE_TEST_POSTGRES` names one.

#![cfg(test)]

mod accounts;
mod audit;
mod changes;
mod copies;
mod evidence;
mod fixtures;
mod installation;
mod jobs;
mod keys;
mod opening;
mod protection;
mod reports;
mod schema;
mod sources;
mod transactions;
mod usage;
