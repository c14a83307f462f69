//! Validates what a client would ask for: a valid key set can sit beside forged data.

use futures_util::future::try_join_all;
use hickory_proto::op::{Message, ResponseCode};
use hickory_proto::rr::{Name, RData, RecordType};
use hickory_proto::serialize::binary::BinDecodable;

use super::chain::Chain;
use super::record_set::RecordSet;
use super::verifier::{Signer, Verifier};
use super::{DnssecBreak, DnssecFault, DnssecProof, DnssecRecord, ask, written};
use crate::{Probe, ToolError};

const MOST_ALIASES: usize = 8;

/// The way from a name through its aliases, as far as it is secure.
pub(super) struct Walk {
    /// To the name itself.
    pub(super) chain: Chain,
    /// To each name that an alias leads to.
    pub(super) aliases: Vec<Chain>,
    /// Those that are valid.
    pub(super) records: Vec<DnssecRecord>,
    /// Whether the last name exists. The resolver's word counts only where nothing can be proven.
    pub(super) exists: bool,
    pub(super) broken: Option<DnssecBreak>,
}

impl Walk {
    pub(super) async fn to(probe: &Probe, mut name: Name) -> Result<Self, ToolError> {
        let mut verifier = Verifier::new(probe.surroundings.now);
        let chain = Chain::to(probe, &mut verifier, &name).await?;
        let mut walk =
            Self { chain, aliases: Vec::new(), records: Vec::new(), exists: true, broken: None };
        while let Some(target) = walk.visit(probe, &mut verifier, &name).await? {
            if walk.aliases.len() == MOST_ALIASES {
                return Err(ToolError::Exhausted(format!("{MOST_ALIASES} aliases")));
            }
            walk.aliases.push(Chain::to(probe, &mut verifier, &target).await?);
            name = target;
        }
        Ok(walk)
    }

    /// A record whose proof lies in an opt-out span, where anyone can invent an unsigned zone.
    pub(super) fn opted_out(&self) -> Option<&DnssecRecord> {
        self.records.iter().find(|record| record.proof == Some(DnssecProof::OptOut))
    }

    /// Validates the records at the end of the latest chain, and gives the name to go on to.
    async fn visit(
        &mut self,
        probe: &Probe,
        verifier: &mut Verifier,
        name: &Name,
    ) -> Result<Option<Name>, ToolError> {
        use RecordType::{A, AAAA, CNAME, MX, NS, SOA, TXT};
        let chain = self.aliases.last().unwrap_or(&self.chain);
        let first = ask(probe, name, SOA).await?;
        let target = first.aliases.first();
        self.exists = target.is_some() || first.name_exists();
        if chain.broken.is_some() {
            self.broken.clone_from(&chain.broken);
            return Ok(None);
        }

        let signer = chain.own.signer();
        let mut questions = vec![(signer.zone, SOA), (signer.zone, NS)];
        let kinds: &[_] = if target.is_some() { &[CNAME] } else { &[A, AAAA, MX, TXT] };
        questions.extend(kinds.iter().map(|kind| (name, *kind)));
        let answers = Vec::from_iter(questions.iter().map(|(name, kind)| ask(probe, name, *kind)));
        for ((name, kind), answer) in questions.iter().zip(try_join_all(answers).await?) {
            match validate(verifier, signer, &answer.message, name, *kind) {
                Ok(record) => self.records.push(record),
                Err(broken) => {
                    self.broken = Some(broken);
                    return Ok(None);
                }
            }
            // Only the alias that was validated is followed.
            if let Some(RData::CNAME(alias)) = answer.records().next().map(|it| &it.data) {
                return Ok(Some(alias.0.clone()));
            }
        }
        let at_name = self.records.iter().rev().take(kinds.len());
        self.exists = at_name.filter_map(shows_existence).max().unwrap_or(self.exists);
        Ok(None)
    }
}

/// `None` in an opt-out span, which may or may not hold an unsigned name.
fn shows_existence(record: &DnssecRecord) -> Option<bool> {
    match (record.signature, record.proof) {
        (None, Some(DnssecProof::OptOut)) => None,
        (None, Some(DnssecProof::NoSuchName)) => Some(false),
        _ => Some(true),
    }
}

/// The records of a name and type, or their absence.
fn validate(
    verifier: &mut Verifier,
    signer: Signer<'_>,
    message: &Message,
    name: &Name,
    kind: RecordType,
) -> Result<DnssecRecord, DnssecBreak> {
    let set = RecordSet::find(&message.answers, name, kind);
    let set = dname_behind(&set, message).unwrap_or(set);
    let mut record = DnssecRecord {
        zone: written(signer.zone),
        name: written(set.name),
        record_type: set.kind.to_string(),
        signature: None,
        wildcard: false,
        proof: None,
    };
    if set.is_empty() {
        let proof =
            verifier.prove(&message.authorities, signer, (name, kind), |it| it.of(name, kind))?;
        if proof == DnssecProof::NoRecords
            && message.metadata.response_code == ResponseCode::NXDomain
        {
            return Err(DnssecBreak::new(DnssecFault::Unproven, signer.zone, name, kind));
        }
        record.proof = Some(proof);
        return Ok(record);
    }

    let signature = verifier.verify(&set, signer)?;
    record.signature = Some(signature);
    record.wildcard = signature.labels < set.name.num_labels();
    if record.wildcard {
        // A wildcard's signature fits any name, so it must be shown that no closer one exists.
        let closer = name.trim_to(usize::from(signature.labels) + 1);
        let proof = verifier
            .prove(&message.authorities, signer, (name, kind), |it| it.excludes(&closer))?;
        record.proof = Some(proof);
    }
    Ok(record)
}

/// A CNAME that is made from a DNAME has no signature of its own, and is as good as the DNAME.
fn dname_behind<'m>(set: &RecordSet<'_>, message: &'m Message) -> Option<RecordSet<'m>> {
    let [RData::CNAME(alias)] = set.data.as_slice() else { return None };
    message.answers.iter().find_map(|record| {
        let RData::Unknown { code: RecordType::DNAME, rdata } = &record.data else { return None };
        let kept = set.name.iter().count().checked_sub(record.name.iter().count())?;
        let target = Name::from_bytes(&rdata.anything).ok()?;
        let made = Name::from_labels(set.name.iter().take(kept).chain(target.iter())).ok()?;
        (kept > 0 && record.name.zone_of(set.name) && made == alias.0)
            .then(|| RecordSet::find(&message.answers, &record.name, RecordType::DNAME))
    })
}
