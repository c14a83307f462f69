//! Whether an address is the crawler that it claims to be, or else which crawler it is.
//!
//! One proof confirms an address. To call it an impostor, every proof must have been tried.

mod crawlers;
mod proof;
mod ranges;
mod report;
#[cfg(test)]
mod tests;

use repute_core::Address;
use serde::Serialize;
use utoipa::ToSchema;

use self::crawlers::Crawler;
pub(crate) use self::crawlers::Crawlers;
use self::proof::{Proof, Suspect, Trial};
pub use self::report::{BotCrawler, BotEvidence, BotMethod, BotReport, BotVerdict};
use super::reverse_dns::{ReverseLookup, pointers};
use crate::addresses::public;
use crate::{BadParameter, Params, Probe, Tool, ToolError, Toolbox};

pub const BUILT_IN: &str = include_str!("../../../data/crawlers.toml");

#[derive(Debug, Clone, Serialize, ToSchema)]
pub struct BotVerify {
    /// A public address, as seen in a log.
    #[schema(value_type = String, example = "192.0.2.25")]
    ip: Address,
    /// The claim to verify. Without one, the answer says which crawler the address is.
    #[schema(max_length = 512, example = "Mozilla/5.0 (compatible; Googlebot/2.1)")]
    user_agent: Option<String>,
}

impl Tool for BotVerify {
    type Report = BotReport;

    const PATH: &str = "/bot/verify";
    const SUMMARY: &str = "Verify that an address belongs to a crawler";

    fn read(params: &Params, toolbox: &Toolbox) -> Result<Self, BadParameter> {
        let ip = public(params.required("ip")?, "ip")?;
        let user_agent: Option<String> = params.optional("user_agent")?;
        let most = toolbox.settings.most_user_agent_characters;
        if user_agent.as_ref().is_some_and(|text| text.chars().count() > most) {
            let cause = format!("it is longer than {most} characters");
            return Err(BadParameter::invalid("user_agent", cause));
        }
        Ok(Self { ip, user_agent })
    }

    async fn run(&self, probe: &Probe) -> Result<BotReport, ToolError> {
        let crawlers = &probe.toolbox.crawlers;
        let claimed = self.user_agent.as_ref().and_then(|text| crawlers.claimed_by(text));
        let suspect = Suspect { probe, ip: self.ip, pointers: pointers(probe, self.ip).await };
        let proofs = match claimed {
            Some(crawler) => crawler.proofs().map(|proof| (crawler, proof)).collect(),
            None => crawlers.all.iter().flat_map(identifying_proofs).collect(),
        };
        let mut trials = suspect.try_all(proofs).await;

        if !trials.iter().any(Trial::holds) {
            // Where nobody is accused, one operator's broken list need not spoil every answer.
            let needed =
                |trial: &&Trial| claimed.is_some() || trial.method == BotMethod::ReverseDns;
            if let Some(error) =
                trials.iter().filter(needed).find_map(|trial| trial.outcome.as_ref().err())
            {
                return Err(error.clone());
            }
        }
        if claimed.is_none() {
            trials.retain(|trial| trial.holds() || trial.outcome.is_err());
        }
        let reverse_dns = ReverseLookup::new(self.ip, &suspect.pointers);
        Ok(BotReport::new(self, claimed, &trials, reverse_dns))
    }
}

/// A crawler that its name gives away needs no list, which keeps the fetches within the limit.
fn identifying_proofs(crawler: &Crawler) -> impl Iterator<Item = (&Crawler, Proof<'_>)> {
    let needed = |proof: &Proof| crawler.reverse_dns.is_empty() || !matches!(proof, Proof::List(_));
    crawler.proofs().filter(needed).map(move |proof| (crawler, proof))
}
