//! The country and autonomous system of an address, from the operator's MMDB files.
//!
//! A file is decoded once, when it is loaded, into a table of address ranges. So damage is found
//! before the file is put to use, a look-up cannot fail, and the file may be overwritten at will.

mod databases;
mod download;
mod encode;
mod file;
mod location;
mod ranges;
mod record;
mod systems;
mod table;
mod watch;

use std::path::PathBuf;
use std::sync::Arc;

use parking_lot::{Mutex, RwLock};

pub use databases::Databases;
pub use download::{DBIP_URL, DownloadError, Downloaded, Edition, download};
pub use encode::encode;
pub use file::{Credit, DBIP_CREDIT, FileError, FileInfo};
pub use location::{Fields, Location};
pub use systems::{System, SystemSize};
use watch::Watch;
pub use watch::inspect;

/// Keeps the [`Databases`] in step with the files on disk.
pub struct Geo {
    /// Locked throughout a reload, which therefore never holds up [`Geo::current`].
    watches: Mutex<Vec<Watch>>,
    current: RwLock<Arc<Databases>>,
}

impl Geo {
    /// Each path is a file or a folder of `.mmdb` files, and need not exist yet. For each field,
    /// earlier paths win. Nothing is loaded before the first [`Geo::reload`].
    pub fn new(paths: Vec<PathBuf>) -> Self {
        let watches = paths.into_iter().map(Watch::new).collect();
        Self { watches: Mutex::new(watches), current: RwLock::default() }
    }

    /// Reads the files that changed, blocking meanwhile, and tells whether the databases did.
    ///
    /// A file that cannot be used is logged once, and its last good copy stays.
    pub fn reload(&self) -> bool {
        let mut watches = self.watches.lock();
        watches.iter_mut().for_each(Watch::refresh);
        let found = Databases::new(watches.iter().flat_map(Watch::files).cloned().collect());
        let previous = self.current();
        let changed = !found.is_same_as(&previous);
        if changed {
            *self.current.write() = Arc::new(found);
        }
        changed
    }

    pub fn current(&self) -> Arc<Databases> {
        Arc::clone(&self.current.read())
    }
}
