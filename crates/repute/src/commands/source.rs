//! `repute source`.

use anyhow::Result;
use clap::Subcommand;
use repute_core::Name;
use repute_core::source::Label;
use repute_engine::{Admin, Clock};

use super::subscription::{self, Refresh, Subscribe};
use super::{administer, let_servers_follow};
use crate::output;
use crate::settings::Settings;

#[derive(Subcommand)]
pub(crate) enum Command {
    /// List the imported sources
    List,
    /// Remove a source and all its entries, and end its subscription
    Remove { name: Name },
    /// Show the lists that can be subscribed to by name, and their terms
    Catalogue,
    /// Fetch a list now, and have the server fetch it again at an interval
    Subscribe(Box<Subscribe>),
    /// List the subscriptions and their health
    Subscriptions,
    /// Fetch a subscribed list now
    Refresh(Refresh),
}

impl Command {
    pub(crate) async fn run(self, settings: &Settings) -> Result<()> {
        match self {
            Self::List => administer(settings, list).await,
            Self::Remove { name } => {
                administer(settings, async |admin| remove(admin, &name).await).await
            }
            Self::Catalogue => subscription::catalogue(),
            Self::Subscribe(subscribe) => subscribe.run(settings).await,
            Self::Subscriptions => administer(settings, subscription::list).await,
            Self::Refresh(refresh) => refresh.run(settings).await,
        }
    }
}

async fn list(admin: &Admin) -> Result<()> {
    let now = Clock::system().now();
    let rows = admin.sources().await?.into_iter().map(|source| {
        let expired = if source.expires_at <= now { " (expired)" } else { "" };
        [
            source.name.to_string(),
            source.label.map_or("-", Label::word).into(),
            source.entries.to_string(),
            source.imported_at.to_string(),
            format!("{}{expired}", source.expires_at),
        ]
    });
    Ok(output::table(["NAME", "LABEL", "ENTRIES", "IMPORTED", "EXPIRES"], rows)?)
}

async fn remove(admin: &Admin, name: &Name) -> Result<()> {
    admin.remove_source(name).await?;
    let_servers_follow().await;
    Ok(output::line(format_args!("Removed the source {name}."))?)
}
