//! Tests through the front door: a real server on a real database, spoken to over HTTP.
//!
//! `api` runs the server in this process, on a clock that the test moves. `cli` runs the program.

#![cfg(test)]

mod api;
mod backtest;
mod cli;
mod disputes;
mod edge;
mod figures;
mod harness;
mod needs_lab;
mod relay;
mod standing;
mod subscriptions;
mod watches;
mod web;
