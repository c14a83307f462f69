//! The records of one name and type, which are signed together.

use std::collections::BTreeSet;

use hickory_proto::ProtoError;
use hickory_proto::dnssec::rdata::{RRSIG, SigInput};
use hickory_proto::rr::{DNSClass, Name, RData, Record, RecordData, RecordType};
use hickory_proto::serialize::binary::{BinEncodable, BinEncoder, NameEncoding};

pub(super) struct RecordSet<'m> {
    pub(super) name: &'m Name,
    pub(super) kind: RecordType,
    pub(super) data: Vec<&'m RData>,
    pub(super) signatures: Vec<&'m RRSIG>,
}

impl<'m> RecordSet<'m> {
    /// Picks it from one section of a message.
    pub(super) fn find(section: &'m [Record], name: &'m Name, kind: RecordType) -> Self {
        let owned = || section.iter().filter(|it| it.name == *name).map(|record| &record.data);
        let signatures = owned().filter_map(RRSIG::try_borrow);
        Self {
            name,
            kind,
            data: owned().filter(|data| data.record_type() == kind).collect(),
            signatures: signatures.filter(|it| it.input().type_covered == kind).collect(),
        }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.data.is_empty()
    }

    pub(super) fn records<T: RecordData + 'm>(&self) -> impl Iterator<Item = &'m T> {
        self.data.iter().filter_map(|data| T::try_borrow(data))
    }

    /// What a signature is made over (RFC 4034, 3.1.8.1). hickory's `TBS` sorts records before it
    /// folds their case, and so would call a valid set of `MX2.` and `mx1.` forged.
    pub(super) fn signed_bytes(&self, input: &SigInput) -> Result<Vec<u8>, ProtoError> {
        let mut owner = self.name.to_lowercase();
        if input.num_labels < owner.num_labels() {
            owner = owner.trim_to(input.num_labels.into()).prepend_label("*")?;
        }
        let ttl = input.original_ttl.to_be_bytes().into();
        let head = [canonical(&owner)?, canonical(&self.kind)?, canonical(&DNSClass::IN)?, ttl];

        let records = self.data.iter().map(|data| match data {
            // hickory keeps this one name as bytes. No label's length is the code of a capital.
            RData::Unknown { code: RecordType::DNAME, rdata } => {
                Ok(rdata.anything.to_ascii_lowercase())
            }
            data => canonical(*data),
        });
        let mut bytes = canonical(input)?;
        for record in records.collect::<Result<BTreeSet<_>, _>>()? {
            bytes.extend(head.iter().flatten());
            bytes.extend((record.len() as u16).to_be_bytes());
            bytes.extend(record);
        }
        Ok(bytes)
    }
}

fn canonical(value: &impl BinEncodable) -> Result<Vec<u8>, ProtoError> {
    let mut bytes = Vec::new();
    let mut encoder = BinEncoder::new(&mut bytes);
    encoder.set_canonical_form(true);
    encoder.set_name_encoding(NameEncoding::Uncompressed);
    value.emit(&mut encoder)?;
    Ok(bytes)
}
