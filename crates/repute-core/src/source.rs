//! What an imported list says about addresses. A source makes claims; it is never a witness.

use crate::{CategorySet, ImportId, Name, Network, Timestamp};

/// One entry of a source.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Claim {
    /// From 0 to 100.
    pub confidence: u8,
    pub categories: CategorySet,
    /// The row's date, or the import's.
    pub seen_at: Timestamp,
}

impl Claim {
    /// Two claims about one address, as one.
    pub fn merge(self, other: Self) -> Self {
        Self {
            confidence: self.confidence.max(other.confidence),
            categories: self.categories | other.categories,
            seen_at: self.seen_at.max(other.seen_at),
        }
    }
}

/// A claim and the address or range that it is about.
pub type SourceEntry = (Network, Claim);

crate::words! {
    /// What a source may say about its addresses instead of accusing them. A label is no evidence.
    pub enum Label {
        Tor = "tor",
    }
}

/// A named list, as its latest import left it.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Source {
    pub name: Name,
    /// With a label, the entries are in no score, blacklist or statistic.
    pub label: Option<Label>,
    pub import: ImportId,
    pub entries: usize,
    pub imported_at: Timestamp,
    pub expires_at: Timestamp,
}

/// A copy of a source that a later import replaced.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct FormerImport {
    pub imported_at: Timestamp,
    pub expires_at: Timestamp,
    /// The entries that only this copy or only the next one has, if there are any.
    pub difference: Option<ImportId>,
}
