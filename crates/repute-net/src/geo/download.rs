//! Fetching DB-IP's free databases.
//!
//! The file on disk is replaced last, and only by one that has been loaded in full.

use std::fmt;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use flate2::read::MultiGzDecoder;
use repute_core::{Period, Timestamp};

use super::FileError;
use super::file::GeoFile;
use crate::atomic_file;
use crate::http::{HttpClient, HttpError};

pub const DBIP_URL: &str = "https://download.db-ip.com/free";

const MOST_PACKED_BYTES: u64 = 64 << 20;
const MOST_UNPACKED_BYTES: u64 = 128 << 20;
const GZIP_MAGIC: &[u8] = &[0x1f, 0x8b];

/// One of the DB-IP Lite databases.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Edition {
    Country,
    Asn,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Downloaded {
    pub path: PathBuf,
    /// The month of the release, as `2026-01`.
    pub month: String,
    /// The size of the file on disk.
    pub bytes: u64,
}

#[derive(Debug, thiserror::Error)]
pub enum DownloadError {
    #[error(transparent)]
    Http(#[from] HttpError),
    #[error("there is no release for {month}, nor for the month before: {cause}")]
    NotPublished { month: String, cause: HttpError },
    #[error("the server sent something other than a gzip file, perhaps a web page")]
    NotGzip,
    #[error("the download is cut short or damaged: {0}")]
    Damaged(io::Error),
    #[error("the download unpacks to more than {0} bytes")]
    TooLarge(u64),
    #[error("the download is of no use, as {0}")]
    Unusable(FileError),
    #[error("the download holds no {0} data")]
    WrongEdition(Edition),
    #[error("cannot write {}: {cause}", path.display())]
    Write { path: PathBuf, cause: io::Error },
}

impl Edition {
    pub const ALL: [Self; 2] = [Self::Country, Self::Asn];
}

/// Prints as in DB-IP's file names.
impl fmt::Display for Edition {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Country => "country",
            Self::Asn => "asn",
        })
    }
}

/// Puts the latest release of `edition` into `folder`, which is created if need be. On any failure
/// the file there stays as it was.
///
/// `progress` is told the bytes received so far, and the total if the server gave one.
pub async fn download(
    client: &HttpClient,
    base_url: &str,
    edition: Edition,
    folder: &Path,
    now: Timestamp,
    progress: &mut (dyn FnMut(u64, Option<u64>) + Send),
) -> Result<Downloaded, DownloadError> {
    let base_url = base_url.trim_end_matches('/');
    let url = |month: &str| format!("{base_url}/dbip-{edition}-lite-{month}.mmdb.gz");
    let (this_month, last_month) = (month_of(now), month_before(now));

    // A month's release appears some time into that month.
    let (month, response) = match client.get(&url(&this_month)).await {
        Err(error) if error.is_not_found() => match client.get(&url(&last_month)).await {
            Err(cause) if cause.is_not_found() => {
                return Err(DownloadError::NotPublished { month: this_month, cause });
            }
            response => (last_month, response?),
        },
        response => (this_month, response?),
    };
    let packed = response.read(MOST_PACKED_BYTES, progress).await?;

    let path = folder.join(format!("dbip-{edition}-lite.mmdb"));
    let target = path.clone();
    match tokio::task::spawn_blocking(move || install(&packed, edition, &target)).await {
        Ok(installed) => Ok(Downloaded { path, month, bytes: installed? }),
        Err(interrupted) => Err(DownloadError::Write { path, cause: interrupted.into() }),
    }
}

fn install(packed: &[u8], edition: Edition, path: &Path) -> Result<u64, DownloadError> {
    let content = unpack(packed, MOST_UNPACKED_BYTES)?;
    let provides = GeoFile::parse(path, &content).map_err(DownloadError::Unusable)?.info.provides;
    let as_ordered = match edition {
        Edition::Country => provides.country,
        Edition::Asn => provides.asn,
    };
    if !as_ordered {
        return Err(DownloadError::WrongEdition(edition));
    }
    atomic_file::write(path, &content)
        .map_err(|cause| DownloadError::Write { path: path.to_owned(), cause })?;
    Ok(content.len() as u64)
}

fn unpack(packed: &[u8], most_bytes: u64) -> Result<Vec<u8>, DownloadError> {
    if !packed.starts_with(GZIP_MAGIC) {
        return Err(DownloadError::NotGzip);
    }
    let mut content = Vec::new();
    let mut decoder = MultiGzDecoder::new(packed).take(most_bytes + 1);
    decoder.read_to_end(&mut content).map_err(DownloadError::Damaged)?;
    if content.len() as u64 > most_bytes {
        Err(DownloadError::TooLarge(most_bytes))
    } else {
        Ok(content)
    }
}

fn month_of(moment: Timestamp) -> String {
    moment.format("%Y-%m").to_string()
}

fn month_before(moment: Timestamp) -> String {
    let month = month_of(moment);
    let days = std::iter::successors(Some(moment), |day| Some(day.minus(Period::DAY)));
    days.take(32).map(month_of).find(|earlier| *earlier != month).unwrap_or(month)
}

#[cfg(test)]
mod tests {
    use flate2::Compression;
    use flate2::read::GzEncoder;
    use repute_core::testing::time;

    use super::*;

    #[test]
    fn the_month_before_is_found_from_any_day() {
        assert_eq!(month_before(time("2026-01-01T00:00:00Z")), "2025-12");
        assert_eq!(month_before(time("2026-03-01T00:00:00Z")), "2026-02");
        assert_eq!(month_before(time("2026-03-31T23:59:59Z")), "2026-02");
    }

    #[test]
    fn unpacking_stops_at_the_cap() {
        let mut packed = Vec::new();
        GzEncoder::new(&[0; 1000][..], Compression::fast()).read_to_end(&mut packed).unwrap();
        assert_eq!(unpack(&packed, 1000).unwrap().len(), 1000);
        assert!(matches!(unpack(&packed, 999), Err(DownloadError::TooLarge(999))));
    }
}
