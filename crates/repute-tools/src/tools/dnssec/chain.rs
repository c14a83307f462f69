//! The chain of trust: the zones from a trust anchor down to a name, each vouching for the next.

use futures_util::future::try_join_all;
use hickory_proto::dnssec::DigestType;
use hickory_proto::dnssec::rdata::{DNSKEY, DS};
use hickory_proto::rr::{Name, Record, RecordType};

use super::cuts::{self, Cut};
use super::keys::Key;
use super::record_set::RecordSet;
use super::verifier::{Signer, Verifier};
use super::{DnssecBreak, DnssecFault, DnssecProof, DnssecSignature, ask, spoken, written};
use crate::{Probe, ToolError};

/// Of keys in a zone, and of DS records for it. Each of the one is tried with each of the other.
const MOST_KEYS: usize = 16;

pub(super) struct Zone {
    pub(super) apex: Name,
    pub(super) ds: Vec<DS>,
    pub(super) keys: Vec<Key>,
    /// Why there is no DS.
    pub(super) proof: Option<DnssecProof>,
    /// The signature over the keys, if the chain reaches them.
    pub(super) signature: Option<DnssecSignature>,
    /// The DS that fits the key which signs the key set, or what is wrong with that signature.
    pub(super) right_ds: Option<Result<DS, DnssecBreak>>,
}

pub(super) struct Chain {
    /// From the anchor down. Those beyond a break are there to be shown.
    pub(super) above: Vec<Zone>,
    /// The zone that holds the name.
    pub(super) own: Zone,
    pub(super) broken: Option<DnssecBreak>,
}

impl Chain {
    pub(super) async fn to(
        probe: &Probe,
        verifier: &mut Verifier,
        name: &Name,
    ) -> Result<Self, ToolError> {
        let (top, anchors) = probe.toolbox.trust_anchors.above(name).ok_or_else(|| {
            ToolError::Upstream(format!("no trust anchor covers {}", written(name)))
        })?;
        let (top_keys, cuts) =
            tokio::try_join!(cuts::anchored_keys(probe, top), cuts::between(probe, top, name))?;
        let keys = cuts.iter().map(|cut| ask(probe, &cut.apex, RecordType::DNSKEY));
        let keys = try_join_all(Vec::from_iter(keys)).await?;

        let mut own = Zone::new(top, anchors.iter(), &top_keys.message.answers);
        own.enter(verifier, &top_keys.message.answers).map_err(|broken| {
            ToolError::Upstream(format!(
                "the keys of {} do not validate from the trust anchor ({}); check the anchor, the \
                 resolver and the clock",
                spoken(&broken.zone),
                broken.fault.word().replace('_', " ")
            ))
        })?;

        let mut chain = Self { above: Vec::new(), own, broken: None };
        for (cut, keys) in cuts.iter().zip(&keys) {
            chain.descend(verifier, cut, &keys.message.answers);
        }
        Ok(chain)
    }

    pub(super) fn zones(&self) -> impl Iterator<Item = &Zone> {
        self.above.iter().chain([&self.own])
    }

    fn descend(&mut self, verifier: &mut Verifier, cut: &Cut, keys: &[Record]) {
        let ds = RecordSet::find(&cut.ds.message.answers, &cut.apex, RecordType::DS);
        let mut child = Zone::new(&cut.apex, ds.records(), keys);
        if self.broken.is_none() {
            let vouched = if ds.is_empty() {
                Err(child.without_ds(verifier, self.own.signer(), &cut.ds.message.authorities))
            } else {
                verifier.verify(&ds, self.own.signer())
            };
            self.broken = vouched.and_then(|_| child.enter(verifier, keys)).err();
            if self.broken.is_some() {
                child.right_ds = child.fitting_ds(verifier, keys);
            }
        }
        self.above.push(std::mem::replace(&mut self.own, child));
    }
}

