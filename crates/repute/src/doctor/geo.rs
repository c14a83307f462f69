//! Whether the geo files load, and how old they are.

use std::path::Path;

use repute_core::{Period, Timestamp};
use repute_net::geo::{FileError, FileInfo, inspect};

use super::Finding;
use crate::settings::Settings;

/// Publishers renew theirs at least monthly.
const STALE_AFTER: Period = Period::days(90);
const UPDATE: &str = "Run `repute geo update`, or name newer files of your own in geo.paths.";

pub(super) fn examine(settings: &Settings, now: Timestamp) -> Vec<Finding> {
    let mut files = Vec::from_iter(settings.geo.paths.iter().flat_map(|path| inspect(path)));
    if settings.geo_folder().exists() {
        files.extend(inspect(&settings.geo_folder()));
    }
    let mut findings = Vec::from_iter(files.iter().map(|(path, file)| judge(path, file, now)));

    let provided = || files.iter().flat_map(|(_, file)| file).map(|file| file.provides);
    let lacking = match (provided().any(|has| has.country), provided().any(|has| has.asn)) {
        (true, true) => return findings,
        (true, false) => "AS numbers",
        (false, true) => "countries",
        (false, false) => "countries or AS numbers",
    };
    findings.push(Finding::warning(format!("no file gives {lacking}, so they are null"), UPDATE));
    findings
}

fn judge(path: &Path, file: &Result<FileInfo, FileError>, now: Timestamp) -> Finding {
    let path = path.display();
    match file {
        Ok(file) => {
            let fact = format!("{path} was built on {}", file.built.format("%Y-%m-%d"));
            let is_stale = now.since(file.built) > STALE_AFTER;
            if is_stale { Finding::warning(fact, UPDATE) } else { Finding::fine(fact) }
        }
        Err(error) => Finding::problem(
            format!("{path} is of no use, as {error}"),
            "Replace or remove the file, or mend geo.paths.",
        ),
    }
}
