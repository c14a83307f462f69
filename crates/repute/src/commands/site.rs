//! `repute site`.

use anyhow::Result;
use clap::Subcommand;
use repute_core::account::{Email, Site};

use super::{administer, let_servers_follow};
use crate::output;
use crate::settings::Settings;

#[derive(Subcommand)]
pub(crate) enum Command {
    /// List an account's sites, in the order in which they count against its limit
    List { email: Email },
    /// Free a site's place; it comes back as the newest if it calls again
    Remove { email: Email, site: Site },
}

impl Command {
    pub(crate) async fn run(self, settings: &Settings) -> Result<()> {
        administer(settings, async |admin| match self {
            Self::List { email } => {
                Ok(admin.sites(&email).await?.iter().try_for_each(output::line)?)
            }
            Self::Remove { email, site } => {
                admin.remove_site(&email, &site).await?;
                let_servers_follow().await;
                Ok(output::line(format_args!("Removed {site}."))?)
            }
        })
        .await
    }
}
