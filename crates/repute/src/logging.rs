//! The server's log, on standard error. Keys, query strings and comments never go in it.

use std::io::{self, IsTerminal};

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};
use tracing_subscriber::EnvFilter;
use tracing_subscriber::filter::LevelFilter;

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Settings {
    level: Level,
    format: Format,
    /// Whether every request gets a line.
    pub(crate) requests: bool,
}

repute_core::words! {
    enum Level {
        Error = "error",
        Warn = "warn",
        Info = "info",
        Debug = "debug",
    }
}

repute_core::words! {
    enum Format {
        Text = "text",
        Json = "json",
    }
}

impl Default for Settings {
    fn default() -> Self {
        Self { level: Level::Info, format: Format::Text, requests: false }
    }
}

pub(crate) fn start(settings: &Settings) -> Result<()> {
    // Libraries stay at warnings: what they log below that could hold a request's content.
    let libraries = settings.level.word().parse::<LevelFilter>()?.min(LevelFilter::WARN);
    let filter = EnvFilter::try_new(format!("{libraries},repute={}", settings.level))?;
    let log = tracing_subscriber::fmt()
        .with_env_filter(filter)
        .with_target(false)
        .with_writer(io::stderr);
    let started = match settings.format {
        Format::Text => log.with_ansi(io::stderr().is_terminal()).try_init(),
        Format::Json => log.json().flatten_event(true).try_init(),
    };
    started.map_err(anyhow::Error::from_boxed).context("cannot start the log")
}
