//! `repute account`.

use anyhow::{Result, ensure};
use clap::{Args, Subcommand};
use repute_core::account::{Account, Email, Licences, Role, Standing, Terms};
use repute_engine::{Admin, TermsChange};

use super::{administer, let_servers_follow};
use crate::output;
use crate::settings::Settings;

#[derive(Subcommand)]
pub(crate) enum Command {
    /// Add an account; it is Free and established unless you say otherwise
    Add {
        email: Email,
        #[command(flatten)]
        terms: TermsFlags,
    },
    /// Change an account's role, standing or licences
    Set {
        email: Email,
        #[command(flatten)]
        terms: TermsFlags,
    },
    /// List all accounts
    List,
    /// Refuse an account's keys; its reports still count
    Disable { email: Email },
    /// Accept a disabled account's keys again
    Enable { email: Email },
    /// Delete an account and its keys; its reports stay, without their comments
    Remove { email: Email },
}

#[derive(Args)]
pub(crate) struct TermsFlags {
    /// free, contributor, professional, business, enterprise or honeypot
    #[arg(long)]
    role: Option<Role>,
    /// How far its reports are trusted: new, established or sensor
    #[arg(long)]
    standing: Option<Standing>,
    /// From 1 to 20; they multiply the quotas of the business role
    #[arg(long, alias = "licenses", value_name = "N")]
    licences: Option<Licences>,
}

impl From<TermsFlags> for TermsChange {
    fn from(TermsFlags { role, standing, licences }: TermsFlags) -> Self {
        Self { role, standing, licences, disabled: None }
    }
}

impl Command {
    pub(crate) async fn run(self, settings: &Settings) -> Result<()> {
        administer(settings, async |admin| self.apply(admin).await).await
    }

    async fn apply(self, admin: &Admin) -> Result<()> {
        let disabling =
            |disabled| TermsChange { disabled: Some(disabled), ..TermsChange::default() };
        let apply = async |email, change| {
            let account = admin.change_account(&email, change).await?;
            let_servers_follow().await;
            print([account])
        };
        match self {
            Self::Add { email, terms } => {
                let terms = TermsChange::from(terms).applied_to(Terms::new(Role::Free));
                print([admin.add_account(&email, terms).await?])?;
                eprintln!("Give it a key with `repute key create {email}`.");
                Ok(())
            }
            Self::Set { email, terms } => {
                let change = TermsChange::from(terms);
                ensure!(
                    change != TermsChange::default(),
                    "say what to change, with --role, --standing or --licences"
                );
                apply(email, change).await
            }
            Self::List => print(admin.accounts().await?),
            Self::Disable { email } => apply(email, disabling(true)).await,
            Self::Enable { email } => apply(email, disabling(false)).await,
            Self::Remove { email } => {
                admin.remove_account(&email).await?;
                let_servers_follow().await;
                Ok(output::line(format_args!("Removed {email} and its keys."))?)
            }
        }
    }
}

fn print(accounts: impl IntoIterator<Item = Account>) -> Result<()> {
    let rows = accounts.into_iter().map(|Account { id, email, terms, created_at, .. }| {
        [
            id.to_string(),
            email.to_string(),
            terms.role.to_string(),
            terms.standing().to_string(),
            terms.licences.to_string(),
            if terms.disabled { "disabled" } else { "active" }.into(),
            created_at.to_string(),
        ]
    });
    Ok(output::table(["ID", "EMAIL", "ROLE", "STANDING", "LICENCES", "STATE", "CREATED"], rows)?)
}
