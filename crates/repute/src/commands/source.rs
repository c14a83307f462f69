//! `repute source`.

use anyhow::Result;
use clap::Subcommand;
use repute_core::Name;
use repute_core::source::Label;
use repute_engine::{Admin, Clock};

use super::{administer, let_servers_follow};
use crate::output;
use crate::settings::Settings;

#[derive(Subcommand)]
pub(crate) enum Command {
    /// List the imported sources
    List,
    /// Remove a source and all its entries
    Remove { name: Name },
}

impl Command {
    pub(crate) async fn run(self, settings: &Settings) -> Result<()> {
        administer(settings, async |admin| self.apply(admin).await).await
    }

    async fn apply(self, admin: &Admin) -> Result<()> {
        match self {
            Self::List => {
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
                output::table(["NAME", "LABEL", "ENTRIES", "IMPORTED", "EXPIRES"], rows)?;
            }
            Self::Remove { name } => {
                admin.remove_source(&name).await?;
                let_servers_follow().await;
                output::line(format_args!("Removed the source {name}."))?;
            }
        }
        Ok(())
    }
}
