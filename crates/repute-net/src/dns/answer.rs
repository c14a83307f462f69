//! What a resolver said, with the aliases followed.

use hickory_proto::op::{Message, ResponseCode};
use hickory_proto::rr::rdata::opt::{EdnsCode, EdnsOption};
use hickory_proto::rr::{Name, RData, Record, RecordType};
use repute_core::Address;

use super::{DnsError, Question};

const MOST_ALIASES: usize = 16;

#[derive(Debug, Clone)]
pub struct Answer {
    pub message: Message,
    /// The names that CNAME records lead through, in order.
    pub aliases: Vec<Name>,
    /// The last of those, or else the name asked for.
    pub owner: Name,
    /// How long the message was on the wire.
    pub wire_bytes: usize,
    kind: RecordType,
}

impl Answer {
    pub(super) fn new(question: &Question, message: Message, wire_bytes: usize) -> Self {
        let alias_of = |name: &Name| {
            message.answers.iter().find_map(|record| match &record.data {
                RData::CNAME(alias)
                    if record.name == *name && question.kind != RecordType::CNAME =>
                {
                    Some(alias.0.clone())
                }
                _ => None,
            })
        };
        let aliases = Vec::from_iter(
            std::iter::successors(alias_of(&question.name), alias_of).take(MOST_ALIASES),
        );
        let owner = aliases.last().unwrap_or(&question.name).clone();
        Self { message, aliases, owner, wire_bytes, kind: question.kind }
    }

    /// The answer, unless it says nothing about the name.
    pub fn conclusive(self) -> Result<Self, DnsError> {
        self.fault().map_or(Ok(self), Err)
    }

    /// Why the answer says nothing about the name: the resolver failed, refused or did not look.
    pub fn fault(&self) -> Option<DnsError> {
        let header = self.message.metadata;
        // With neither flag, an empty answer is a referral.
        let has_looked =
            header.recursion_available || header.authoritative || self.records().next().is_some();
        match header.response_code {
            ResponseCode::NoError if !has_looked => Some(DnsError::NoRecursion),
            code if is_conclusive(code) => None,
            code => Some(DnsError::Refused { code, extended: self.extended_error() }),
        }
    }

    /// The code of RFC 8914 by which a resolver explains itself.
    pub fn extended_error(&self) -> Option<u16> {
        match self.message.edns.as_ref()?.option(EdnsCode::from(15))? {
            EdnsOption::Unknown(_, bytes) => bytes.first_chunk().copied().map(u16::from_be_bytes),
            _ => None,
        }
    }

    /// `NOERROR`, `NXDOMAIN`, `SERVFAIL` and so on.
    pub fn code(&self) -> String {
        code_name(self.message.metadata.response_code)
    }

    /// False for NXDOMAIN.
    pub fn name_exists(&self) -> bool {
        self.message.metadata.response_code != ResponseCode::NXDomain
    }

    /// The records of the type asked for. Those about other names are left out.
    pub fn records(&self) -> impl Iterator<Item = &Record> {
        self.message
            .answers
            .iter()
            .filter(|record| record.record_type() == self.kind && record.name == self.owner)
    }

    pub fn addresses(&self) -> impl Iterator<Item = Address> {
        self.records().filter_map(|record| record.data.ip_addr()).map(Address::from)
    }

    /// Each TXT record's strings, joined with nothing between. Bytes that are not UTF-8 become
    /// replacement characters, which no record's syntax allows.
    pub fn texts(&self) -> impl Iterator<Item = String> {
        self.records().filter_map(|record| match &record.data {
            RData::TXT(text) => Some(String::from_utf8_lossy(&text.txt_data.concat()).into_owned()),
            _ => None,
        })
    }
}

pub(super) fn is_conclusive(code: ResponseCode) -> bool {
    matches!(code, ResponseCode::NoError | ResponseCode::NXDomain)
}

pub(super) fn code_name(code: ResponseCode) -> String {
    let names = ["NOERROR", "FORMERR", "SERVFAIL", "NXDOMAIN", "NOTIMP", "REFUSED"];
    let number = u16::from(code);
    names.get(usize::from(number)).map_or_else(|| format!("RCODE{number}"), |name| (*name).into())
}

/// What an extended error adds to a response code.
pub(super) fn reason(extended: Option<u16>) -> &'static str {
    match extended {
        Some(7) => " (a DNSSEC signature has expired)",
        Some(8) => " (a DNSSEC signature is not valid yet)",
        Some(6 | 9..=12) => " (DNSSEC validation failed)",
        Some(15..=17) => " (it blocks the name)",
        Some(22 | 23) => " (it cannot reach the domain's name servers)",
        _ => "",
    }
}
