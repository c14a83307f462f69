//! How a new account earns its standing: by being first, and being right.
//!
//! A *lead* is a report on an address of which the service held nothing, so it was not copied from
//! here. It is *confirmed* if trusted witnesses go on to report that address.
//! `docs/standing.md` sets each part of the rule against the trick that it stops.

mod record;
#[cfg(test)]
mod tests;

use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};

pub use self::record::{Record, Sequel};
use crate::account::{Account, Standing, Terms};
use crate::report::Report;
use crate::{Period, Timestamp};

/// What it takes to be proposed as established.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Earning {
    pub least_age: Period,
    pub least_confirmed: u32,
    /// The share of its leads that must be confirmed, so that spraying does not pay.
    pub least_percent: u8,
    pub confirm_within: Period,
    /// How far back a record reaches.
    pub look_back: Period,
    /// How many proposals are approved without the operator in any seven days.
    pub automatic_a_week: u32,
}

impl Default for Earning {
    fn default() -> Self {
        Self {
            least_age: Period::days(28),
            least_confirmed: 10,
            least_percent: 20,
            confirm_within: Period::days(7),
            look_back: Period::days(60),
            automatic_a_week: 0,
        }
    }
}

crate::words! {
    /// What has become of the proposal to make an account established.
    pub enum Proposal {
        Open = "open",
        Approved = "approved",
        /// Approved without the operator.
        Automatic = "automatic",
        /// The account is never proposed again.
        Declined = "declined",
    }
}

impl Earning {
    /// When a report must both happen and arrive to confirm this lead. It counts from the lead's
    /// arrival, so neither sender gains by stating another time.
    pub fn confirming_span(&self, lead: &Report) -> RangeInclusive<Timestamp> {
        lead.received_at.plus(Period::seconds(1))..=lead.received_at.plus(self.confirm_within)
    }

    pub fn comes_of_age(&self, account: &Account) -> Timestamp {
        account.created_at.plus(self.least_age)
    }

    /// Whether the account's record is worth reading.
    pub fn considers(&self, account: &Account, now: Timestamp) -> bool {
        account.terms.may_earn() && self.comes_of_age(account) <= now
    }

    pub fn is_met_by(&self, record: &Record) -> bool {
        self.has_enough_confirmed(record) && self.has_a_good_share(record)
    }

    pub fn has_enough_confirmed(&self, record: &Record) -> bool {
        record.confirmed >= self.least_confirmed
    }

    pub fn has_a_good_share(&self, record: &Record) -> bool {
        record.percent() >= self.least_percent
    }

    /// Whether a proposal needs no operator, after `this_week` others that needed none.
    pub fn lets_through(&self, record: &Record, this_week: u32) -> bool {
        this_week < self.automatic_a_week && record.is_clean()
    }
}

impl Terms {
    /// A standing that the operator has set is not for a record to change.
    pub fn may_earn(&self) -> bool {
        self.standing() == Standing::New && self.granted_standing.is_none() && !self.disabled
    }

    /// The standing with which it confirms leads. An earned one does not count, or a few promoted
    /// accounts could bring in all their friends.
    fn confirming_standing(&self) -> Standing {
        Self { earned: false, ..*self }.standing()
    }
}
