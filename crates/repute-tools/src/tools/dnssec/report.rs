//! The verdict, with the chain of trust and the records that were validated.

use serde::Serialize;
use utoipa::ToSchema;

use super::chain::Zone;
use super::{DnssecBreak, DnssecDs, DnssecKey, DnssecProof, DnssecSignature, written};
use crate::tools::mail::describe_verdict;
use crate::{Condition, Domain, Findings, Report, Status, Text};

repute_core::words! {
    #[derive(ToSchema)]
    #[schema(rename_all = "snake_case")]
    pub enum DnssecVerdict {
        Secure = "secure",
        /// No keys, and provably no chain of trust.
        Unsigned = "unsigned",
        /// There are keys, but a missing DS or opt-out leaves the answer unprotected.
        Insecure = "insecure",
        /// Validating resolvers refuse the answer.
        Bogus = "bogus",
        /// We cannot tell.
        Unverifiable = "unverifiable",
        NoSuchName = "no_such_name",
    }
}

#[derive(Debug, Clone, Serialize, ToSchema)]
pub struct DnssecReport {
    #[schema(value_type = String)]
    pub domain: Domain,
    pub status: Status,
    #[schema(maximum = 100)]
    pub score: u8,
    pub verdict: DnssecVerdict,
    /// The apex of the zone that holds the name.
    pub zone: String,
    /// Null if no link is at fault, or the zone is simply unsigned.
    #[schema(required)]
    pub broken_link: Option<DnssecBreak>,
    /// The zones from the trust anchor down, and then those that aliases lead to.
    pub chain: Vec<DnssecZone>,
    /// The records, and absences, that were found valid.
    pub records: Vec<DnssecRecord>,
    pub findings: Findings,
}

#[derive(Debug, Clone, Serialize, ToSchema)]
pub struct DnssecZone {
    /// The root is `.`.
    pub zone: String,
    /// Whether the chain of trust reaches the zone's keys.
    pub trusted: bool,
    /// From the parent, or the trust anchor.
    pub ds: Vec<DnssecDs>,
    /// How the parent shows that there is no DS.
    #[schema(required)]
    pub no_ds_proof: Option<DnssecProof>,
    pub keys: Vec<DnssecKey>,
    /// The one over the keys. Null unless they are trusted.
    #[schema(required)]
    pub signature: Option<DnssecSignature>,
}

#[derive(Debug, Clone, Serialize, ToSchema)]
pub struct DnssecRecord {
    pub zone: String,
    pub name: String,
    #[schema(example = "MX")]
    pub record_type: String,
    /// Null if there is no such record.
    #[schema(required)]
    pub signature: Option<DnssecSignature>,
    /// Whether a wildcard made the record.
    pub wildcard: bool,
    /// What shows that there is no such record, or no name closer than the wildcard.
    #[schema(required)]
    pub proof: Option<DnssecProof>,
}

impl From<&Zone> for DnssecZone {
    fn from(zone: &Zone) -> Self {
        Self {
            zone: written(&zone.apex),
            trusted: zone.signature.is_some(),
            ds: zone.ds.iter().map(|ds| DnssecDs::new(ds, &zone.apex, &zone.keys)).collect(),
            no_ds_proof: zone.proof,
            keys: zone.keys.iter().map(DnssecKey::from).collect(),
            signature: zone.signature,
        }
    }
}

impl Report for DnssecReport {
    fn condition(&self) -> Condition {
        self.status.into()
    }

    fn describe(&self, text: &mut Text) {
        describe_verdict(text, "DNSSEC", &self.domain, self.status, self.score);
        text.facts([("Verdict", Some(self.verdict.to_string()))]);
        for zone in &self.chain {
            text.gap();
            let trust = zone
                .signature
                .map_or("not trusted".into(), |it| format!("trusted, {}", signed(it)));
            text.line(format_args!("Zone {} ({trust})", zone.zone));
            text.indented(|text| text.table(zone.rows()));
        }
        text.gap();
        text.table(self.records.iter().map(|record| {
            let evidence = record.signature.map(signed).or(record.proof.map(proven));
            let source = if record.wildcard { ", from a wildcard" } else { "" };
            [record.name.clone(), record.record_type.clone(), evidence.unwrap_or_default() + source]
        }));
        text.findings(&self.findings);
    }
}

impl DnssecZone {
    fn rows(&self) -> impl Iterator<Item = [String; 2]> {
        let ds = self.ds.iter().map(|ds| {
            let remark = if ds.matches_key == Some(false) { " (matches no key)" } else { "" };
            format!("{}{remark}", ds.record)
        });
        let keys = self.keys.iter().map(|key| {
            let role = if key.flags & 1 == 1 { "key-signing" } else { "zone-signing" };
            let size = key.bits.map(|bits| format!(", {bits} bits")).unwrap_or_default();
            ["DNSKEY".into(), format!("{}, {role}, {}{size}", key.key_tag, key.algorithm_name)]
        });
        ds.chain(self.no_ds_proof.map(proven)).map(|ds| ["DS".into(), ds]).chain(keys)
    }
}

fn signed(signature: DnssecSignature) -> String {
    format!("signed by key {} until {}", signature.key_tag, signature.valid_until)
}

fn proven(proof: DnssecProof) -> String {
    format!("none (proof: {})", proof.word().replace('_', " "))
}
