//! The data folder: who may use it, how much room it has, and what was left in it.

use std::os::unix::fs::MetadataExt;
use std::path::Path;

use indicatif::HumanBytes;
use rustix::fs::{Access, access, statvfs};

use super::Finding;
use crate::commands::welcome::FIRST_START;
use crate::settings::Settings;

/// SQLite's write-ahead log alone grows to 64 MiB.
const LEAST_ROOM: u64 = 128 << 20;

pub(super) fn examine(settings: &Settings) -> Vec<Finding> {
    let folder = settings.data_folder();
    let mut findings = Vec::from_iter(unwritable(folder));
    if findings.is_empty() {
        findings.push(Finding::fine(format!("the data folder is {}", folder.display())));
    }
    let names = std::fs::read_dir(folder).into_iter().flatten().flatten();
    for entry in names.filter(|entry| entry.file_name().to_string_lossy().starts_with(FIRST_START))
    {
        findings.push(Finding::warning(
            format!("{} holds the operator's key", entry.path().display()),
            "Keep the key somewhere safe, and delete the file.",
        ));
    }
    findings
}

/// Whether this user can neither write `path` nor, if it is missing, create it.
pub(super) fn unwritable(path: &Path) -> Option<Finding> {
    let nearest = nearest_existing(path);
    let error = access(nearest, Access::READ_OK | Access::WRITE_OK).err()?;
    Some(Finding::problem(
        format!("cannot write to {}: {error}", nearest.display()),
        "Run this as the service's user; if you did, give that user the file or folder.",
    ))
}

pub(super) fn is_readable_by_all(file: &Path) -> bool {
    file.metadata().is_ok_and(|metadata| metadata.mode() & 0o004 != 0)
}

/// The room on the disk of a database that takes up `used` bytes.
pub(super) fn room_beside(file: &Path, used: u64) -> Option<Finding> {
    let disk = statvfs(nearest_existing(file)).ok()?;
    Some(judge_room(disk.f_bavail.saturating_mul(disk.f_frsize), used))
}

fn judge_room(free: u64, used: u64) -> Finding {
    let fact = format!("{} are free on its disk", HumanBytes(free));
    if free < LEAST_ROOM {
        Finding::problem(format!("only {fact}"), "Make room: on a full disk, reports get 503.")
    } else if free < used {
        Finding::warning(format!("only {fact}"), "Make room: an upgrade may need a second copy.")
    } else {
        Finding::fine(fact)
    }
}

fn nearest_existing(path: &Path) -> &Path {
    path.ancestors().find(|path| path.exists()).unwrap_or(Path::new("."))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::doctor::finding::Level;

    #[test]
    fn a_database_needs_room_to_grow_and_to_be_copied() {
        let levels = [1 << 20, 1 << 30, 1 << 32].map(|free| judge_room(free, 1 << 31).level);
        assert_eq!(levels, [Level::Problem, Level::Warning, Level::Fine]);
    }
}