impl Zone {
    /// Keeps one record too many, so that [`Zone::enter`] can tell.
    fn new<'d>(apex: &Name, ds: impl Iterator<Item = &'d DS>, keys: &[Record]) -> Self {
        let keys = RecordSet::find(keys, apex, RecordType::DNSKEY);
        Self {
            apex: apex.clone(),
            ds: ds.take(MOST_KEYS + 1).cloned().collect(),
            keys: keys.records::<DNSKEY>().take(MOST_KEYS + 1).map(Key::new).collect(),
            proof: None,
            signature: None,
            right_ds: None,
        }
    }

    pub(super) fn signer(&self) -> Signer<'_> {
        Signer { zone: &self.apex, keys: &self.keys }
    }

    fn broken(&self, fault: DnssecFault, kind: RecordType) -> DnssecBreak {
        DnssecBreak::new(fault, &self.apex, &self.apex, kind)
    }

    /// Anyone on the path can drop a DS, so the chain ends in good order only on the parent's word.
    fn without_ds(
        &mut self,
        verifier: &mut Verifier,
        parent: Signer<'_>,
        section: &[Record],
    ) -> DnssecBreak {
        let proof = verifier.prove(section, parent, (&self.apex, RecordType::DS), |denial| {
            let proof = denial.of(&self.apex, RecordType::DS);
            proof.filter(|it| matches!(it, DnssecProof::UnsignedDelegation | DnssecProof::OptOut))
        });
        self.proof = proof.as_ref().ok().copied();
        proof.err().unwrap_or_else(|| self.broken(DnssecFault::NoDs, RecordType::DS))
    }

    /// Trusts the keys if one that a DS names has signed them.
    fn enter(&mut self, verifier: &mut Verifier, section: &[Record]) -> Result<(), DnssecBreak> {
        if self.keys.len().max(self.ds.len()) > MOST_KEYS {
            return Err(self.broken(DnssecFault::TooCostly, RecordType::DNSKEY));
        }
        let mut usable =
            Vec::from_iter(self.ds.iter().filter(|ds| ds.digest_type().is_supported()));
        if usable.is_empty() {
            return Err(self.broken(DnssecFault::UnsupportedAlgorithm, RecordType::DS));
        }
        if self.keys.is_empty() {
            return Err(self.broken(DnssecFault::NoKeys, RecordType::DNSKEY));
        }
        // RFC 4509: beside a better digest, SHA-1 does not count.
        if usable
            .iter()
            .any(|ds| ds.digest_type() != DigestType::SHA1 && ds.algorithm().is_supported())
        {
            usable.retain(|ds| ds.digest_type() != DigestType::SHA1);
        }
        let is_named = |key: &&Key| usable.iter().any(|ds| key.is_named_by(ds, &self.apex));
        let named = Vec::from_iter(self.keys.iter().filter(is_named).cloned());

        let set = RecordSet::find(section, &self.apex, RecordType::DNSKEY);
        match verifier.verify(&set, Signer { zone: &self.apex, keys: &named }) {
            Ok(signature) => self.signature = Some(signature),
            Err(broken) if named.is_empty() || broken.fault == DnssecFault::UnknownKey => {
                return Err(self.broken(DnssecFault::WrongDs, RecordType::DS));
            }
            Err(broken) => return Err(broken),
        }
        Ok(())
    }

    fn fitting_ds(
        &self,
        verifier: &mut Verifier,
        section: &[Record],
    ) -> Option<Result<DS, DnssecBreak>> {
        let set = RecordSet::find(section, &self.apex, RecordType::DNSKEY);
        let key = self.keys.iter().max_by_key(|key| {
            let signs = set.signatures.iter().any(|it| it.input().key_tag == key.tag);
            (key.may_sign(), signs, key.record.secure_entry_point())
        })?;
        match verifier.verify(&set, Signer { zone: &self.apex, keys: std::slice::from_ref(key) }) {
            Err(broken) if !broken.fault.is_ours() => Some(Err(broken)),
            _ => key.ds(&self.apex).map(Ok),
        }
    }
}
