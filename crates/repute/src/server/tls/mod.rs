//! HTTPS from certificate files, which are read again when they are renewed.
//!
//! The files are compared by their content, so it does not matter how they are replaced: written
//! in place, renamed over, or behind a link that is turned elsewhere.

mod pair;

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use anyhow::{Result, anyhow, ensure};
use parking_lot::RwLock;
use repute_core::Timestamp;
use repute_engine::Clock;
use serde::{Deserialize, Serialize};
use tokio::task::spawn_blocking;
use tokio::time::sleep;
use tokio_rustls::TlsAcceptor;

use self::pair::{Contents, Pair};

const LOOK_EVERY: Duration = Duration::from_secs(1);

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct TlsSettings {
    /// The whole chain, with the server's own certificate first. Empty for plain HTTP.
    certificate: PathBuf,
    key: PathBuf,
    /// Whether browsers are told to use only HTTPS, if `public_url` does.
    pub(crate) hsts: bool,
}

impl Default for TlsSettings {
    fn default() -> Self {
        Self { certificate: PathBuf::new(), key: PathBuf::new(), hsts: true }
    }
}

impl TlsSettings {
    pub fn is_on(&self) -> bool {
        !self.certificate.as_os_str().is_empty()
    }

    /// Opens no file: most commands run as someone who may not read the key.
    pub(crate) fn check(&self) -> Result<()> {
        let has_key = !self.key.as_os_str().is_empty();
        ensure!(self.is_on() == has_key, "set both tls.certificate and tls.key, or neither");
        Ok(())
    }

    /// Reads both files as a server would, and says when the certificate expires.
    pub(crate) fn try_out(&self) -> Result<Timestamp> {
        Ok(Contents::read(self)?.parse(self)?.expires_at)
    }
}

pub(super) struct Tls {
    files: TlsSettings,
    clock: Clock,
    at_start: Contents,
    in_use: RwLock<Pair>,
    is_renewal_refused: AtomicBool,
}

impl Tls {
    pub(super) fn load(files: &TlsSettings, clock: Clock) -> Result<Option<Arc<Self>>> {
        if !files.is_on() {
            return Ok(None);
        }
        let at_start = Contents::read(files)?;
        let in_use = at_start.parse(files)?.into();
        let tls = Self {
            files: files.clone(),
            clock,
            at_start,
            in_use,
            is_renewal_refused: false.into(),
        };
        tls.announce();
        Ok(Some(Arc::new(tls)))
    }

    pub(super) fn acceptor(&self) -> TlsAcceptor {
        self.in_use.read().acceptor.clone()
    }

    pub(super) fn expires_at(&self) -> Timestamp {
        self.in_use.read().expires_at
    }

    /// Whether the files hold something that could not be used.
    pub(super) fn is_renewal_refused(&self) -> bool {
        self.is_renewal_refused.load(Relaxed)
    }

    /// Judges a change once it has held still from one look to the next. A chain that is being
    /// written could otherwise pass without its last certificates.
    pub(super) async fn follow_renewals(self: Arc<Self>) {
        let mut judged = Ok(self.at_start.clone());
        let mut last_seen = judged.clone();
        loop {
            sleep(LOOK_EVERY).await;
            let files = self.files.clone();
            let Ok(seen) = spawn_blocking(move || Contents::read(&files)).await else { return };
            let seen = seen.map_err(|error| format!("{error:#}"));
            if seen == last_seen && seen != judged {
                judged = seen.clone();
                let contents = seen.clone().map_err(|cause| anyhow!(cause));
                self.adopt(contents.and_then(|contents| contents.parse(&self.files)));
            }
            last_seen = seen;
        }
    }

    fn adopt(&self, renewal: Result<Pair>) {
        self.is_renewal_refused.store(renewal.is_err(), Relaxed);
        match renewal {
            Ok(pair) => {
                *self.in_use.write() = pair;
                self.announce();
            }
            Err(error) => {
                tracing::error!(cause = format!("{error:#}"), "keeping the old certificate");
            }
        }
    }

    /// An expired one is served all the same: its renewal then mends things without a restart.
    fn announce(&self) {
        let (file, expires_at) = (self.files.certificate.display(), self.expires_at());
        if expires_at < self.clock.now() {
            tracing::warn!(%file, %expires_at, "serving a certificate that has expired");
        } else {
            tracing::info!(%file, %expires_at, "serving a certificate");
        }
    }
}
