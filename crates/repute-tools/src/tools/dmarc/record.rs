//! What a DMARC record asks of receivers.

use repute_net::http::Url;
use serde::Serialize;
use utoipa::ToSchema;

use crate::tools::mail::Tags;

/// What to do with mail that fails, from weakest to strongest.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum DmarcPolicy {
    None,
    Quarantine,
    Reject,
}

impl DmarcPolicy {
    pub fn word(self) -> &'static str {
        match self {
            Self::None => "none",
            Self::Quarantine => "quarantine",
            Self::Reject => "reject",
        }
    }

    fn read(value: &str) -> Option<Self> {
        let all = [Self::None, Self::Quarantine, Self::Reject];
        all.into_iter().find(|policy| policy.word().eq_ignore_ascii_case(value))
    }
}

/// How a domain stands to the one that publishes the record.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Relation {
    Own,
    Subdomain,
    NonExistent,
}

#[derive(Debug, Clone)]
pub(crate) struct Record(pub(crate) Tags);

impl Record {
    /// The policy that receivers apply. `None` if they discard the record.
    pub(crate) fn policy(&self, relation: Relation) -> Option<DmarcPolicy> {
        if self.invalid_policy_tag().is_some() {
            let has_reports = self.0.items("rua", ',').iter().any(|uri| Url::parse(uri).is_ok());
            return has_reports.then_some(DmarcPolicy::None);
        }
        let stated = DmarcPolicy::read(self.0.get(self.policy_tag(relation))?)?;
        Some(match (stated, self.is_testing()) {
            (_, false) => stated,
            (DmarcPolicy::Reject, true) => DmarcPolicy::Quarantine,
            (_, true) => DmarcPolicy::None,
        })
    }

    pub(super) fn policy_tag(&self, relation: Relation) -> &'static str {
        let overriding: &[_] = match relation {
            Relation::Own => &[],
            Relation::Subdomain => &["sp"],
            Relation::NonExistent => &["np", "sp"],
        };
        overriding.iter().copied().find(|tag| self.0.get(tag).is_some()).unwrap_or("p")
    }

    /// One of these spoils all three.
    pub(super) fn invalid_policy_tag(&self) -> Option<&'static str> {
        ["p", "sp", "np"].into_iter().find(|tag| {
            self.0.get(tag).map_or(*tag == "p", |value| DmarcPolicy::read(value).is_none())
        })
    }

    pub(crate) fn is_testing(&self) -> bool {
        self.0.says("t", "y")
    }

    /// The share of failing mail that older receivers apply the policy to, unless that is all.
    pub(crate) fn partial_percentage(&self) -> Option<u8> {
        self.0.get("pct")?.parse().ok().filter(|percent| *percent < 100)
    }
}
