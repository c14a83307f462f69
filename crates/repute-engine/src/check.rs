//! Checking an address. It reads memory alone.

use repute_core::account::Feature;
use repute_core::score::{Assessment, Evidence, NetworkSummary, Summary};
use repute_core::source::Label;
use repute_core::{Address, CategorySet, Country, Name, Network, Timestamp};
use repute_net::geo::Databases;

use crate::index::Rules;
use crate::{Caller, Engine, Metered, Result};

/// All that is known about an address at one moment.
#[derive(Debug, Clone, PartialEq)]
pub struct Check {
    pub address: Address,
    pub assessment: Assessment,
    pub evidence: Evidence,
    pub summary: Summary,
    /// Its /64, if that is scored as a whole and the address is not protected.
    pub network: Option<Box<NetworkCheck>>,
    /// Those of its reports, its network and its sources.
    pub categories: CategorySet,
    /// The newest report, or else the date that its network or its sources give.
    pub last_reported: Option<Timestamp>,
    pub protected_as: Option<Name>,
    pub listed_by: Vec<Name>,
    pub is_tor: bool,
    pub country: Option<Country>,
    pub asn: Option<u32>,
    pub isp: Option<String>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct NetworkCheck {
    pub range: Network,
    pub score: u8,
    pub summary: NetworkSummary,
}

impl Engine {
    /// Costs one check, or one public call without a key.
    pub async fn check(&self, caller: &Caller, address: Address) -> Result<Metered<Check>> {
        let allowance = self.charge_checks(caller, 1).await?;
        Ok(Metered { answer: self.look_up(address), allowance })
    }

    /// Costs one check for each. If the quota lacks room for all, it costs nothing.
    pub async fn check_all(
        &self,
        caller: &Caller,
        addresses: &[Address],
    ) -> Result<Metered<Vec<Check>>> {
        caller.member_with(Feature::BulkCheck)?;
        let allowance = self.charge_checks(caller, addresses.len()).await?;
        let (rules, geo, now) = (self.index.rules(), self.geo.current(), self.now());
        let checks = addresses.iter().map(|address| self.look_up_in(&rules, &geo, *address, now));
        Ok(Metered { answer: checks.collect(), allowance })
    }

    /// A check that its caller has paid for in some other way.
    pub fn look_up(&self, address: Address) -> Check {
        self.look_up_in(&self.index.rules(), &self.geo.current(), address, self.now())
    }

    fn look_up_in(
        &self,
        rules: &Rules,
        geo: &Databases,
        address: Address,
        now: Timestamp,
    ) -> Check {
        let (summary, network) = (self.index.summary(address), self.index.network(address));
        let verdict = rules.verdict(address, &summary, network.as_ref(), now);
        let network = network.filter(|_| verdict.protected_as.is_none()).and_then(|summary| {
            let score = rules.claim_by_hosts(&summary, now)?.confidence;
            Some(Box::new(NetworkCheck { range: address.home()?, score, summary }))
        });
        let location = geo.locate(address);

        let mut listed_by = Vec::new();
        if verdict.is_claimed && verdict.protected_as.is_none() {
            let listing = rules.claims(address.into(), now);
            listed_by.extend(listing.map(|(listed, _)| listed.source.name.clone()));
        }
        Check {
            address,
            assessment: verdict.assessment,
            evidence: summary.evidence(now, rules.half_life),
            summary,
            network,
            categories: verdict.categories,
            last_reported: verdict.last_reported,
            protected_as: verdict.protected_as.cloned(),
            listed_by,
            is_tor: rules.has_label(address, Label::Tor, now),
            country: location.country,
            asn: location.asn,
            isp: location.isp.map(str::to_owned),
        }
    }
}
