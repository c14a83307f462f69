//! What the operator can set about connections. `docs/overload.md` explains how they work together.

use anyhow::{Result, ensure};
use repute_core::Period;
use serde::{Deserialize, Serialize};

/// For the database, the diagnostics' sockets and all else that is not a client's connection.
const MOST_SPARE_FILES: u64 = 2_048;
/// With fewer, the lanes could take them all.
const FEWEST_CONNECTIONS: usize = 8;

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Limits {
    /// A further connection takes the place of one that waits for its client.
    pub(super) most_connections: usize,
    /// For the request line and all headers together.
    pub(super) most_header_bytes: usize,
    /// For the large bodies of all requests under way.
    pub(super) most_buffered_bytes: usize,
    /// How long a client may take for a handshake, for its headers, or to begin its next request.
    pub(super) header_timeout: Period,
    /// How long a client may read nothing of an answer.
    pub(super) send_timeout: Period,
    /// How long requests under way may delay a shutdown.
    pub(super) shutdown_timeout: Period,
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            most_connections: 10_000,
            most_header_bytes: 32 * 1_024,
            most_buffered_bytes: 128 * 1_024 * 1_024,
            header_timeout: Period::seconds(30),
            send_timeout: Period::seconds(30),
            shutdown_timeout: Period::seconds(10),
        }
    }
}

impl Limits {
    pub(crate) fn check(&self) -> Result<()> {
        ensure!(
            self.most_connections >= FEWEST_CONNECTIONS,
            "the setting http.most_connections must be at least {FEWEST_CONNECTIONS}"
        );
        Ok(())
    }

    /// Raises the process's limit on open files as far as it may, and allows no more connections
    /// than fit under that.
    pub(super) fn within_open_files(&self) -> Self {
        let wanted = (self.most_connections as u64).saturating_add(MOST_SPARE_FILES);
        let files = rlimit::increase_nofile_limit(wanted).unwrap_or(wanted);
        let room = (files - MOST_SPARE_FILES.min(files / 4)) as usize;
        if room < self.most_connections {
            tracing::warn!(
                "the limit of {files} open files leaves room for only {room} connections; \
                 raise it to {wanted}, or lower http.most_connections"
            );
        }
        Self { most_connections: room.min(self.most_connections), ..self.clone() }
    }
}
