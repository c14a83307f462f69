//! One file for each command. A command reads its arguments, calls a use case and prints.

pub(crate) mod account;
pub(crate) mod bundle;
pub(crate) mod config;
pub(crate) mod demo;
pub(crate) mod geo;
pub(crate) mod import;
pub(crate) mod key;
pub(crate) mod protect;
pub(crate) mod serve;
pub(crate) mod site;
pub(crate) mod source;
mod subscription;
pub(crate) mod tool;
mod welcome;

use std::time::Duration;

use anyhow::{Context, Result};
use repute_engine::{Admin, Clock};
use repute_store::Store;

use crate::settings::Settings;

/// Runs a command on the database, beside a server or without one.
async fn administer(
    settings: &Settings,
    command: impl AsyncFnOnce(&Admin) -> Result<()>,
) -> Result<()> {
    let database = &settings.database;
    if database.file().is_some_and(|file| !file.exists()) {
        eprintln!("Creating the database {database}. To use another, name it with --database.");
    }
    let store = Store::open_with(database, &settings.postgres)
        .await
        .with_context(|| format!("cannot open {database}"))?;
    let outcome = command(&Admin::new(store.clone(), Clock::system())).await;
    store.close().await;
    outcome
}

/// Gives running servers a moment, so that the next line of a script finds the change in effect.
async fn let_servers_follow() {
    tokio::time::sleep(Duration::from_millis(250)).await;
}
