//! What NSEC and NSEC3 records prove to be absent (RFC 4035, 5.4 and RFC 5155, 8).
//!
//! Each says which types one name has, and that no name lies between it and the next. NSEC3 says
//! so about hashes. From there on the reasoning is the same.

use hickory_proto::dnssec::rdata::{NSEC, NSEC3};
use hickory_proto::rr::{Name, Record, RecordData, RecordType, RecordTypeSet};
use utoipa::ToSchema;

/// A proof needs three, and a few more can come along with aliases.
const MOST_RECORDS: usize = 8;
/// Resolvers, too, give up here at the latest (RFC 9276).
const MOST_ITERATIONS: u16 = 150;
/// The type by which an online signer marks a name that does not exist (RFC 9824).
const NXNAME: u16 = 128;

repute_core::words! {
    /// What signed NSEC or NSEC3 records show.
    #[derive(ToSchema)]
    #[schema(rename_all = "snake_case")]
    pub enum DnssecProof {
        NoSuchName = "no_such_name",
        NoRecords = "no_records",
        /// The name is delegated without a DS.
        UnsignedDelegation = "unsigned_delegation",
        /// The name lies in a span where nothing is signed.
        OptOut = "opt_out",
    }
}

pub(super) struct Denial<'m> {
    plain: Vec<(&'m Name, &'m NSEC)>,
    /// With the hash of the owner, in base 32. All are hashed alike.
    hashed: Vec<(Vec<u8>, &'m NSEC3)>,
}

impl<'m> Denial<'m> {
    pub(super) fn candidates(section: &'m [Record]) -> impl Iterator<Item = &'m Record> {
        let is_denial =
            |it: &&Record| matches!(it.record_type(), RecordType::NSEC | RecordType::NSEC3);
        section.iter().filter(is_denial).take(MOST_RECORDS)
    }

    /// `None` if hashing names would cost too much.
    pub(super) fn new(records: impl IntoIterator<Item = &'m Record>) -> Option<Self> {
        let (mut plain, mut hashed) = (Vec::new(), Vec::new());
        for Record { name, data, .. } in records {
            plain.extend(NSEC::try_borrow(data).map(|nsec| (name, nsec)));
            hashed.extend(
                name.iter().next().map(<[u8]>::to_ascii_lowercase).zip(NSEC3::try_borrow(data)),
            );
        }
        if let Some(&(_, first)) = hashed.first() {
            if first.iterations() > MOST_ITERATIONS {
                return None;
            }
            hashed.retain(|(_, it)| {
                (it.salt(), it.iterations()) == (first.salt(), first.iterations())
            });
        }
        Some(Self { plain, hashed })
    }

    /// Why `name` has no record of this `kind`, if that is proven.
    pub(super) fn of(&self, name: &Name, kind: RecordType) -> Option<DnssecProof> {
        if let Some(types) = self.types_at(name) {
            return lacking(types, kind);
        }
        if self.is_empty_parent(name) {
            return Some(DnssecProof::NoRecords);
        }
        let labels = (0..name.iter().count()).rev().find(|it| self.exists(&name.trim_to(*it)))?;
        let encloser = name.trim_to(labels);
        // Below a delegation or a DNAME, this zone has no say.
        let leads_away = |types| is_delegation(types) || types.contains(RecordType::DNAME);
        if self.types_at(&encloser).is_some_and(leads_away) {
            return None;
        }
        if self.excludes(&name.trim_to(labels + 1))? == DnssecProof::OptOut {
            return Some(DnssecProof::OptOut);
        }
        let wildcard = encloser.prepend_label("*").ok()?;
        match self.types_at(&wildcard) {
            Some(types) => lacking(types, kind).filter(|it| *it == DnssecProof::NoRecords),
            None if self.is_empty_parent(&wildcard) => Some(DnssecProof::NoRecords),
            None => self.excludes(&wildcard).map(|_| DnssecProof::NoSuchName),
        }
    }

    /// Whether `name` falls between two names that exist, and has none below it.
    pub(super) fn excludes(&self, name: &Name) -> Option<DnssecProof> {
        if self.gap_around(name).is_some_and(|next| !name.zone_of(next)) {
            return Some(DnssecProof::NoSuchName);
        }
        let hash = self.hash(name)?;
        let (_, span) = self
            .hashed
            .iter()
            .find(|(owner, it)| is_between(owner, &hash, &base32(it.next_hashed_owner_name())))?;
        Some(if span.opt_out() { DnssecProof::OptOut } else { DnssecProof::NoSuchName })
    }

    pub(super) fn delegates(&self, name: &Name) -> bool {
        self.types_at(name).is_some_and(is_delegation)
    }

    fn types_at(&self, name: &Name) -> Option<&'m RecordTypeSet> {
        let plain = self.plain.iter().find(|(owner, _)| *owner == name);
        plain.map(|(_, nsec)| nsec.type_set()).or_else(|| {
            let hash = self.hash(name)?;
            self.hashed.iter().find(|(owner, _)| *owner == hash).map(|(_, it)| it.type_set())
        })
    }

