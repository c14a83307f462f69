//! The commands that call a Repute service over HTTP. They need no database and no settings.

mod blacklist;
mod check;
mod exit;
mod remote;
mod report;

use std::process::ExitCode;

use anyhow::Result;
use clap::Subcommand;

pub(crate) use self::exit::Refusal;

#[derive(Subcommand)]
pub(crate) enum Command {
    /// Ask a service about addresses
    #[command(after_help = exit::HELP)]
    Check(check::Check),
    /// Report addresses to a service
    #[command(after_help = exit::HELP)]
    Report(report::Report),
    /// Download a service's blacklist
    #[command(after_help = exit::HELP)]
    Blacklist(blacklist::Blacklist),
}

impl Command {
    pub(crate) async fn run(self) -> Result<ExitCode> {
        let exit = match self {
            Self::Check(check) => check.run().await?,
            Self::Report(report) => report.run().await?,
            Self::Blacklist(blacklist) => blacklist.run().await?,
        };
        Ok(exit.into())
    }
}

/// A JSON value as a table's cell.
fn cell(value: &serde_json::Value) -> String {
    use serde_json::Value;
    match value {
        Value::Null => "-".into(),
        Value::String(text) => text.clone(),
        Value::Array(items) if items.is_empty() => "-".into(),
        Value::Array(items) => Vec::from_iter(items.iter().map(cell)).join(","),
        other => other.to_string(),
    }
}

/// A field of a JSON object as a table's cell.
fn field(object: &serde_json::Value, name: &str) -> String {
    cell(object.get(name).unwrap_or_default())
}
