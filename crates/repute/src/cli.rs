//! The command line. Results go to standard output; progress, hints and errors to standard error.

use std::fs::File;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Result, ensure};
use clap::{Args, CommandFactory, Parser, Subcommand};
use clap_complete::Shell;
use repute_tools::Condition;

use crate::client::{self, Refusal};
use crate::commands::{
    account, backtest, backup, bundle, config, demo, dispute, geo, import, key, man, preview,
    protect, reporter, serve, site, source, tool, verify,
};
use crate::doctor::Doctor;
use crate::settings::{Layers, Settings};
use crate::{fleet, output, system};

/// A self-hosted IP threat-reputation service.
#[derive(Parser)]
#[command(name = "repute", version)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    #[command(flatten)]
    settings: SettingsFlags,
}

#[derive(Args)]
#[command(next_help_heading = "Settings")]
struct SettingsFlags {
    /// A SQLite file or a postgres:// URL [default: repute.db]
    #[arg(long, global = true, value_name = "PATH_OR_URL")]
    database: Option<String>,
    /// A TOML file of settings [default: repute.toml, or /etc/repute/repute.toml for a package]
    #[arg(long, global = true, env = "REPUTE_CONFIG", value_name = "FILE")]
    config: Option<PathBuf>,
    /// Any setting, such as quotas.free.checks=2000; `repute config` lists them
    #[arg(long, global = true, value_name = "KEY=VALUE", value_parser = assignment)]
    set: Vec<(String, String)>,
}

#[derive(Subcommand)]
enum Command {
    /// Run the service
    Serve(serve::Serve),
    /// Run the service on a throwaway database of invented reports, whatever the settings say
    Demo(serve::Serve),
    /// Add, change and remove accounts
    #[command(subcommand)]
    Account(account::Command),
    /// See reporters' records, decide on their standing, and suspend them
    #[command(subcommand)]
    Reporter(reporter::Command),
    /// Create and revoke API keys
    #[command(subcommand)]
    Key(key::Command),
    /// List and remove an account's sites
    #[command(subcommand)]
    Site(site::Command),
    /// Credit and refund messages for the relay
    #[command(subcommand)]
    Bundle(bundle::Command),
    /// Import a list of addresses as a named source
    Import(import::Import),
    /// Subscribe to lists, and list and remove sources
    #[command(subcommand)]
    Source(source::Command),
    /// Keep addresses off every list
    #[command(subcommand)]
    Protect(protect::Command),
    /// Review the disputes of listed addresses
    #[command(subcommand)]
    Dispute(dispute::Command),
    /// Measure how well the score of a past date foretold the following week
    Backtest(backtest::Backtest),
    /// Show whom a threshold would block in an access log or a list of good clients
    Preview(preview::Preview),
    /// Get country and AS data
    #[command(subcommand)]
    Geo(geo::Command),
    /// Write a snapshot of the database to a file, also while serving
    Backup(backup::Backup),
    /// Put a backup in the database's place; running servers follow
    Restore(backup::Restore),
    /// Copy a SQLite installation to PostgreSQL, and verify the copy
    Move(backup::Move),
    /// Check that scores and totals match the reports, and rebuild them
    Verify(verify::Verify),
    /// Check the settings, and print them as they take effect
    Config,
    /// Check the settings, database, geo files, mail and proxy, and say what to change
    Doctor(Doctor),
    #[command(flatten)]
    Client(client::Command),
    /// Read and apply the WordPress plugin's settings across sites
    #[command(subcommand)]
    Fleet(fleet::Command),
    /// Run a DNS, mail or web diagnostic on this machine
    Tool(tool::Tool),
    /// Print a script that completes commands in your shell
    Completions { shell: Shell },
    /// Write a manual page for each command into a folder
    Man { folder: PathBuf },
}

pub async fn run() -> ExitCode {
    let cli = match Cli::try_parse() {
        Ok(cli) => cli,
        // To a monitoring system, the usual 2 for a wrong command line would mean "critical".
        Err(error) if error.use_stderr() && is_meant_for_tool() => {
            let _ = error.print();
            return ExitCode::from(Condition::Unknown as u8);
        }
        Err(error) => error.exit(),
    };
    match dispatch(cli).await {
        Ok(code) => code,
        // Whoever reads our output, such as `head`, has seen enough.
        Err(error)
            if error
                .downcast_ref()
                .is_some_and(|error: &io::Error| error.kind() == io::ErrorKind::BrokenPipe) =>
        {
            ExitCode::SUCCESS
        }
        Err(error) => {
            output::remark(format_args!("error: {error:#}"));
            if let Some(hint) = system::hint(&error) {
                output::remark(format_args!("hint: {hint}"));
            }
            error.downcast_ref().map_or(ExitCode::FAILURE, |refusal: &Refusal| refusal.exit.into())
        }
    }
}

