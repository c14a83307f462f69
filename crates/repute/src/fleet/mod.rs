//! `repute fleet`: reads and applies the WordPress plugin's settings across sites. It speaks to the
//! sites themselves, and needs neither a service nor a database.

mod key;
mod results;
mod site;
mod wire;

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use clap::{Args, Subcommand, value_parser};
use futures_util::future::join_all;
use serde_json::Value;
use tokio::sync::Semaphore;

use self::key::SigningKey;
use self::results::Outcome;
use self::site::Site;
use self::wire::{Action, ByName, Call, Failure};
use crate::cli::assignment;
use crate::{input, output};

#[derive(Subcommand)]
pub(crate) enum Command {
    /// Make a signing key, and print the public key to enter on each site
    Keygen {
        /// Where the private key goes; an existing file is never overwritten
        file: PathBuf,
    },
    /// List the settings that each site lets you change
    Schema(Fleet),
    /// Read each site's settings
    Get(Fleet),
    /// Change settings; each site takes all of them or none
    Apply {
        #[command(flatten)]
        changes: Changes,
        #[command(flatten)]
        fleet: Fleet,
    },
}

#[derive(Args)]
pub(crate) struct Fleet {
    /// A site's home URL; https:// may be left out
    #[arg(value_name = "SITE", required_unless_present = "file")]
    sites: Vec<String>,
    /// A file with one site a line, or - for standard input
    #[arg(long)]
    file: Option<PathBuf>,
    /// The private key from `repute fleet keygen`
    #[arg(long, env = "REPUTE_SIGNING_KEY", value_name = "FILE")]
    signing_key: PathBuf,
    /// How many sites are called at a time
    #[arg(long, value_name = "N", default_value_t = 4, value_parser = value_parser!(u8).range(1..=64))]
    parallel: u8,
    /// How long one site may take
    #[arg(long, value_name = "SECONDS", default_value_t = 30, value_parser = value_parser!(u64).range(1..=300))]
    timeout: u64,
    /// Print JSON for scripts
    #[arg(long)]
    json: bool,
}

#[derive(Args)]
#[group(required = true)]
pub(crate) struct Changes {
    /// One setting; the value is JSON, or else text
    #[arg(long, value_name = "NAME=VALUE", value_parser = assignment)]
    value: Vec<(String, String)>,
    /// A file with a JSON object of settings, which --value overrides
    #[arg(long, value_name = "FILE")]
    values: Option<PathBuf>,
}

impl Command {
    pub(crate) async fn run(self) -> Result<()> {
        match self {
            Self::Keygen { file } => {
                output::line(SigningKey::create(&file)?.public())?;
                output::remark(format_args!(
                    "Enter that public key on each site, and keep {} secret.",
                    file.display()
                ));
                Ok(())
            }
            Self::Schema(fleet) => fleet.run(&Action::Schema).await,
            Self::Get(fleet) => fleet.run(&Action::Read).await,
            Self::Apply { changes, fleet } => fleet.run(&Action::Apply(changes.read()?)).await,
        }
    }
}

impl Fleet {
    async fn run(self, action: &Action) -> Result<()> {
        let key = SigningKey::read(&self.signing_key)?;
        let sites = self.listed()?;
        let call = Call { key: &key, action, timeout: Duration::from_secs(self.timeout) };
        let turns = Semaphore::new(self.parallel.into());
        let bar = output::progress("Calling", sites.len() as u64, "{pos} of {len}");
        let visit = async |site: String| {
            let _turn = turns.acquire().await;
            let answer = match site.parse::<Site>() {
                Ok(parsed) => call.to(&parsed).await,
                Err(error) => Err(Failure::new("invalid_site", error)),
            };
            bar.inc(1);
            Outcome { site, answer }
        };
        let outcomes = join_all(sites.into_iter().map(visit)).await;
        bar.finish_and_clear();

        let print = if self.json { results::print_json } else { results::print_table };
        let printed = print(action, &outcomes);
        // A reader that left early must not turn a failure into a success.
        let failed = outcomes.iter().filter(|outcome| outcome.answer.is_err()).count();
        ensure!(
            failed == 0,
            "{failed} of {} failed",
            output::counted(outcomes.len(), "site", "sites")
        );
        Ok(printed?)
    }

    /// In the order given, each once.
    fn listed(&self) -> Result<Vec<String>> {
        let file = self.file.as_deref().map(read_text).transpose()?.unwrap_or_default();
        let lines = file.split(['\n', '\r']).filter_map(|line| line.split('#').next());
        let mut seen = HashSet::new();
        let sites = self.sites.iter().map(String::as_str).chain(lines).map(str::trim);
        let sites = sites.filter(|site| !site.is_empty() && seen.insert(*site));
        let sites = Vec::from_iter(sites.map(String::from));
        ensure!(!sites.is_empty(), "no site is listed");
        Ok(sites)
    }
}

impl Changes {
    fn read(self) -> Result<ByName> {
        let mut values = match &self.values {
            Some(path) => serde_json::from_str(&read_text(path)?)
                .with_context(|| format!("{} is not a JSON object of settings", path.display()))?,
            None => ByName::new(),
        };
        for (name, text) in self.value {
            values.insert(name, serde_json::from_str(&text).unwrap_or(Value::String(text)));
        }
        ensure!(!values.is_empty(), "there is no setting to apply");
        Ok(values)
    }
}

fn read_text(path: &Path) -> Result<String> {
    let bytes = input::read(path).with_context(|| path.display().to_string())?;
    Ok(repute_formats::decode(&bytes).into_owned())
}
