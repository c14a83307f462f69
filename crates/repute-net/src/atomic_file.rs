//! Replacing a file so that a reader, or a crash, finds either the old content or the new.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;

/// Creates the folder too, if it is missing.
pub(crate) fn write(path: &Path, content: &[u8]) -> io::Result<()> {
    let folder = path.parent().ok_or(io::ErrorKind::InvalidFilename)?;
    fs::create_dir_all(folder)?;
    // A temporary file is private by default, and the server may run as another user.
    let mut draft = tempfile::Builder::new().make_in(folder, |path| File::create_new(path))?;
    draft.write_all(content)?;
    draft.as_file().sync_all()?;
    draft.persist(path)?;
    Ok(())
}
