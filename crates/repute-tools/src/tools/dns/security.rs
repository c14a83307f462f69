//! Security mode: which resolvers block a name, and what they make of its DNSSEC.

use hickory_proto::op::ResponseCode;
use serde::Serialize;
use utoipa::ToSchema;

use super::block_sign::BlockSign;
use super::check::Witness;
use super::reply::Heard;
use super::{DnsResult, DnsStatus};
use crate::{Domain, Findings};

repute_core::words! {
    #[derive(ToSchema)]
    #[schema(rename_all = "snake_case")]
    pub enum DnsFiltering {
        /// It shows its sign of a block, and a resolver without a filter resolves the name.
        Blocked = "blocked",
        Allowed = "allowed",
        Unknown = "unknown",
    }
}

repute_core::words! {
    /// What a resolver says of its own DNSSEC validation.
    #[derive(ToSchema)]
    #[schema(rename_all = "snake_case")]
    pub enum DnsValidation {
        Validated = "validated",
        /// The name is unsigned, or the resolver does not validate.
        NotValidated = "not_validated",
        /// It fails, and answers once validation is off.
        Bogus = "bogus",
        Unknown = "unknown",
    }
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, ToSchema)]
pub struct DnsSecurity {
    pub blocked_by: Vec<String>,
    pub validated_by: Vec<String>,
    /// The resolvers that refuse the name because its DNSSEC is broken.
    pub rejected_by: Vec<String>,
}

impl Witness<'_> {
    pub(super) fn filtering(&self, all: &[Self]) -> DnsFiltering {
        let signs = self.server.block_signs.as_deref().unwrap_or_default();
        // What an unfiltered resolver says too is the name's own answer, however much like a block.
        let unfiltered =
            Vec::from_iter(all.iter().filter(|it| !it.server.filters() && it.resolves()));
        let is_blocked = self.shows(signs) && unfiltered.iter().any(|it| !it.shows(signs));
        // Without a known sign, an address that nobody else gives could be a block page.
        let is_readable = !self.server.filters()
            || !signs.is_empty() && !self.shows(signs)
            || unfiltered.iter().any(|it| it.values() == self.values());
        let is_whole = self.replies().all(|heard| heard.status() != DnsStatus::Error);

        if is_blocked {
            DnsFiltering::Blocked
        } else if self.resolves() && is_readable && is_whole {
            DnsFiltering::Allowed
        } else {
            DnsFiltering::Unknown
        }
    }

    pub(super) fn validation(&self) -> DnsValidation {
        let Some(answer) = self.heard.answer() else { return DnsValidation::Unknown };
        let header = answer.message.metadata;
        let answers_unvalidated =
            self.unvalidated.as_ref().is_some_and(|heard| heard.status() != DnsStatus::Error);
        match self.heard.status() {
            DnsStatus::Error
                if header.response_code == ResponseCode::ServFail && answers_unvalidated =>
            {
                DnsValidation::Bogus
            }
            DnsStatus::Error => DnsValidation::Unknown,
            _ if header.authentic_data => DnsValidation::Validated,
            _ => DnsValidation::NotValidated,
        }
    }

    fn replies(&self) -> impl Iterator<Item = &Heard> {
        std::iter::once(&self.heard).chain(&self.address)
    }

    fn resolves(&self) -> bool {
        self.replies().any(|heard| heard.status() == DnsStatus::Found)
    }

    fn values(&self) -> Vec<String> {
        self.replies().flat_map(Heard::records).map(|record| record.value).collect()
    }

    /// The extended errors Blocked, Censored and Filtered are a sign of any resolver's.
    fn shows(&self, signs: &[BlockSign]) -> bool {
        self.replies().filter_map(Heard::answer).any(|answer| {
            matches!(answer.extended_error(), Some(15..=17))
                || signs.iter().any(|it| it.is_in(answer))
        })
    }
}

impl DnsSecurity {
    pub(super) fn judge(domain: &Domain, results: &[DnsResult], findings: &mut Findings) -> Self {
        let those = |is: &dyn Fn(&DnsResult) -> bool| {
            Vec::from_iter(results.iter().filter(|it| is(it)).map(|it| it.server.clone()))
        };
        let blocked_by = those(&|it| it.filtering == Some(DnsFiltering::Blocked));
        let allowed_by = those(&|it| it.filters && it.filtering == Some(DnsFiltering::Allowed));
        // A resolver that refuses the name for its DNSSEC has told why, and is named for that.
        let unclear = those(&|it| {
            it.filters
                && it.filtering == Some(DnsFiltering::Unknown)
                && it.dnssec != Some(DnsValidation::Bogus)
        });
        let validated_by = those(&|it| it.dnssec == Some(DnsValidation::Validated));
        let rejected_by = those(&|it| it.dnssec == Some(DnsValidation::Bogus));

        if !blocked_by.is_empty() {
            findings.fail(
                "dns_blocked",
                format!("{domain} is blocked by {}.", blocked_by.join(", ")),
                "Look for malware or phishing on the site, then ask each operator for a review.",
            );
        } else if allowed_by.is_empty() && rejected_by.is_empty() {
            findings.warn(
                "dns_filtering_unknown",
                format!("It is not known whether any filter blocks {domain}."),
                "Ask resolvers with and without a filter, about a name that resolves.",
            );
        }
        if !allowed_by.is_empty() {
            findings.info("dns_allowed", format!("It passes {}.", allowed_by.join(", ")));
        }
        if !unclear.is_empty() {
            let message = format!(
                "It is not known whether these resolvers block it: {}.",
                unclear.join(", ")
            );
            findings.info("dns_filter_unclear", message);
        }

        if !rejected_by.is_empty() {
            findings.fail(
                "dns_dnssec_bogus",
                format!("The DNSSEC of {domain} is broken, so nobody can reach it through these resolvers: {}.", rejected_by.join(", ")),
                "Run the DNSSEC check, which names the broken link.",
            );
        } else if validated_by.is_empty() {
            findings.advise(
                "dns_dnssec_not_validated",
                "No resolver says that it validated the answer with DNSSEC.",
                "Run the DNSSEC check to see whether the zone is signed.",
            );
        } else {
            let message = format!("DNSSEC is validated by {}.", validated_by.join(", "));
            findings.info("dns_dnssec_validated", message);
        }
        Self { blocked_by, validated_by, rejected_by }
    }
}
