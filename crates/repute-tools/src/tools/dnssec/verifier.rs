//! Checks signatures, and only so many: a hostile zone can pair hundreds of them with keys that
//! share one tag.

use hickory_proto::dnssec::Verifier as _;
use hickory_proto::dnssec::rdata::{RRSIG, SigInput};
use hickory_proto::rr::{Name, Record, RecordType, SerialNumber};
use repute_core::Timestamp;
use serde::Serialize;
use utoipa::ToSchema;

use super::denial::Denial;
use super::keys::Key;
use super::record_set::RecordSet;
use super::{DnssecBreak, DnssecFault};

/// A domain needs about twenty, and five more for each alias.
const MOST_VERIFICATIONS: u32 = 128;

/// A signature that is valid.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, ToSchema)]
pub struct DnssecSignature {
    pub key_tag: u16,
    #[schema(value_type = String, format = DateTime)]
    pub valid_from: Timestamp,
    #[schema(value_type = String, format = DateTime)]
    pub valid_until: Timestamp,
    /// How many labels of the name it covers: fewer than all if a wildcard made the record.
    pub labels: u8,
}

/// A zone, and the keys that are believed to speak for it.
#[derive(Clone, Copy)]
pub(super) struct Signer<'z> {
    pub(super) zone: &'z Name,
    pub(super) keys: &'z [Key],
}

pub(super) struct Verifier {
    now: Timestamp,
    left: u32,
}

impl Verifier {
    pub(super) fn new(now: Timestamp) -> Self {
        Self { now, left: MOST_VERIFICATIONS }
    }

    /// One valid signature is enough. Without one, the most telling fault is named.
    pub(super) fn verify(
        &mut self,
        set: &RecordSet<'_>,
        signer: Signer<'_>,
    ) -> Result<DnssecSignature, DnssecBreak> {
        let is_bare = set.signatures.is_empty();
        let mut worst =
            (if is_bare { DnssecFault::NoSignature } else { DnssecFault::UnknownKey }, None);
        for signature in set.signatures.iter().filter(|it| is_in_scope(it.input(), set, signer)) {
            let named = (signature.input().key_tag, signature.input().algorithm);
            for key in
                signer.keys.iter().filter(|it| it.may_sign() && (it.tag, it.algorithm()) == named)
            {
                match self.check(set, signature, key) {
                    Ok(valid) => return Ok(valid),
                    Err(fault) => worst = worst.min(fault),
                }
            }
        }
        let (fault, date) = worst;
        Err(DnssecBreak { date, ..DnssecBreak::new(fault, signer.zone, set.name, set.kind) })
    }

    /// What `claim` reads from those NSEC and NSEC3 records in `section` that the signer signed.
    /// `name` and `kind` are what the claim is about.
    pub(super) fn prove<T>(
        &mut self,
        section: &[Record],
        signer: Signer<'_>,
        (name, kind): (&Name, RecordType),
        claim: impl FnOnce(&Denial<'_>) -> Option<T>,
    ) -> Result<T, DnssecBreak> {
        let broken = |fault| DnssecBreak::new(fault, signer.zone, name, kind);
        let (mut signed, mut faults) = (Vec::new(), vec![broken(DnssecFault::Unproven)]);
        for record in Denial::candidates(section) {
            // A zone and its parent each have an NSEC at the apex, so each record stands alone.
            let mut set = RecordSet::find(section, &record.name, record.record_type());
            set.data = vec![&record.data];
            match self.verify(&set, signer) {
                Ok(_) => signed.push(record),
                Err(fault) => faults.push(fault),
            }
        }
        let denial = Denial::new(signed).ok_or_else(|| broken(DnssecFault::TooCostly))?;
        claim(&denial).ok_or_else(|| {
            faults.sort_by_key(|it| it.fault);
            faults.swap_remove(0)
        })
    }

    fn check(
        &mut self,
        set: &RecordSet<'_>,
        signature: &RRSIG,
        key: &Key,
    ) -> Result<DnssecSignature, (DnssecFault, Option<Timestamp>)> {
        let input = signature.input();
        let (valid_from, valid_until) =
            (self.date(input.sig_inception), self.date(input.sig_expiration));
        if valid_until < self.now {
            return Err((DnssecFault::Expired, Some(valid_until)));
        }
        if valid_from > self.now {
            return Err((DnssecFault::NotYetValid, Some(valid_from)));
        }
        if !key.can_be_checked() {
            return Err((DnssecFault::UnsupportedAlgorithm, None));
        }
        self.left = self.left.checked_sub(1).ok_or((DnssecFault::TooCostly, None))?;
        set.signed_bytes(input)
            .and_then(|bytes| key.record.verify(&bytes, signature.sig()))
            .map_err(|_| (DnssecFault::Tampered, None))?;
        Ok(DnssecSignature { key_tag: key.tag, valid_from, valid_until, labels: input.num_labels })
    }

    /// A signature's dates wrap around, and mean the moment nearest to now.
    fn date(&self, serial: SerialNumber) -> Timestamp {
        let ahead = serial.get().wrapping_sub(self.now.unix() as u32).cast_signed();
        Timestamp::from_unix(self.now.unix() + i64::from(ahead))
    }
}

/// A zone signs only its own names, and no wildcard can make a link of the chain or of a proof.
fn is_in_scope(input: &SigInput, set: &RecordSet<'_>, signer: Signer<'_>) -> bool {
    use RecordType::{DNAME, DNSKEY, DS, NSEC, NSEC3};
    let is_link = matches!(set.kind, DS | DNSKEY | DNAME | NSEC | NSEC3);
    let fewest_labels = if is_link { set.name.num_labels() } else { signer.zone.num_labels() };
    input.signer_name == *signer.zone
        && signer.zone.zone_of(set.name)
        && (fewest_labels..=set.name.num_labels()).contains(&input.num_labels)
}
