//! How an account's recent reports turned out.

use std::collections::{BTreeMap, BTreeSet};

use crate::account::{Standing, Terms};
use crate::report::{Novelty, Report};
use crate::{AccountId, Network, ReportId};

/// A withdrawn report stays in it, unconfirmed, so that taking back mistakes improves no record.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Record {
    pub reports: u32,
    pub leads: u32,
    /// The leads that were confirmed; of an IPv6 /48, one at most.
    pub confirmed: u32,
    /// The reports that a granted dispute has set aside.
    pub disputed: u32,
    /// The reports on addresses that were protected at the time.
    pub protected: u32,
}

/// That an account reported a lead's address in its
/// [confirming span](super::Earning::confirming_span).
#[derive(Debug, Clone, Copy)]
pub struct Sequel {
    pub lead: ReportId,
    pub by: AccountId,
    /// As they are now, so a suspension takes back its confirmations too.
    pub terms: Terms,
}

impl Record {
    /// How many of an account's newest reports are looked at.
    pub const MOST_REPORTS: usize = 5_000;

    /// Takes one sequel at most for each lead and account.
    pub fn of(reports: &[Report], sequels: &[Sequel]) -> Self {
        let mut by_lead = BTreeMap::<ReportId, Vec<&Sequel>>::new();
        for sequel in sequels {
            by_lead.entry(sequel.lead).or_default().push(sequel);
        }
        let having = |novelty| reports.iter().filter(move |report| report.novelty == novelty);
        let confirmed = having(Novelty::Lead)
            .filter(|lead| lead.set_aside_at.is_none())
            .filter(|lead| by_lead.get(&lead.id).is_some_and(|sequels| confirm(lead, sequels)))
            .map(|lead| Network::new(lead.address, if lead.address.is_ipv4() { 32 } else { 48 }));
        Self {
            reports: reports.len() as u32,
            leads: having(Novelty::Lead).count() as u32,
            confirmed: BTreeSet::from_iter(confirmed).len() as u32,
            disputed: reports.iter().filter(|report| report.set_aside_at.is_some()).count() as u32,
            protected: having(Novelty::Protected).count() as u32,
        }
    }

    pub fn plus(self, other: Self) -> Self {
        Self {
            reports: self.reports.saturating_add(other.reports),
            leads: self.leads.saturating_add(other.leads),
            confirmed: self.confirmed.saturating_add(other.confirmed),
            disputed: self.disputed.saturating_add(other.disputed),
            protected: self.protected.saturating_add(other.protected),
        }
    }

    /// The share of its leads that were confirmed, rounded down.
    pub fn percent(&self) -> u8 {
        self.confirmed.saturating_mul(100).checked_div(self.leads).unwrap_or(0).min(100) as u8
    }

    /// Whether nothing in it accused an address that is protected or was cleared.
    pub fn is_clean(&self) -> bool {
        self.protected == 0 && self.disputed == 0
    }
}

/// As in the score, it takes a sensor or two established accounts.
fn confirm(lead: &Report, sequels: &[&Sequel]) -> bool {
    let others = sequels.iter().filter(|sequel| sequel.by != lead.account);
    let voices = others.map(|sequel| match sequel.terms.confirming_standing() {
        Standing::Sensor => 2,
        Standing::Established => 1,
        Standing::New | Standing::Suspended => 0,
    });
    voices.sum::<u32>() >= 2
}
