//! `repute bundle`.

use anyhow::Result;
use clap::Subcommand;
use repute_core::BundleId;
use repute_core::account::Email;
use repute_core::relay::Channel;
use repute_engine::Admin;

use super::administer;
use crate::output;
use crate::settings::Settings;

#[derive(Subcommand)]
pub(crate) enum Command {
    /// Credit an account with messages beyond its monthly volume
    Credit {
        email: Email,
        /// mail or sms
        channel: Channel,
        #[arg(value_parser = clap::value_parser!(u32).range(1..))]
        messages: u32,
    },
    /// Take a bundle back; if too little is left, the account cannot send until the next one
    Refund { id: i64 },
    /// List an account's bundles and balances
    List { email: Email },
}

impl Command {
    pub(crate) async fn run(self, settings: &Settings) -> Result<()> {
        administer(settings, async |admin| self.apply(admin).await).await
    }

    async fn apply(self, admin: &Admin) -> Result<()> {
        let (done, (bundle, balance)) = match self {
            Self::Credit { email, channel, messages } => {
                ("Credited", admin.credit_bundle(&email, channel, messages).await?)
            }
            Self::Refund { id } => ("Refunded", admin.refund_bundle(BundleId(id)).await?),
            Self::List { email } => return list(admin, &email).await,
        };
        Ok(output::line(format_args!(
            "{done} bundle {}. The {} balance is {balance}.",
            bundle.id, bundle.channel
        ))?)
    }
}

async fn list(admin: &Admin, email: &Email) -> Result<()> {
    let (bundles, balances) = admin.bundles(email).await?;
    let rows = bundles.iter().map(|bundle| {
        let refunded = bundle.refunded_at.map(|moment| moment.to_string()).unwrap_or_default();
        [
            bundle.id.to_string(),
            bundle.channel.to_string(),
            bundle.messages.to_string(),
            bundle.credited_at.to_string(),
            refunded,
        ]
    });
    output::table(["ID", "CHANNEL", "MESSAGES", "CREDITED", "REFUNDED"], rows)?;
    Ok(balances.iter().try_for_each(|(channel, balance)| {
        output::line(format_args!("The {channel} balance is {balance}."))
    })?)
}
