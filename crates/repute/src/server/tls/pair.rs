//! A certificate chain and its key, from their files to something that can shake hands.

use std::fs::File;
use std::io::Read;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail, ensure};
use repute_core::Timestamp;
use rustls::client::verify_server_cert_signed_by_trust_anchor;
use rustls::pki_types::pem::{self, PemObject};
use rustls::pki_types::{CertificateDer, PrivateKeyDer, UnixTime};
use rustls::server::ParsedCertificate;
use rustls::{CertificateError, Error, RootCertStore, ServerConfig};
use tokio_rustls::TlsAcceptor;

use super::TlsSettings;

const MOST_FILE_BYTES: u64 = 1 << 20;

/// What the two files held at one moment.
#[derive(Clone, PartialEq, Eq)]
pub(super) struct Contents {
    certificate: Vec<u8>,
    key: Vec<u8>,
}

pub(super) struct Pair {
    pub(super) acceptor: TlsAcceptor,
    pub(super) expires_at: Timestamp,
}

impl Contents {
    pub(super) fn read(files: &TlsSettings) -> Result<Self> {
        let read = |setting, path: &Path| {
            read_small(path).with_context(|| format!("cannot read {} ({setting})", path.display()))
        };
        Ok(Self {
            certificate: read("tls.certificate", &files.certificate)?,
            key: read("tls.key", &files.key)?,
        })
    }

    pub(super) fn parse(&self, files: &TlsSettings) -> Result<Pair> {
        let (chain_file, key_file) = (files.certificate.display(), files.key.display());
        let (chain, expires_at) = chain(&repute_formats::decode(&self.certificate))
            .with_context(|| format!("cannot use {chain_file} (tls.certificate)"))?;
        let key = key(&repute_formats::decode(&self.key))
            .with_context(|| format!("cannot use {key_file} (tls.key)"))?;

        let builder = ServerConfig::builder_with_provider(repute_net::http::crypto_provider())
            .with_safe_default_protocol_versions()?;
        let mut config = match builder.with_no_client_auth().with_single_cert(chain, key) {
            Ok(config) => config,
            Err(Error::InconsistentKeys(_)) => {
                bail!("the key in {key_file} is not that of the first certificate in {chain_file}")
            }
            Err(error) => bail!(
                "cannot use {key_file} (tls.key), which must be RSA of 2048 to 4096 bits, \
                 ECDSA on P-256 or P-384, or Ed25519: {error}"
            ),
        };
        config.alpn_protocols = vec![b"http/1.1".into(), b"http/1.0".into()];
        Ok(Pair { acceptor: Arc::new(config).into(), expires_at })
    }
}

fn read_small(path: &Path) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    File::open(path)?.take(MOST_FILE_BYTES + 1).read_to_end(&mut bytes)?;
    ensure!(bytes.len() as u64 <= MOST_FILE_BYTES, "it is larger than 1 MiB");
    Ok(bytes)
}

/// The certificates, and when the first expires.
fn chain(text: &str) -> Result<(Vec<CertificateDer<'static>>, Timestamp)> {
    let chain: Vec<_> = CertificateDer::pem_slice_iter(text.as_bytes())
        .collect::<Result<_, _>>()
        .map_err(broken)?;
    let first = chain.first().context("it holds no certificate in PEM form")?;
    let expires_at = expiry(first).context("its first certificate is not valid X.509 v3")?;
    Ok((chain, expires_at))
}

fn key(text: &str) -> Result<PrivateKeyDer<'static>> {
    ensure!(!text.contains("ENCRYPTED"), "it has a passphrase; `openssl pkey` takes that off");
    PrivateKeyDer::from_pem_slice(text.as_bytes()).map_err(broken)
}

/// The parser's own words could quote a key.
fn broken(error: pem::Error) -> anyhow::Error {
    match error {
        pem::Error::NoItemsFound => anyhow!("it holds no private key in PEM form"),
        _ => anyhow!("it is cut short or damaged"),
    }
}

/// rustls tells a certificate's end only when it has passed, so this asks about the end of time.
fn expiry(certificate: &CertificateDer<'_>) -> Option<Timestamp> {
    let never = UnixTime::since_unix_epoch(Duration::MAX);
    let (parsed, nobody) = (ParsedCertificate::try_from(certificate).ok()?, RootCertStore::empty());
    match verify_server_cert_signed_by_trust_anchor(&parsed, &nobody, &[], never, &[]) {
        Err(Error::InvalidCertificate(CertificateError::ExpiredContext { not_after, .. })) => {
            Some(Timestamp::from_unix(not_after.as_secs().cast_signed()))
        }
        _ => None,
    }
}
