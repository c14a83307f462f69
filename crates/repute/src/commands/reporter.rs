//! `repute reporter`.

use anyhow::Result;
use clap::Subcommand;
use repute_core::account::Email;
use repute_core::earning::Earning;
use repute_engine::{Admin, Reporter};

use super::{administer, let_servers_follow};
use crate::output;
use crate::settings::Settings;

#[derive(Subcommand)]
pub(crate) enum Command {
    /// List how each account's recent reports turned out
    List {
        /// Only those that are proposed as established
        #[arg(long)]
        proposed: bool,
    },
    /// Show one account's record
    Show { email: Email },
    /// Make a proposed account established
    Approve { email: Email },
    /// Leave a proposed account new; it is not proposed again
    Decline { email: Email },
    /// Take an account's reports, earlier and later ones, out of every score, list and ban
    Suspend { email: Email },
    /// Lift a suspension, so that all the account's reports count again
    Reinstate { email: Email },
}

impl Command {
    pub(crate) async fn run(self, settings: &Settings) -> Result<()> {
        administer(settings, async |admin| self.apply(admin, &settings.standing).await).await
    }

    async fn apply(self, admin: &Admin, rules: &Earning) -> Result<()> {
        let email = match self {
            Self::List { proposed: true } => {
                return print(admin.proposed(rules, usize::MAX).await?);
            }
            Self::List { proposed: false } => {
                return print(admin.reporters(admin.accounts().await?, rules).await?);
            }
            Self::Show { email } => return print([admin.reporter(&email, rules).await?]),
            Self::Approve { email } => admin.approve(&email).await.map(|()| email)?,
            Self::Decline { email } => admin.decline(&email).await.map(|()| email)?,
            Self::Suspend { email } => admin.set_suspended(&email, true).await?.email,
            Self::Reinstate { email } => admin.set_suspended(&email, false).await?.email,
        };
        let_servers_follow().await;
        let reporter = admin.reporter(&email, rules).await?;
        if reporter.account.reweighing {
            output::remark("A running server reweighs its earlier reports in the background.");
        }
        print([reporter])
    }
}

fn print(reporters: impl IntoIterator<Item = Reporter>) -> Result<()> {
    let rows = reporters.into_iter().map(|Reporter { account, record, proposal }| {
        [
            account.email.to_string(),
            account.terms.standing().to_string(),
            proposal.map_or("none", |proposal| proposal.word()).into(),
            record.reports.to_string(),
            record.leads.to_string(),
            format!("{} ({}%)", record.confirmed, record.percent()),
            record.disputed.to_string(),
            record.protected.to_string(),
        ]
    });
    let header =
        ["EMAIL", "STANDING", "PROPOSAL", "REPORTS", "LEADS", "CONFIRMED", "DISPUTED", "PROTECTED"];
    Ok(output::table(header, rows)?)
}
