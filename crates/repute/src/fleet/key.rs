//! The Ed25519 key that signs requests. Its file is PKCS #8 in PEM, as OpenSSL reads and writes it.

use std::fs::{self, OpenOptions};
use std::io::Write;
use std::os::unix::fs::OpenOptionsExt;
use std::path::Path;

use anyhow::{Context, Result, anyhow};
use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use repute_engine::entropy;
use ring::signature::{Ed25519KeyPair, KeyPair};

/// What precedes the 32 secret bytes in PKCS #8 (RFC 8410, section 7).
const PKCS8_START: &[u8] = b"\x30\x2e\x02\x01\x00\x30\x05\x06\x03\x2b\x65\x70\x04\x22\x04\x20";
const PEM_BEGIN: &str = "-----BEGIN PRIVATE KEY-----";
const PEM_END: &str = "-----END PRIVATE KEY-----";

pub(super) struct SigningKey(Ed25519KeyPair);

impl SigningKey {
    /// Makes a key and its file, which must not exist.
    pub(super) fn create(path: &Path) -> Result<Self> {
        let document = [PKCS8_START, &entropy::<32>()?].concat();
        let key = Self::from_pkcs8(&document).context("cannot make a key")?;
        let (public, private) = (key.public(), STANDARD.encode(document));
        let write = || {
            let mut file =
                OpenOptions::new().write(true).create_new(true).mode(0o600).open(path)?;
            writeln!(file, "Public key: {public}\n{PEM_BEGIN}\n{private}\n{PEM_END}")?;
            file.sync_all()
        };
        write().with_context(|| format!("cannot create {}", path.display()))?;
        Ok(key)
    }

    pub(super) fn read(path: &Path) -> Result<Self> {
        let text = fs::read_to_string(path)
            .with_context(|| format!("cannot read the signing key {}", path.display()))?;
        Self::from_pem(&text).ok_or_else(|| {
            anyhow!(
                "{} holds no Ed25519 private key; `repute fleet keygen` makes one",
                path.display()
            )
        })
    }

    /// In base64.
    pub(super) fn public(&self) -> String {
        STANDARD.encode(self.0.public_key())
    }

    /// In base64.
    pub(super) fn sign(&self, message: &[u8]) -> String {
        STANDARD.encode(self.0.sign(message))
    }

    fn from_pem(text: &str) -> Option<Self> {
        let (encoded, _) = text.split_once(PEM_BEGIN)?.1.split_once(PEM_END)?;
        Self::from_pkcs8(&STANDARD.decode(String::from_iter(encoded.split_whitespace())).ok()?)
    }

    fn from_pkcs8(document: &[u8]) -> Option<Self> {
        Ed25519KeyPair::from_pkcs8_maybe_unchecked(document).ok().map(Self)
    }
}
