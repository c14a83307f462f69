//! What is different for a program that is installed for the whole system, as by a package.
//!
//! Its commands share the service's settings, and act as the service's user. So they leave no file
//! that the service cannot open, and root never follows a link that the service has planted.

use std::io;
use std::os::unix::fs::MetadataExt;
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result};

const SETTINGS: &str = "/etc/repute/repute.toml";

/// A build in someone's own folder never finds it, and so stays away from the service's data.
pub(crate) fn settings_file() -> Option<&'static Path> {
    let is_installed = std::env::current_exe().is_ok_and(|program| program.starts_with("/usr"));
    Some(Path::new(SETTINGS)).filter(|file| is_installed && !matches!(file.try_exists(), Ok(false)))
}

/// If root runs the program and another user owns `folder`, starts it over as that user.
pub(crate) fn become_owner_of(folder: &Path) -> Result<()> {
    let is_root = Path::new("/proc/self").metadata().is_ok_and(|process| process.uid() == 0);
    let Some(owner) = folder.metadata().ok().filter(|owner| is_root && owner.uid() != 0) else {
        return Ok(());
    };
    // The standard library could change the user, but would not give it its groups.
    let error = Command::new("setpriv")
        .args([format!("--reuid={}", owner.uid()), format!("--regid={}", owner.gid())])
        .args(["--init-groups", "--"])
        .arg(std::env::current_exe()?)
        .args(std::env::args_os().skip(1))
        .env("HOME", folder)
        .exec();
    Err(error)
        .with_context(|| format!("cannot become the owner of {} by setpriv", folder.display()))
}

/// Explains a refusal that would surprise whoever typed the command.
pub(crate) fn hint(error: &anyhow::Error) -> Option<&'static str> {
    let mut causes = error.chain().filter_map(|cause| cause.downcast_ref::<io::Error>());
    let is_denied = causes.any(|cause| cause.kind() == io::ErrorKind::PermissionDenied);
    (is_denied && settings_file().is_some()).then_some(
        "this needs sudo, and then acts as the service's user, who must be able to reach its files",
    )
}