/// For a command line that cannot be parsed: whether the first command that it names is `tool`.
fn is_meant_for_tool() -> bool {
    let cli = Cli::command();
    let command = std::env::args_os().skip(1).find_map(|word| cli.find_subcommand(word));
    command.is_some_and(|command| command.get_name() == "tool")
}

async fn dispatch(Cli { command, settings: flags }: Cli) -> Result<ExitCode> {
    let has_assignments = !flags.set.is_empty();
    let settings = |listen| flags.load_as_service(listen);
    match command {
        Command::Serve(serve) => serve::run(settings(serve.listen)?).await?,
        Command::Demo(demo) => demo::run(demo.listen).await?,
        Command::Account(command) => command.run(&settings(None)?).await?,
        Command::Reporter(command) => command.run(&settings(None)?).await?,
        Command::Key(command) => command.run(&settings(None)?).await?,
        Command::Site(command) => command.run(&settings(None)?).await?,
        Command::Bundle(command) => command.run(&settings(None)?).await?,
        Command::Import(import) => import.run(&settings(None)?).await?,
        Command::Source(command) => command.run(&settings(None)?).await?,
        Command::Protect(command) => command.run(&settings(None)?).await?,
        Command::Dispute(command) => command.run(&settings(None)?).await?,
        Command::Backtest(backtest) => backtest.run(&settings(None)?).await?,
        Command::Preview(preview) => preview.run(&settings(None)?).await?,
        Command::Geo(command) => command.run(&settings(None)?).await?,
        Command::Backup(backup) => backup.run(&settings(None)?).await?,
        Command::Restore(restore) => restore.run(&settings(None)?).await?,
        Command::Move(command) => return command.run(&settings(None)?).await,
        Command::Verify(verify) => return verify.run(&settings(None)?).await,
        Command::Config => config::run(&settings(None)?)?,
        Command::Doctor(doctor) => {
            return doctor.run(flags.file(system::settings_file()), settings(None)).await;
        }
        Command::Client(command) => return command.run().await,
        Command::Fleet(command) => {
            ensure!(!has_assignments, "--set is for the service; for sites, use --value");
            command.run().await?;
        }
        Command::Tool(tool) => {
            // Anyone may run a diagnostic, though not everyone may read the service's settings.
            let system_file = system::settings_file().filter(|file| File::open(file).is_ok());
            return Ok(tool.run(flags.load(system_file, None)).await);
        }
        Command::Man { folder } => man::run(Cli::command(), &folder)?,
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "repute", &mut script);
            io::stdout().write_all(&script)?;
        }
    }
    Ok(ExitCode::SUCCESS)
}

impl SettingsFlags {
    fn file<'f>(&'f self, system_file: Option<&'f Path>) -> Option<&'f Path> {
        let usual_file = Some(Path::new("repute.toml")).filter(|file| file.exists());
        self.config.as_deref().or(system_file).or(usual_file)
    }

    fn load_as_service(&self, listen: Option<String>) -> Result<Settings> {
        let system_file = system::settings_file();
        let settings = self.load(system_file, listen)?;
        if system_file.is_some() && self.file(system_file) == system_file {
            system::become_owner_of(settings.data_folder())?;
        }
        Ok(settings)
    }

    fn load(&self, system_file: Option<&Path>, listen: Option<String>) -> Result<Settings> {
        let named = [("database", self.database.clone()), ("listen", listen)];
        let named = named.into_iter().filter_map(|(key, value)| Some((key.to_owned(), value?)));
        let variables = std::env::vars_os()
            .map(|(name, value)| (name.to_string_lossy().into(), value.to_string_lossy().into()));
        let layers = Layers {
            file: self.file(system_file).map(PathBuf::from),
            variables: variables.collect(),
            flags: self.set.iter().cloned().chain(named).collect(),
        };
        layers.load(|warning| output::remark(format_args!("warning: {warning}")))
    }
}

pub(crate) fn assignment(text: &str) -> Result<(String, String), &'static str> {
    let (key, value) = text.split_once('=').ok_or("write it as KEY=VALUE")?;
    Ok((key.trim().into(), value.into()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_command_line_is_consistent() {
        Cli::command().debug_assert();
    }
}
