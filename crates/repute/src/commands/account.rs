//! `repute account`.

use anyhow::{Result, ensure};
use clap::{Args, Subcommand};
use repute_core::Name;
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
    /// Change an account's role, standing, licences or agreement
    Set {
        email: Email,
        #[command(flatten)]
        terms: TermsFlags,
        /// The reference of its data-processing agreement
        #[arg(long, value_name = "REFERENCE")]
        agreement: Option<Name>,
    },
    /// Print a link that sets an account's password
    Reset {
        email: Email,
        /// Also remove its authenticator and recovery codes, at once
        #[arg(long)]
        remove_authenticator: bool,
    },
    /// Mail someone a link that makes an account, and print it
    Invite {
        email: Email,
        #[arg(long, default_value_t = Role::Free)]
        role: Role,
    },
    /// List all accounts
    List,
    /// Refuse an account's keys; its reports still count
    Disable { email: Email },
    /// Accept a disabled account's keys again
    Enable { email: Email },
    /// Delete an account and its keys; its reports stay, without their comments. Suspend a liar first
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
    /// From 1 to accounts.most_licences; they multiply the quotas of the business role
    #[arg(long, alias = "licenses", value_name = "N")]
    licences: Option<Licences>,
    /// Whether it may use the website's administration
    #[arg(long, value_name = "true|false", num_args = 0..=1, require_equals = true, default_missing_value = "true")]
    administrator: Option<bool>,
}

impl From<TermsFlags> for TermsChange {
    fn from(TermsFlags { role, standing, licences, administrator }: TermsFlags) -> Self {
        Self { role, standing, licences, administrator, ..Self::default() }
    }
}

impl Command {
    pub(crate) async fn run(self, settings: &Settings) -> Result<()> {
        administer(settings, async |admin| self.apply(admin, settings).await).await
    }

    async fn apply(self, admin: &Admin, settings: &Settings) -> Result<()> {
        let url = settings.public_url(settings.listen)?;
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
                eprintln!(
                    "Give it a key with `repute key create {email}`, or a password with `repute account reset {email}`."
                );
                Ok(())
            }
            Self::Set { email, terms, agreement } => {
                let change = TermsChange { agreement: agreement.map(Some), ..terms.into() };
                ensure!(
                    change != TermsChange::default(),
                    "say what to change, with --role, --standing, --licences, --administrator or --agreement"
                );
                apply(email, change).await
            }
            Self::Reset { email, remove_authenticator } => {
                if remove_authenticator {
                    admin.remove_authenticator(&email, &url).await?;
                }
                print_link(&admin.reset_link(&email, &url).await?)
            }
            Self::Invite { email, role } => {
                print_link(&admin.invite(&email, role, settings.accounts.registration, &url).await?)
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

fn print_link(link: &str) -> Result<()> {
    output::line(link)?;
    eprintln!("It works once, for a week. The setting public_url says what it begins with.");
    Ok(())
}

fn print(accounts: impl IntoIterator<Item = Account>) -> Result<()> {
    let rows = accounts.into_iter().map(|Account { id, email, terms, created_at, .. }| {
        [
            id.to_string(),
            email.to_string(),
            terms.role.to_string(),
            terms.standing().to_string(),
            terms.licences.to_string(),
            match (terms.disabled, terms.administrator) {
                (true, _) => "disabled",
                (false, true) => "administrator",
                (false, false) => "active",
            }
            .into(),
            created_at.to_string(),
        ]
    });
    Ok(output::table(["ID", "EMAIL", "ROLE", "STANDING", "LICENCES", "STATE", "CREATED"], rows)?)
}
