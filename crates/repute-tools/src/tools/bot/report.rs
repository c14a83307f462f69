//! The verdict on a crawler, with its evidence.

use itertools::Itertools;
use repute_core::Address;
use serde::Serialize;
use utoipa::ToSchema;

use super::BotVerify;
use super::crawlers::Crawler;
use super::proof::Trial;
use crate::tools::reverse_dns::ReverseLookup;
use crate::{Condition, Finding, Findings, Report, Text};

repute_core::words! {
    /// `unconfirmed`: every proof that the claimed operator offers was tried, and none holds.
    /// `unattributable`: the operator offers none, or no known crawler is claimed or found.
    #[derive(ToSchema)]
    #[schema(rename_all = "snake_case")]
    pub enum BotVerdict {
        Confirmed = "confirmed",
        Unconfirmed = "unconfirmed",
        Unattributable = "unattributable",
    }
}

repute_core::words! {
    #[derive(ToSchema)]
    #[schema(rename_all = "snake_case")]
    pub enum BotMethod {
        ReverseDns = "reverse_dns",
        PublishedRanges = "published_ranges",
        AsNumber = "as_number",
        None = "none",
    }
}

#[derive(Debug, Clone, Serialize, ToSchema)]
pub struct BotReport {
    #[schema(value_type = String)]
    pub ip: Address,
    #[schema(required)]
    pub user_agent: Option<String>,
    pub verdict: BotVerdict,
    /// The method that confirmed the address, or else the claimed operator's first.
    pub method: BotMethod,
    /// The crawler claimed, or else the one found.
    #[schema(required)]
    pub crawler: Option<BotCrawler>,
    pub reverse_dns: ReverseLookup,
    /// Each proof tried. Without a claim, only those that hold or could not be tried.
    pub evidence: Vec<BotEvidence>,
    pub findings: Findings,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, ToSchema)]
pub struct BotCrawler {
    #[schema(example = "Googlebot")]
    pub name: String,
    #[schema(example = "Google")]
    pub operator: String,
    /// Whether the user agent names it.
    pub claimed: bool,
}

#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, ToSchema)]
pub struct BotEvidence {
    pub method: BotMethod,
    /// Null if the look-up failed.
    #[schema(required)]
    pub holds: Option<bool>,
    pub message: String,
}

impl BotReport {
    pub(super) fn new(
        BotVerify { ip, user_agent }: &BotVerify,
        claimed: Option<&Crawler>,
        trials: &[Trial],
        reverse_dns: ReverseLookup,
    ) -> Self {
        let mut findings = Findings::default();
        if user_agent.is_some() && claimed.is_none() {
            findings.info("bot_no_claim", "The user agent names no known crawler.");
        }
        let proven = trials.iter().find(|trial| trial.holds());
        let (verdict, method) = match (proven, claimed, trials.first()) {
            (Some(Trial { crawler: Crawler { name, operator, .. }, method, .. }), ..) => {
                findings.info("bot_confirmed", format!("{ip} belongs to {name} ({operator})."));
                (BotVerdict::Confirmed, *method)
            }
            (None, Some(Crawler { name, operator, .. }), Some(first)) => {
                findings.fail(
                    "bot_unconfirmed",
                    format!("{ip} claims to be {name}, and nothing that {operator} publishes bears that out."),
                    "Treat it as any other visitor. If the address is your proxy's, log the client's instead.",
                );
                (BotVerdict::Unconfirmed, first.method)
            }
            (None, Some(Crawler { name, operator, .. }), None) => {
                let message =
                    format!("{operator} publishes no way to tell {name} from an impostor.");
                findings.info("bot_unverifiable", message);
                (BotVerdict::Unattributable, BotMethod::None)
            }
            (None, None, Some(_)) => {
                let names = trials.iter().map(|trial| &trial.crawler.name).unique().join(", ");
                findings.warn(
                    Finding::COULD_NOT_CHECK,
                    format!("{ip} could not be checked against {names}. It is none of the others."),
                    "Give the user agent, or try again later.",
                );
                (BotVerdict::Unattributable, BotMethod::None)
            }
            (None, None, None) => {
                findings.info("bot_unknown", format!("{ip} belongs to no known crawler."));
                (BotVerdict::Unattributable, BotMethod::None)
            }
        };
        let crawler = claimed.or(proven.map(|trial| trial.crawler));
        if let Some(note) = crawler.and_then(|crawler| crawler.note.as_ref()) {
            findings.info("bot_note", note);
        }
        let crawler = crawler.map(|Crawler { name, operator, .. }| BotCrawler {
            name: name.clone(),
            operator: operator.clone(),
            claimed: claimed.is_some(),
        });
        let evidence = trials.iter().map(BotEvidence::new).unique().collect();
        let (ip, user_agent) = (*ip, user_agent.clone());
        Self { ip, user_agent, verdict, method, crawler, reverse_dns, evidence, findings }
    }
}

impl BotEvidence {
    fn new(trial: &Trial) -> Self {
        let (holds, message) = match &trial.outcome {
            Ok(seen) => (Some(seen.holds), seen.message.clone()),
            Err(error) => (None, format!("Not checked: {error}.")),
        };
        Self { method: trial.method, holds, message }
    }
}

impl Report for BotReport {
    fn condition(&self) -> Condition {
        let incomplete = self.evidence.iter().any(|evidence| evidence.holds.is_none());
        match self.verdict {
            BotVerdict::Confirmed => Condition::Ok,
            BotVerdict::Unconfirmed => Condition::Critical,
            BotVerdict::Unattributable if incomplete => Condition::Unknown,
            BotVerdict::Unattributable => Condition::Warning,
        }
    }

    fn describe(&self, text: &mut Text) {
        text.line(format_args!("Crawler at {}: {}", self.ip, self.verdict));
        text.gap();
        text.facts([
            ("Crawler", self.crawler.as_ref().map(|it| format!("{} ({})", it.name, it.operator))),
            ("Method", Some(self.method.to_string())),
            ("Reverse DNS", Some(self.reverse_dns.in_words())),
        ]);
        text.gap();
        self.evidence.iter().for_each(|evidence| text.line(&evidence.message));
        text.findings(&self.findings);
    }
}