    fn exists(&self, name: &Name) -> bool {
        let mut known = self.plain.iter().flat_map(|(owner, it)| [*owner, it.next_domain_name()]);
        known.any(|known| name.zone_of(known)) || self.types_at(name).is_some()
    }

    /// A name that exists only because one below it does has no NSEC of its own.
    fn is_empty_parent(&self, name: &Name) -> bool {
        self.gap_around(name).is_some_and(|next| name.zone_of(next))
    }

    /// The name at the far end of the NSEC gap that `name` falls into.
    fn gap_around(&self, name: &Name) -> Option<&'m Name> {
        let gap = self.plain.iter().find(|(owner, nsec)| {
            is_between(*owner, name, nsec.next_domain_name())
                && !(nsec.is_ancestor_delegation() && owner.zone_of(name))
        });
        gap.map(|(_, nsec)| nsec.next_domain_name())
    }

    fn hash(&self, name: &Name) -> Option<Vec<u8>> {
        let (_, like) = self.hashed.first()?;
        let digest = like.hash_algorithm().hash(like.salt(), name, like.iterations()).ok()?;
        Some(base32(digest.as_ref()))
    }
}

fn lacking(types: &RecordTypeSet, kind: RecordType) -> Option<DnssecProof> {
    // At a delegation the parent speaks for the DS, and the child for everything else.
    let is_wrong_side = match kind {
        RecordType::DS => types.contains(RecordType::SOA),
        _ => is_delegation(types),
    };
    if is_wrong_side || types.contains(kind) || types.contains(RecordType::CNAME) {
        None
    } else if is_delegation(types) {
        Some(DnssecProof::UnsignedDelegation)
    } else if types.contains(NXNAME.into()) {
        Some(DnssecProof::NoSuchName)
    } else {
        Some(DnssecProof::NoRecords)
    }
}

fn is_delegation(types: &RecordTypeSet) -> bool {
    types.contains(RecordType::NS) && !types.contains(RecordType::SOA)
}

/// The last record of a zone points back to the first.
fn is_between<T: Ord>(owner: &T, name: &T, next: &T) -> bool {
    if owner < next { owner < name && name < next } else { owner < name || name < next }
}

/// With the alphabet that sorts as the bytes do. A hash is a whole number of five-byte groups.
pub(super) fn base32(bytes: &[u8]) -> Vec<u8> {
    let groups =
        bytes.chunks(5).map(|it| it.iter().fold(0, |sum, byte| sum << 8 | u64::from(*byte)));
    let digits =
        groups.flat_map(|group| (0..8).rev().map(move |at| (group >> (5 * at)) as u8 & 31));
    digits.map(|digit| if digit < 10 { b'0' + digit } else { b'a' + digit - 10 }).collect()
}
