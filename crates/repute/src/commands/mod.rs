//! One file for each command. A command reads its arguments, calls a use case and prints.

pub(crate) mod account;
pub(crate) mod backtest;
pub(crate) mod backup;
pub(crate) mod bundle;
pub(crate) mod config;
pub(crate) mod demo;
pub(crate) mod dispute;
pub(crate) mod geo;
pub(crate) mod import;
pub(crate) mod key;
pub(crate) mod man;
pub(crate) mod preview;
pub(crate) mod protect;
pub(crate) mod reporter;
pub(crate) mod serve;
pub(crate) mod site;
pub(crate) mod source;
mod subscription;
pub(crate) mod tool;
pub(crate) mod verify;
pub(crate) mod welcome;

use std::time::Duration;

use anyhow::{Context, Result, ensure};
use repute_engine::{Admin, Clock};
use repute_store::{Location, Store};

use crate::settings::Settings;

/// The exit code of a comparison that found a difference.
const DIFFERS: u8 = 3;

/// Runs a command on the database, beside a server or without one.
async fn administer(
    settings: &Settings,
    command: impl AsyncFnOnce(&Admin) -> Result<()>,
) -> Result<()> {
    let database = &settings.database;
    if database.file().is_some_and(|file| !file.exists()) {
        eprintln!("Creating the database {database}. To use another, name it with --database.");
    }
    let store = open(database, settings).await?;
    let outcome = command(&Admin::new(store.clone(), Clock::system(), &settings.accounts)).await;
    store.close().await;
    outcome
}

async fn open(database: &Location, settings: &Settings) -> Result<Store> {
    let store = Store::open_with(database, &settings.postgres).await;
    store.with_context(|| format!("cannot open {database}"))
}

/// A command that only reads must not take a mistyped path for an empty database.
fn require_database(settings: &Settings) -> Result<()> {
    let database = &settings.database;
    let is_there = database.file().is_none_or(|file| file.exists());
    ensure!(is_there, "there is no database at {database}; name yours with --database");
    Ok(())
}

/// Gives running servers a moment, so that the next line of a script finds the change in effect.
async fn let_servers_follow() {
    tokio::time::sleep(Duration::from_millis(250)).await;
}
