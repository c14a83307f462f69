//! `repute protect`.

use anyhow::Result;
use clap::Subcommand;
use repute_core::protected::ProtectedRange;
use repute_core::{Name, Network};
use repute_engine::Admin;

use super::{administer, let_servers_follow};
use crate::output;
use crate::settings::Settings;

#[derive(Subcommand)]
pub(crate) enum Command {
    /// Protect an address or range: it scores 0 and leaves every list
    Add {
        #[arg(value_name = "ADDRESS_OR_RANGE")]
        range: Network,
        /// Shown to whoever checks or reports the address
        #[arg(long, default_value = "Protected by the operator")]
        reason: Name,
    },
    /// End a protection; reports that came meanwhile count again
    Remove {
        #[arg(value_name = "ADDRESS_OR_RANGE")]
        range: Network,
    },
    /// List what is protected
    List,
}

impl Command {
    pub(crate) async fn run(self, settings: &Settings) -> Result<()> {
        administer(settings, async |admin| self.apply(admin).await).await
    }

    async fn apply(self, admin: &Admin) -> Result<()> {
        match self {
            Self::Add { range, reason } => {
                admin.protect(&ProtectedRange { range, reason }).await?;
                let_servers_follow().await;
                output::line(format_args!("Protected {range}."))?;
            }
            Self::Remove { range } => {
                let outer = admin.unprotect(range).await?;
                let_servers_follow().await;
                output::line(match outer {
                    Some(outer) => {
                        format!("Removed {range}, but it is still protected as part of {outer}.")
                    }
                    None => format!("{range} is no longer protected."),
                })?;
            }
            Self::List => {
                let ranges =
                    [admin.protected_ranges().await?, admin.subscribed_ranges().await?].concat();
                output::table(
                    ["RANGE", "REASON"],
                    ranges.iter().map(|it| [it.range.to_string(), it.reason.to_string()]),
                )?;
            }
        }
        Ok(())
    }
}
