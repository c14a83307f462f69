//! Signs small zones, and serves them as a resolver that does not validate would.

use std::collections::{BTreeMap, BTreeSet};

use hickory_proto::dnssec::rdata::{DNSKEY, DS, NSEC, NSEC3, RRSIG, SigInput};
use hickory_proto::dnssec::{Algorithm, DigestType, Nsec3HashAlgorithm, PublicKeyBuf, TBS};
use hickory_proto::op::{Message, ResponseCode};
use hickory_proto::rr::{DNSClass, Name, RData, Record, RecordData, RecordType};
use itertools::Itertools;
use repute_core::testing::time;
use ring::digest::{SHA256, digest};
use ring::signature::{Ed25519KeyPair, KeyPair};

use crate::tools::dnssec::denial::base32;

pub(super) fn name(text: &str) -> Name {
    let mut name = Name::from_ascii(text).unwrap();
    name.set_fqdn(true);
    name
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Style {
    Unsigned,
    Nsec,
    Nsec3 { iterations: u16, opt_out: bool },
}

#[derive(Clone)]
pub(super) struct TestZone {
    pub(super) apex: Name,
    pub(super) records: Vec<Record>,
    pub(super) style: Style,
    /// What the keys claim to be. They are always Ed25519.
    pub(super) algorithm: Algorithm,
    pub(super) valid: [&'static str; 2],
}

impl TestZone {
    pub(super) fn new(apex: &str, style: Style) -> Self {
        let valid = ["2026-05-20T00:00:00Z", "2026-06-20T00:00:00Z"];
        Self { apex: name(apex), records: Vec::new(), style, algorithm: Algorithm::ED25519, valid }
            .with(apex, RecordType::SOA, "ns.invalid. ops.invalid. 1 2 3 4 5")
            .with(apex, RecordType::NS, "ns.invalid.")
    }

    pub(super) fn with(self, owner: &str, kind: RecordType, data: &str) -> Self {
        self.with_data(name(owner), RData::try_from_str(kind, data).unwrap())
    }

    pub(super) fn with_data(mut self, owner: Name, data: RData) -> Self {
        self.records.push(Record::from_rdata(owner, 300, data));
        self
    }

    pub(super) fn delegating(self, child: &Name, ds: &[DS]) -> Self {
        let zone = self.with(&child.to_ascii(), RecordType::NS, "ns.invalid.");
        ds.iter().fold(zone, |zone, ds| zone.with_data(child.clone(), ds.clone().into_rdata()))
    }

    /// Each zone has its own key for each value of the flags, the same in every run.
    fn key(&self, flags: u16) -> (Ed25519KeyPair, DNSKEY) {
        let seed = digest(&SHA256, format!("{} {flags}", self.apex).as_bytes());
        let pair = Ed25519KeyPair::from_seed_unchecked(seed.as_ref()).unwrap();
        let public = PublicKeyBuf::new(pair.public_key().as_ref().into(), self.algorithm);
        (pair, DNSKEY::with_flags(flags, public))
    }

    pub(super) fn ds_of(&self, flags: u16, digest_type: DigestType) -> DS {
        let (_, key) = self.key(flags);
        let digest = key.to_digest(&self.apex, digest_type).unwrap().as_ref().into();
        DS::new(key.calculate_key_tag().unwrap(), self.algorithm, digest_type, digest)
    }

    pub(super) fn ds(&self) -> DS {
        self.ds_of(257, DigestType::SHA256)
    }

    pub(super) fn signed(mut self) -> Self {
        if self.style == Style::Unsigned {
            return self;
        }
        for flags in [257, 256] {
            let (apex, key) = (self.apex.clone(), self.key(flags).1);
            self = self.with_data(apex, key.into());
        }
        self.records.extend(self.denials());
        let sets = self.records.iter().map(|it| (it.name.clone(), it.record_type())).unique();
        let own = sets.filter(|(owner, kind)| *kind != RecordType::NS || *owner == self.apex);
        let signatures = Vec::from_iter(own.map(|(owner, kind)| self.signature(owner, kind)));
        self.records.extend(signatures);
        self
    }

    fn signature(&self, owner: Name, kind: RecordType) -> Record {
        let (pair, key) = self.key(if kind == RecordType::DNSKEY { 257 } else { 256 });
        let [sig_inception, sig_expiration] = self.valid.map(|it| (time(it).unix() as u32).into());
        let input = SigInput {
            type_covered: kind,
            algorithm: self.algorithm,
            num_labels: owner.num_labels(),
            original_ttl: 300,
            sig_expiration,
            sig_inception,
            key_tag: key.calculate_key_tag().unwrap(),
            signer_name: self.apex.clone(),
        };
        let bytes = TBS::from_input(&owner, DNSClass::IN, &input, self.records.iter()).unwrap();
        let signature = RRSIG::from_sig(input, pair.sign(bytes.as_ref()).as_ref().into());
        Record::from_rdata(owner, 300, signature.into_rdata())
    }

    pub(super) fn denials(&self) -> Vec<Record> {
        let mut types = BTreeMap::<Name, BTreeSet<RecordType>>::new();
        for record in &self.records {
            types.entry(record.name.clone()).or_default().insert(record.record_type());
        }
        let Style::Nsec3 { iterations, opt_out } = self.style else {
            let links = types.iter().zip(types.keys().cycle().skip(1));
            return Vec::from_iter(links.map(|((owner, types), next)| {
                let nsec = NSEC::new_cover_self(next.clone(), types.clone());
                Record::from_rdata(owner.clone(), 300, nsec.into_rdata())
            }));
        };
        types.retain(|_, types| !(opt_out && types.iter().eq(&[RecordType::NS])));
        for owner in Vec::from_iter(types.keys().cloned()) {
            for labels in self.apex.iter().count()..owner.iter().count() {
                types.entry(owner.trim_to(labels)).or_default();
            }
        }
        let sha1 = Nsec3HashAlgorithm::SHA1;
        let hashed = BTreeMap::from_iter(types.into_iter().map(|(owner, types)| {
            (sha1.hash(b"salt", &owner, iterations).unwrap().as_ref().to_vec(), types)
        }));
        let links = hashed.iter().zip(hashed.keys().cycle().skip(1));
        Vec::from_iter(links.map(|((hash, types), next)| {
            let (salt, next, types) = (b"salt".into(), next.clone(), types.clone());
            let nsec3 = NSEC3::try_new(sha1, opt_out, iterations, salt, next, types).unwrap();
            let owner = self.apex.prepend_label(base32(hash)).unwrap();
            Record::from_rdata(owner, 300, nsec3.into_rdata())
        }))
    }

    /// With their signatures.
    fn sets(&self, wanted: impl Fn(&Name, RecordType) -> bool) -> Vec<Record> {
        self.records.iter().filter(|it| wanted(&it.name, subject(it))).cloned().collect()
    }
}

/// A record's type, or the type that it signs.
pub(super) fn subject(record: &Record) -> RecordType {
    RRSIG::try_borrow(&record.data).map_or(record.record_type(), |it| it.input().type_covered)
}

/// Where a proof is due, it gives all of the zone's.
pub(super) fn resolve(zones: &[TestZone], asked: &Name, kind: RecordType, response: &mut Message) {
    let holder = if kind == RecordType::DS { asked.base_name() } else { asked.clone() };
    let zone =
        zones.iter().filter(|it| it.apex.zone_of(&holder)).max_by_key(|it| &it.apex).unwrap();
    let exists = |name: &Name| zone.records.iter().any(|record| name.zone_of(&record.name));
    let closest =
        (0..=asked.iter().count()).rev().map(|it| asked.trim_to(it)).find(exists).unwrap();
    let source = if closest == *asked { closest } else { closest.prepend_label("*").unwrap() };

    let mut found =
        zone.sets(|owner, it| *owner == source && [kind, RecordType::CNAME].contains(&it));
    if found.is_empty() || source != *asked {
        response.add_authorities(
            zone.sets(|_, it| [RecordType::NSEC, RecordType::NSEC3].contains(&it)),
        );
    }
    if !exists(&source) {
        response.metadata.response_code = ResponseCode::NXDomain;
    }
    found.iter_mut().for_each(|record| record.name = asked.clone());
    response.add_answers(found.clone());
    if let Some(RData::CNAME(alias)) = found.first().map(|record| &record.data)
        && kind != RecordType::CNAME
        && response.answers.len() < 8
    {
        resolve(zones, alias, kind, response);
    }
}
