//! Following one configured path as its files come, change and go.

use std::collections::BTreeMap;
use std::fs::{self, Metadata};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::SystemTime;

use super::file::GeoFile;
use super::{FileError, FileInfo};

pub(super) struct Watch {
    path: PathBuf,
    /// In order of their names, which is their precedence.
    files: BTreeMap<PathBuf, Watched>,
    /// Why the last listing failed, so that a lasting fault is logged once.
    fault: Option<ErrorKind>,
}

#[derive(Default)]
struct Watched {
    /// The version last read, good or bad, or why it could not be read.
    tried: Option<Result<Stamp, ErrorKind>>,
    last_good: Option<Arc<GeoFile>>,
}

/// Tells one version of a file from the next without reading it.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Stamp {
    length: u64,
    modified: Option<SystemTime>,
    /// The inode and its change time show a copy that kept its date, and mended permissions.
    #[cfg(unix)]
    inode: (u64, i64, i64),
}

impl Watch {
    pub(super) fn new(path: PathBuf) -> Self {
        Self { path, files: BTreeMap::new(), fault: None }
    }

    pub(super) fn files(&self) -> impl Iterator<Item = &Arc<GeoFile>> {
        self.files.values().filter_map(|watched| watched.last_good.as_ref())
    }

    pub(super) fn refresh(&mut self) {
        let mut listed = match list(&self.path) {
            Ok(listed) => listed,
            Err(error) if error.kind() == ErrorKind::NotFound => BTreeMap::new(),
            Err(error) => {
                if self.fault.replace(error.kind()) != Some(error.kind()) {
                    let path = self.path.display();
                    tracing::warn!(%path, "Cannot look for geo databases: {error}");
                }
                return;
            }
        };
        self.fault = None;
        listed.retain(|_, stamp| *stamp != Err(ErrorKind::NotFound));

        for (path, gone) in self.files.extract_if(.., |path, _| !listed.contains_key(path)) {
            if gone.last_good.is_some() {
                tracing::info!(path = %path.display(), "A geo database is gone");
            }
        }
        for (path, stamp) in listed {
            self.files.entry(path.clone()).or_default().refresh(&path, stamp);
        }
    }
}

impl Watched {
    fn refresh(&mut self, path: &Path, stamp: Result<Stamp, ErrorKind>) {
        if self.tried == Some(stamp) {
            return;
        }
        let content = stamp.map_err(io::Error::from).and_then(|_| fs::read(path));
        // A file that changed under the read may mix two versions. The next round tries again.
        if Stamp::of(path) != stamp {
            return;
        }
        // A read may fail for a passing reason, so it is tried again, though not logged again.
        let attempt = content.as_ref().map_err(io::Error::kind).and(stamp);
        if self.tried.replace(attempt) == Some(attempt) {
            return;
        }

        let parsed = content
            .map_err(FileError::Unreadable)
            .and_then(|content| GeoFile::parse(path, &content));
        let path = path.display();
        match parsed {
            Ok(file) => {
                tracing::info!(%path, built = %file.info.built, "Loaded a geo database");
                self.last_good = Some(Arc::new(file));
            }
            Err(error) if self.last_good.is_some() => {
                tracing::warn!(%path, "Keeping the last good copy of a geo database, as {error}");
            }
            Err(error) => tracing::warn!(%path, "Ignoring a geo database, as {error}"),
        }
    }
}

impl Stamp {
    fn of(path: &Path) -> Result<Self, ErrorKind> {
        match fs::metadata(path) {
            Ok(metadata) if metadata.is_file() => Ok(Self::from(&metadata)),
            // Reading a pipe or a device might never end.
            Ok(_) => Err(ErrorKind::InvalidInput),
            Err(error) => Err(error.kind()),
        }
    }
}

impl From<&Metadata> for Stamp {
    fn from(metadata: &Metadata) -> Self {
        #[cfg(unix)]
        use std::os::unix::fs::MetadataExt;
        Self {
            length: metadata.len(),
            modified: metadata.modified().ok(),
            #[cfg(unix)]
            inode: (metadata.ino(), metadata.ctime(), metadata.ctime_nsec()),
        }
    }
}

/// Reads what a server would load from `path`, and tells what each file is or why it is of no use.
pub fn inspect(path: &Path) -> Vec<(PathBuf, Result<FileInfo, FileError>)> {
    let read = |path: &Path, stamp: Result<Stamp, ErrorKind>| {
        let content = stamp.map_err(io::Error::from).and_then(|_| fs::read(path));
        Ok(GeoFile::parse(path, &content.map_err(FileError::Unreadable)?)?.info)
    };
    match list(path) {
        Ok(files) => files.iter().map(|(path, stamp)| (path.clone(), read(path, *stamp))).collect(),
        Err(error) => vec![(path.to_owned(), Err(FileError::Unreadable(error)))],
    }
}

/// The file at `path`, or the databases in the folder at `path`.
fn list(path: &Path) -> io::Result<BTreeMap<PathBuf, Result<Stamp, ErrorKind>>> {
    let mut paths = vec![path.to_owned()];
    if fs::metadata(path)?.is_dir() {
        paths = fs::read_dir(path)?.map(|entry| Ok(entry?.path())).collect::<io::Result<_>>()?;
        paths.retain(|path| is_database_name(path));
    }
    Ok(paths.into_iter().map(|path| (path.clone(), Stamp::of(&path))).collect())
}

/// Hidden files are some tool's work in progress.
fn is_database_name(path: &Path) -> bool {
    let hidden = path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."));
    !hidden && path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("mmdb"))
}
