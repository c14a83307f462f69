//! `repute backup`, `restore` and `move`.

use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail, ensure};
use clap::Args;
use indicatif::{HumanBytes, HumanCount, ProgressBar, ProgressFinish};
use repute_store::{Contents, CopyError, Existing, Location, Original, Progress, back_up};
use tokio::signal::unix::{SignalKind, signal};

use super::{DIFFERS, let_servers_follow, open};
use crate::output::{self, counted};
use crate::settings::Settings;

#[derive(Args)]
pub(crate) struct Backup {
    /// The file to write; only you can read it, since it holds every secret of the service
    file: PathBuf,
    /// Replace an earlier backup of that name, once the new one is whole
    #[arg(long)]
    overwrite: bool,
}

#[derive(Args)]
pub(crate) struct Restore {
    /// A file that `repute backup` wrote, from either kind of database
    file: PathBuf,
    /// Discard all that the database holds now
    #[arg(long)]
    replace: bool,
}

#[derive(Args)]
pub(crate) struct Move {
    /// A postgres:// URL; PGPASSWORD keeps the password off the command line
    #[arg(long, value_name = "URL")]
    to: String,
    /// Discard all that Repute holds there now
    #[arg(long)]
    replace: bool,
}

impl Backup {
    pub(crate) async fn run(self, settings: &Settings) -> Result<()> {
        let (database, file) = (&settings.database, self.file.display());
        ensure!(self.file.as_os_str() != "-", "a backup needs a file, not standard output");
        watched("Backing up", async |progress| {
            let existing = existing(self.overwrite);
            back_up(database, &settings.postgres, &self.file, existing, progress)
                .await
                .map_err(explain)
        })
        .await
        .with_context(|| format!("cannot back up {database} to {file}"))?;
        let size = HumanBytes(self.file.metadata()?.len());
        Ok(output::line(format_args!("Backed up {database} to {file} ({size})."))?)
    }
}

impl Restore {
    pub(crate) async fn run(self, settings: &Settings) -> Result<()> {
        let (database, file) = (&settings.database, self.file.display());
        let restored = watched("Restoring", async |progress| {
            let backup = repute_store::Backup::open(&self.file, settings.data_folder()).await?;
            let store = open(database, settings).await?;
            let restored = backup.restore(&store, existing(self.replace), progress).await;
            store.close().await;
            restored.map_err(explain)
        })
        .await
        .with_context(|| format!("cannot restore {file} to {database}"))?;

        let_servers_follow().await;
        let contents = in_short(&restored.contents);
        output::line(format_args!("Restored {contents} from {file} to {database}."))?;
        for key in restored.revived_keys {
            output::remark(format_args!(
                "warning: key {key} was revoked after the backup, and works again; `repute key revoke {key}` revokes it"
            ));
        }
        for range in restored.exposed {
            output::remark(format_args!(
                "warning: {range} was protected or cleared after the backup, and can be listed again"
            ));
        }
        Ok(())
    }
}

impl Move {
    pub(crate) async fn run(self, settings: &Settings) -> Result<ExitCode> {
        let Some(from) = settings.database.file() else {
            bail!(
                "--database must be a SQLite file; from PostgreSQL, take a backup and restore it"
            );
        };
        let Ok(to @ Location::Postgres(_)) = self.to.parse() else {
            bail!("--to takes a postgres:// URL");
        };
        let moved = watched("Copying", async |progress| {
            let original = Original::open(from).await?;
            let store = open(&to, settings).await?;
            let moved = original.copy_to(&store, existing(self.replace), progress).await;
            store.close().await;
            moved.map_err(explain)
        })
        .await
        .with_context(|| format!("cannot copy {} to {to}", from.display()))?;

        output::line(format_args!(
            "Copied {} to {to}, and compared the content of all {}.",
            in_short(&moved.contents),
            counted(moved.contents.0.len(), "table", "tables"),
        ))?;
        let from = from.display();
        if moved.is_outdated {
            output::remark(format_args!(
                "warning: {from} was written to meanwhile, and the copy lacks that. Stop the server, then run this again with --replace."
            ));
            return Ok(ExitCode::from(DIFFERS));
        }
        output::remark(format_args!(
            "Now set `database` to that URL. {from} is still there, and nothing written to it from now on reaches the copy."
        ));
        Ok(ExitCode::SUCCESS)
    }
}

/// Shows the progress of `work`. A signal drops it, which rolls it back and removes its files.
async fn watched<T>(
    label: &'static str,
    work: impl AsyncFnOnce(Progress<'_>) -> Result<T>,
) -> Result<T> {
    let (mut interrupt, mut terminate) =
        (signal(SignalKind::interrupt())?, signal(SignalKind::terminate())?);
    let spinner = ProgressBar::new_spinner().with_message(label);
    let spinner = spinner.with_finish(ProgressFinish::AndClear);
    spinner.enable_steady_tick(Duration::from_millis(100));
    let progress = |table: &str, rows| {
        spinner.set_message(format!("{label} {table}: {} rows", HumanCount(rows)));
    };
    tokio::select! {
        outcome = work(&progress) => outcome,
        _ = interrupt.recv() => bail!("interrupted"),
        _ = terminate.recv() => bail!("interrupted"),
    }
}

fn existing(may_replace: bool) -> Existing {
    if may_replace { Existing::Replace } else { Existing::Refuse }
}

fn explain(error: CopyError) -> anyhow::Error {
    match error {
        CopyError::FileExists => anyhow!("{error}; to replace it, add --overwrite"),
        CopyError::NotEmpty => anyhow!("{error}; to discard all that it holds, add --replace"),
        error => error.into(),
    }
}

fn in_short(contents: &Contents) -> String {
    let rows = |table, one| counted(contents.rows_of(table) as usize, one, table);
    format!("{} and {}", rows("reports", "report"), rows("accounts", "account"))
}
