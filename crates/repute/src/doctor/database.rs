//! Whether the database can be reached, is ours, and can be written.

use std::path::{Path, PathBuf};

use indicatif::HumanBytes;
use repute_engine::Clock;
use repute_store::{Inspection, StoreError};
use tokio::time::timeout;

use super::{Finding, PATIENCE, files, postgres};
use crate::settings::Settings;

const UNREACHABLE: &str =
    "Check the setting database, and that its server runs and admits this user.";

pub(super) async fn examine(settings: &Settings, clock: &Clock) -> Vec<Finding> {
    let database = &settings.database;
    if let Some(file) = database.file() {
        if let Some(refusal) = sqlite_paths(file).find_map(|path| files::unwritable(&path)) {
            return vec![refusal];
        }
        if !file.exists() {
            let missing = Finding::warning(
                format!("{database} does not exist"),
                "The first start creates it. If you have a database, name it with --database.",
            );
            return [missing].into_iter().chain(files::room_beside(file, 0)).collect();
        }
    }

    let found = match timeout(PATIENCE, database.inspect()).await {
        Ok(Ok(found)) => found,
        Ok(Err(error)) => {
            let remedy = match error {
                StoreError::TooNew { .. } => {
                    "Install that version, or restore an older backup into a new database."
                }
                _ if database.file().is_some() => {
                    "Check the setting database, or restore a backup."
                }
                _ => UNREACHABLE,
            };
            return vec![Finding::problem(format!("{database}: {error}"), remedy)];
        }
        Err(_) => {
            return vec![Finding::problem(format!("{database} does not answer"), UNREACHABLE)];
        }
    };

    let mut findings = vec![schema(settings, &found)];
    if let Some(stored) = found.half_life.filter(|stored| *stored != settings.score.half_life) {
        findings.push(Finding::warning(
            format!("its scores have a half-life of {}, unlike score.half_life", stored.0),
            "The next start recounts all evidence. Give every node the same value.",
        ));
    }
    if let Some(server) = &found.postgres {
        findings.extend(postgres::judge(server, &settings.postgres, clock.now()));
    }
    if let Some(file) = database.file() {
        findings.extend(files::room_beside(file, found.bytes));
        findings.extend(files::is_readable_by_all(file).then(|| {
            Finding::warning(
                format!("{database} holds secrets, and its mode lets every user read it"),
                format!("Run: chmod 600 {database}*"),
            )
        }));
    }
    findings
}

/// All that SQLite writes to: the file, its side files and their folder.
fn sqlite_paths(file: &Path) -> impl Iterator<Item = PathBuf> {
    let named = ["", "-wal", "-shm"].map(|suffix| {
        let mut name = file.as_os_str().to_owned();
        name.push(suffix);
        PathBuf::from(name)
    });
    named.into_iter().chain(file.parent().map(PathBuf::from))
}

fn schema(settings: &Settings, found: &Inspection) -> Finding {
    let (database, size) = (&settings.database, HumanBytes(found.bytes));
    match found.schema {
        0 => Finding::fine(format!("{database} is empty; the first start makes its tables")),
        schema if schema < found.newest_schema => Finding::warning(
            format!(
                "{database} has schema {schema}, and this version uses {}",
                found.newest_schema
            ),
            "The next start or command upgrades it, for good. Have a backup first.",
        ),
        schema => {
            Finding::fine(format!("{database} holds {size}, in the current schema ({schema})"))
        }
    }
}
