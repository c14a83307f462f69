//! The ways in which an address can be shown to be a crawler's.

use futures_util::future::join_all;
use itertools::Itertools;
use repute_core::Address;
use repute_net::http::{SafeUrl, Url};

use super::crawlers::Crawler;
use super::{BotMethod, ranges};
use crate::tools::asn;
use crate::tools::reverse_dns::Pointer;
use crate::{Probe, ToolError};

#[derive(Clone, Copy)]
pub(super) enum Proof<'c> {
    ReverseDns,
    AsNumber,
    List(&'c Url),
}

/// One proof, tried for one crawler.
pub(super) struct Trial<'c> {
    pub(super) crawler: &'c Crawler,
    pub(super) method: BotMethod,
    pub(super) outcome: Result<Observation, ToolError>,
}

pub(super) struct Observation {
    pub(super) holds: bool,
    pub(super) message: String,
}

/// The address on trial, with its reverse DNS.
pub(super) struct Suspect<'p> {
    pub(super) probe: &'p Probe,
    pub(super) ip: Address,
    pub(super) pointers: Result<Vec<Pointer>, ToolError>,
}

impl Crawler {
    pub(super) fn proofs(&self) -> impl Iterator<Item = Proof<'_>> {
        let by_name = (!self.reverse_dns.is_empty()).then_some(Proof::ReverseDns);
        let by_number = (!self.as_numbers.is_empty()).then_some(Proof::AsNumber);
        by_name
            .into_iter()
            .chain(by_number)
            .chain(self.ranges.iter().map(|url| Proof::List(&url.0)))
    }
}

impl Trial<'_> {
    pub(super) fn holds(&self) -> bool {
        self.outcome.as_ref().is_ok_and(|seen| seen.holds)
    }
}

impl Suspect<'_> {
    /// Lists are fetched only if nothing cheaper holds.
    pub(super) async fn try_all<'c>(
        &self,
        proofs: Vec<(&'c Crawler, Proof<'c>)>,
    ) -> Vec<Trial<'c>> {
        let (lists, cheap): (Vec<_>, Vec<_>) =
            proofs.into_iter().partition(|(_, proof)| matches!(proof, Proof::List(_)));
        let mut trials = Vec::new();
        for stage in [cheap, lists] {
            if !trials.iter().any(Trial::holds) {
                let stage = stage.into_iter().map(|(crawler, proof)| self.try_one(crawler, proof));
                trials.extend(join_all(stage).await);
            }
        }
        trials
    }

    async fn try_one<'c>(&self, crawler: &'c Crawler, proof: Proof<'c>) -> Trial<'c> {
        let (method, outcome) = match proof {
            Proof::ReverseDns => (BotMethod::ReverseDns, self.by_name(crawler)),
            Proof::AsNumber => (BotMethod::AsNumber, self.by_number(crawler).await),
            Proof::List(url) => (BotMethod::PublishedRanges, self.by_list(url).await),
        };
        Trial { crawler, method, outcome }
    }

    fn by_name(&self, crawler: &Crawler) -> Result<Observation, ToolError> {
        let pointers = self.pointers.as_ref().map_err(Clone::clone)?;
        let fitting = pointers.iter().filter_map(|pointer| {
            let host = pointer.host.as_ref()?;
            crawler
                .reverse_dns
                .iter()
                .any(|pattern| pattern.covers(host))
                .then_some((host, pointer))
        });
        let most_telling = fitting
            .min_by_key(|(_, pointer)| (!pointer.confirms(self.ip), pointer.leads_to.is_ok()));
        let Some((host, pointer)) = most_telling else {
            let names = crawler.reverse_dns.iter().map(|pattern| &pattern.written).join(" or ");
            return Ok(Observation {
                holds: false,
                message: format!("It has no name in {names}."),
            });
        };
        let holds = pointer.leads_to.clone()?.contains(&self.ip);
        let verb = if holds { "leads" } else { "does not lead" };
        Ok(Observation { holds, message: format!("It points to {host}, which {verb} back to it.") })
    }

    async fn by_number(&self, crawler: &Crawler) -> Result<Observation, ToolError> {
        let Some(network) = asn::origin(self.probe, self.ip).await? else {
            return Ok(Observation {
                holds: false,
                message: "No known network announces it.".into(),
            });
        };
        let holds = crawler.as_numbers.contains(&network.asn);
        let verb = if holds { "belongs" } else { "does not belong" };
        let message = format!("It is in AS{}, which {verb} to {}.", network.asn, crawler.operator);
        Ok(Observation { holds, message })
    }

    async fn by_list(&self, url: &Url) -> Result<Observation, ToolError> {
        let list = ranges::list_at(self.probe, url).await?;
        let range = list.ranges.covering(self.ip).last().map(|(range, ())| range);
        let place = range.map_or("no range".into(), |range| format!("the range {range}"));
        let message =
            format!("It is in {place} of {}, as of {}.", SafeUrl::new(url), list.fetched_at);
        Ok(Observation { holds: range.is_some(), message })
    }
}
