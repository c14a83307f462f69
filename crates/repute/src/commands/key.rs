//! `repute key`.

use std::collections::HashMap;

use anyhow::Result;
use clap::Subcommand;
use repute_core::Name;
use repute_core::account::Email;
use repute_engine::Admin;

use super::{administer, let_servers_follow};
use crate::output;
use crate::settings::Settings;

#[derive(Subcommand)]
pub(crate) enum Command {
    /// Create a key and print it; it cannot be shown again
    Create {
        email: Email,
        /// What the key is for, such as the server that will use it
        #[arg(long, default_value_t)]
        name: Name,
    },
    /// List the keys of one account, or of all
    List { email: Option<Email> },
    /// Revoke a key for good
    Revoke {
        /// Its id from `repute key list`, or the key itself
        #[arg(value_name = "ID_OR_KEY")]
        key: String,
    },
}

impl Command {
    pub(crate) async fn run(self, settings: &Settings) -> Result<()> {
        administer(settings, async |admin| self.apply(admin).await).await
    }

    async fn apply(self, admin: &Admin) -> Result<()> {
        match self {
            Self::Create { email, name } => {
                output::line(admin.create_key(&email, &name).await?.1.expose())?
            }
            Self::List { email } => {
                let keys = admin.keys(email.as_ref()).await?;
                let owners: HashMap<_, _> = admin
                    .accounts()
                    .await?
                    .into_iter()
                    .map(|account| (account.id, account.email))
                    .collect();
                let rows = keys.into_iter().map(|key| {
                    [
                        key.id.to_string(),
                        owners.get(&key.account).map(Email::to_string).unwrap_or_default(),
                        key.name.to_string(),
                        format!("{}…", key.hint),
                        key.created_at.to_string(),
                        key.revoked_at
                            .map_or("active".into(), |moment| format!("revoked {moment}")),
                    ]
                });
                output::table(["ID", "ACCOUNT", "NAME", "KEY", "CREATED", "STATE"], rows)?;
            }
            Self::Revoke { key } => {
                let key = admin.revoke_key(&key).await?;
                let_servers_follow().await;
                output::line(format_args!("Revoked key {} ({}).", key.id, key.name))?;
            }
        }
        Ok(())
    }
}
