//! The loaded files, asked as one.

use std::sync::Arc;

use repute_core::Address;

use super::file::GeoFile;
use super::{FileInfo, Location, System};

/// The files as they were at one moment, in order of precedence.
#[derive(Default)]
pub struct Databases {
    files: Vec<Arc<GeoFile>>,
}

impl Databases {
    pub(super) fn new(files: Vec<Arc<GeoFile>>) -> Self {
        Self { files }
    }

    /// Takes each field from the first file that has it for `address`.
    pub fn locate(&self, address: Address) -> Location<'_> {
        self.locate_span(address).0
    }

    /// Also gives the last address up to which the answer is sure to stay the same, so that a walk
    /// over sorted addresses needs one look-up per network.
    pub fn locate_span(&self, address: Address) -> (Location<'_>, Address) {
        let (mut location, mut last) = (Location::default(), Address::MAX);
        for file in &self.files {
            // A skipped file cannot shorten the span: those before it overrule it throughout.
            if location.lacks_any(file.info.provides) {
                let (found, until) = file.table.locate_span(address);
                location = location.or(found);
                last = last.min(until);
            }
        }
        (location, last)
    }

    /// An autonomous system, as the first file that knows it has it.
    pub fn system(&self, asn: u32) -> Option<System<'_>> {
        self.files.iter().find_map(|file| file.table.system(asn))
    }

    pub fn is_empty(&self) -> bool {
        self.files.is_empty()
    }

    pub fn files(&self) -> impl Iterator<Item = &FileInfo> {
        self.files.iter().map(|file| &file.info)
    }

    pub(super) fn is_same_as(&self, other: &Self) -> bool {
        self.files.iter().map(Arc::as_ptr).eq(other.files.iter().map(Arc::as_ptr))
    }
}
