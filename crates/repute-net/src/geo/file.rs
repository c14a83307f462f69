//! One MMDB file: its table, and what there is to tell about it.

use std::io;
use std::path::{Path, PathBuf};

use maxminddb::{MaxMindDbError, Reader};
use repute_core::Timestamp;

use super::Fields;
use super::table::Table;

/// The wording that DB-IP asks for.
pub const DBIP_CREDIT: &str = "IP Geolocation by DB-IP";

pub(super) struct GeoFile {
    pub(super) info: FileInfo,
    pub(super) table: Table,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct FileInfo {
    pub path: PathBuf,
    /// What the publisher calls the database, such as `GeoLite2-ASN`.
    pub database_type: String,
    pub built: Timestamp,
    pub provides: Fields,
    pub credit: Option<Credit>,
}

/// The line and link that a file's licence asks for wherever its data is shown.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Credit {
    pub text: &'static str,
    pub url: &'static str,
}

/// Why a file is of no use. The message is a clause to put after the name of the file.
#[derive(Debug, thiserror::Error)]
pub enum FileError {
    #[error("it cannot be read: {0}")]
    Unreadable(io::Error),
    #[error("it is damaged, or no MMDB file: {0}")]
    Damaged(String),
    #[error("it holds no country or AS data in a known layout")]
    UnknownLayout,
}

impl From<MaxMindDbError> for FileError {
    fn from(error: MaxMindDbError) -> Self {
        Self::Damaged(error.to_string())
    }
}

impl GeoFile {
    pub(super) fn parse(path: &Path, content: &[u8]) -> Result<Self, FileError> {
        let reader = Reader::from_source(content)?;
        let table = Table::read(&reader)?;
        let provides = table.fields();
        if provides == Fields::default() {
            return Err(FileError::UnknownLayout);
        }
        let metadata = reader.metadata();
        let info = FileInfo {
            path: path.to_owned(),
            database_type: metadata.database_type.clone(),
            built: Timestamp::from_unix(metadata.build_epoch.try_into().unwrap_or(i64::MAX)),
            provides,
            credit: Credit::for_file(&metadata.database_type, path),
        };
        Ok(Self { info, table })
    }
}

impl Credit {
    const DBIP: Self = Self { text: DBIP_CREDIT, url: "https://db-ip.com" };
    const GEOLITE2: Self = Self {
        text: "This product includes GeoLite2 data created by MaxMind",
        url: "https://www.maxmind.com",
    };
    const IPINFO: Self =
        Self { text: "IP address data powered by IPinfo", url: "https://ipinfo.io" };

    /// Repackaged data, such as ip-location-db's, names its publisher only in the file's name.
    fn for_file(database_type: &str, path: &Path) -> Option<Self> {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        Self::named_in(database_type).or_else(|| Self::named_in(&name))
    }

    fn named_in(label: &str) -> Option<Self> {
        let label = label.to_ascii_lowercase();
        // DB-IP comes first, because its types can end in `(compat=GeoLite2-ASN)`.
        [("dbip", Self::DBIP), ("ipinfo", Self::IPINFO), ("geolite2", Self::GEOLITE2)]
            .into_iter()
            .find_map(|(publisher, credit)| label.contains(publisher).then_some(credit))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_publisher_is_known_by_the_type_or_else_the_name() {
        let credit = |database_type, path| Credit::for_file(database_type, Path::new(path));
        assert_eq!(credit("DBIP-ASN-Lite (compat=GeoLite2-ASN)", "a.mmdb"), Some(Credit::DBIP));
        assert_eq!(credit("GeoLite2-City", "dbip.mmdb"), Some(Credit::GEOLITE2));
        assert_eq!(credit("ipinfo bundle_location_lite.mmdb", "a.mmdb"), Some(Credit::IPINFO));
        assert_eq!(credit("country ipvAll", "dbip-country.mmdb"), Some(Credit::DBIP));
        assert_eq!(credit("country ipvAll", "dbip/user-country.mmdb"), None);
    }
}
