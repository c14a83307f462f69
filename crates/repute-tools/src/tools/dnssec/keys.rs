//! A zone's keys, and the DS records by which its parent vouches for them.

use hickory_proto::dnssec::rdata::{DNSKEY, DS};
use hickory_proto::dnssec::{Algorithm, DigestType, PublicKey};
use hickory_proto::rr::Name;
use repute_core::text::cut;
use serde::Serialize;
use utoipa::ToSchema;

/// Holds an RSA key of 8192 bits.
const MOST_RECORD_BYTES: usize = 1_400;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, ToSchema)]
pub struct DnssecKey {
    pub key_tag: u16,
    /// 257 for a key-signing key, 256 for a zone-signing key.
    pub flags: u16,
    pub algorithm: u8,
    #[schema(example = "ECDSAP256SHA256")]
    pub algorithm_name: &'static str,
    /// The size of an RSA key. Null for other algorithms.
    #[schema(required)]
    pub bits: Option<usize>,
    /// As a zone file writes it.
    pub record: String,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, ToSchema)]
pub struct DnssecDs {
    pub key_tag: u16,
    pub algorithm: u8,
    pub digest_type: u8,
    /// Whether the zone has the key. Null if the digest type is one that we cannot compute.
    #[schema(required)]
    pub matches_key: Option<bool>,
    /// As a zone file writes it.
    pub record: String,
}

#[derive(Debug, Clone)]
pub(super) struct Key {
    pub(super) tag: u16,
    pub(super) record: DNSKEY,
}

impl Key {
    pub(super) fn new(record: &DNSKEY) -> Self {
        Self { tag: record.calculate_key_tag().unwrap_or(0), record: record.clone() }
    }

    pub(super) fn algorithm(&self) -> Algorithm {
        self.record.public_key().algorithm()
    }

    pub(super) fn may_sign(&self) -> bool {
        self.record.zone_key() && !self.record.revoke()
    }

    /// Whether a signature that does not verify is the zone's fault, and not our library's limit.
    pub(super) fn can_be_checked(&self) -> bool {
        self.algorithm().is_supported()
            && self.rsa_bits().is_none_or(|bits| (1_024..=8_192).contains(&bits))
    }

    pub(super) fn is_named_by(&self, ds: &DS, zone: &Name) -> bool {
        (ds.key_tag(), ds.algorithm()) == (self.tag, self.algorithm())
            && ds.covers(zone, &self.record).unwrap_or(false)
    }

    /// The record that a parent should publish for this key.
    pub(super) fn ds(&self, zone: &Name) -> Option<DS> {
        let digest = self.record.to_digest(zone, DigestType::SHA256).ok()?;
        Some(DS::new(self.tag, self.algorithm(), DigestType::SHA256, digest.as_ref().into()))
    }

    /// RFC 3110: the exponent's length, the exponent, the modulus.
    fn rsa_bits(&self) -> Option<usize> {
        if !matches!(u8::from(self.algorithm()), 1 | 5 | 7 | 8 | 10) {
            return None;
        }
        let modulus = match self.record.public_key().public_bytes() {
            [0, high, low, rest @ ..] => rest.get(u16::from_be_bytes([*high, *low]).into()..)?,
            [length, rest @ ..] => rest.get(usize::from(*length)..)?,
            [] => return None,
        };
        Some(8 * modulus.len())
    }
}

impl From<&Key> for DnssecKey {
    fn from(key: &Key) -> Self {
        let algorithm = u8::from(key.algorithm());
        Self {
            key_tag: key.tag,
            flags: key.record.flags(),
            algorithm,
            algorithm_name: match algorithm {
                6 => "DSA-NSEC3-SHA1",
                12 => "ECC-GOST",
                16 => "ED448",
                _ => key.algorithm().as_str(),
            },
            bits: key.rsa_bits(),
            record: cut(&key.record.to_string(), MOST_RECORD_BYTES).into(),
        }
    }
}

impl DnssecDs {
    pub(super) fn new(ds: &DS, zone: &Name, keys: &[Key]) -> Self {
        Self {
            key_tag: ds.key_tag(),
            algorithm: ds.algorithm().into(),
            digest_type: ds.digest_type().into(),
            matches_key: (ds.digest_type().is_supported())
                .then(|| keys.iter().any(|key| key.is_named_by(ds, zone))),
            record: cut(&ds.to_string(), MOST_RECORD_BYTES).into(),
        }
    }
}
