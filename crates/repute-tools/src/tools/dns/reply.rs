//! What one resolver said to one question.

use hickory_proto::rr::RData;
use itertools::Itertools;
use repute_net::dns::{Answer, Question, Resolver};
use serde::Serialize;
use utoipa::ToSchema;

use super::DnsRecord;
use super::record::{host, value};
use crate::Probe;

/// How much of one answer a report repeats. Comparisons see all of it.
const MOST_RECORDS: usize = 100;
const MOST_BYTES: usize = 16 << 10;

repute_core::words! {
    #[derive(ToSchema)]
    #[schema(rename_all = "snake_case")]
    pub enum DnsStatus {
        Found = "found",
        /// The name exists, and has no record of the type.
        NoRecords = "no_records",
        NoSuchName = "no_such_name",
        /// Nothing is known.
        Error = "error",
    }
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, ToSchema)]
pub struct DnsReply {
    pub status: DnsStatus,
    /// Null if no answer came.
    #[schema(required, example = "NOERROR")]
    pub response_code: Option<String>,
    /// Why it failed.
    #[schema(required)]
    pub error: Option<String>,
    /// The names that CNAME records lead through.
    pub aliases: Vec<String>,
    pub records: Vec<DnsRecord>,
    /// How many more records there are than a report has room for.
    pub omitted_records: usize,
}

/// An answer with any response code, or why none came.
pub(super) struct Heard(Result<Answer, String>);

impl Heard {
    pub(super) async fn ask(probe: &Probe, resolver: &Resolver, question: &Question) -> Self {
        Self(match probe.ask_at(resolver, question).await {
            Ok(outcome) => outcome.map_err(|cause| cause.to_string()),
            Err(limit) => Err(limit.to_string()),
        })
    }

    pub(super) fn answer(&self) -> Option<&Answer> {
        self.0.as_ref().ok()
    }

    pub(super) fn status(&self) -> DnsStatus {
        match self.answer().filter(|answer| answer.fault().is_none()) {
            None => DnsStatus::Error,
            Some(answer) if !answer.name_exists() => DnsStatus::NoSuchName,
            Some(answer) if answer.records().next().is_some() => DnsStatus::Found,
            Some(_) => DnsStatus::NoRecords,
        }
    }

    /// Sorted by value, and each once.
    pub(super) fn records(&self) -> impl Iterator<Item = DnsRecord> {
        let found = self.answer().filter(|_| self.status() == DnsStatus::Found);
        let records = found.into_iter().flat_map(Answer::records);
        records
            .map(|record| DnsRecord { value: value(&record.data), ttl: record.ttl })
            .sorted_by(|one, other| one.value.cmp(&other.value))
            .dedup_by(|one, other| one.value == other.value)
    }

    /// The seconds until the resolver has forgotten all of this answer, also an empty one.
    pub(super) fn lifetime(&self) -> Option<u32> {
        let message = &self.answer()?.message;
        let negative = message.authorities.iter().filter_map(|record| match &record.data {
            RData::SOA(soa) => Some(record.ttl.min(soa.minimum)),
            _ => None,
        });
        message.answers.iter().map(|record| record.ttl).chain(negative).max()
    }

    pub(super) fn reply(&self) -> DnsReply {
        let (status, mut records) = (self.status(), Vec::from_iter(self.records()));
        let (all, mut room) = (records.len(), MOST_BYTES);
        records.truncate(MOST_RECORDS);
        records.retain(|it| room.checked_sub(it.value.len()).map(|left| room = left).is_some());
        DnsReply {
            status,
            response_code: self.answer().map(Answer::code),
            error: self.failure(),
            aliases: self.answer().iter().flat_map(|answer| &answer.aliases).map(host).collect(),
            omitted_records: all - records.len(),
            records,
        }
    }

    fn failure(&self) -> Option<String> {
        match &self.0 {
            Err(cause) => Some(cause.clone()),
            Ok(answer) => answer.fault().map(|fault| fault.to_string()),
        }
    }
}

impl DnsReply {
    /// A TTL and a value for each line of a table. There is at least one.
    pub(super) fn lines(&self) -> Vec<[String; 2]> {
        let note = match self.status {
            DnsStatus::Found if self.omitted_records == 0 => None,
            DnsStatus::Found => Some(format!("({} more)", self.omitted_records)),
            DnsStatus::NoRecords => Some("(no records)".into()),
            DnsStatus::NoSuchName => Some("(no such name)".into()),
            DnsStatus::Error => self.error.as_ref().map(|error| format!("FAILED: {error}")),
        };
        let aliases = self.aliases.iter().map(|alias| [String::new(), format!("(via {alias})")]);
        let records = self.records.iter().map(|it| [it.ttl.to_string(), it.value.clone()]);
        aliases.chain(records).chain(note.map(|note| [String::new(), note])).collect()
    }
}
