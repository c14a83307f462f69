//! Daily quotas: what each role may use, and whether one more use fits.

use std::fmt;

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::account::{Licences, Role, Terms};
use crate::{AccountId, Address, Period, Timestamp};

/// How many uses a window allows.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Limit {
    Of(u64),
    Unlimited,
}

impl Limit {
    /// Whether `cost` more uses fit whole on top of `used`.
    pub fn admits(self, used: u64, cost: u64) -> bool {
        match self {
            Self::Of(most) => used.saturating_add(cost) <= most,
            Self::Unlimited => true,
        }
    }

    pub fn less(self, used: u64) -> Self {
        self.map(|most| most.saturating_sub(used))
    }

    pub fn times(self, licences: Licences) -> Self {
        self.map(|most| most.saturating_mul(licences.get().into()))
    }

    fn map(self, change: impl FnOnce(u64) -> u64) -> Self {
        match self {
            Self::Of(most) => Self::Of(change(most)),
            Self::Unlimited => Self::Unlimited,
        }
    }
}

impl fmt::Display for Limit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Of(most) => most.fmt(f),
            Self::Unlimited => f.pad("unlimited"),
        }
    }
}

impl Serialize for Limit {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Of(most) => serializer.serialize_u64(*most),
            Self::Unlimited => serializer.collect_str(self),
        }
    }
}

impl<'de> Deserialize<'de> for Limit {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        #[derive(Deserialize)]
        #[serde(untagged)]
        enum Written {
            Number(u64),
            Word(String),
        }
        match Written::deserialize(deserializer) {
            Ok(Written::Number(most)) => Ok(Self::Of(most)),
            Ok(Written::Word(word)) if word == "unlimited" => Ok(Self::Unlimited),
            _ => Err(serde::de::Error::custom("expected a whole number or \"unlimited\"")),
        }
    }
}

/// One daily counter. Quotas belong to the account, however many keys it has.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Counter {
    Checks(AccountId),
    Reports(AccountId),
    /// The calls of one [`Address::subscriber`] without a key.
    Public(Address),
    /// Its diagnostics.
    Tools(Address),
}

impl Counter {
    pub fn is_an_accounts(self) -> bool {
        matches!(self, Self::Checks(_) | Self::Reports(_))
    }
}

/// Where a counter stands in its window.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Allowance {
    pub limit: Limit,
    pub used: u64,
    pub resets_at: Timestamp,
}

impl Allowance {
    /// An allowance for the UTC day of `now`.
    pub fn daily(limit: Limit, used: u64, now: Timestamp) -> Self {
        Self { limit, used, resets_at: now.day().plus(Period::DAY) }
    }

    pub fn remaining(self) -> Limit {
        self.limit.less(self.used)
    }

    /// The seconds until it is renewed, and at least one.
    pub fn retry_after(self, now: Timestamp) -> u32 {
        self.resets_at.since(now).as_seconds().max(1)
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct RoleQuota {
    pub checks: Limit,
    pub reports: Limit,
}

/// Every quota, as the operator sets them.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Quotas {
    /// Calls a day for a caller without a key.
    pub public: Limit,
    /// Diagnostics a day for one address.
    pub tools: Limit,
    /// The same, for a caller who is signed in on the website.
    pub tools_signed_in: Limit,
    /// Calls a minute to the service statistics, for each address.
    pub statistics_per_minute: Limit,
    pub free: RoleQuota,
    pub contributor: RoleQuota,
    pub professional: RoleQuota,
    /// For each licence.
    pub business: RoleQuota,
    pub enterprise: RoleQuota,
    pub honeypot: RoleQuota,
}

impl Default for Quotas {
    fn default() -> Self {
        let of =
            |checks, reports| RoleQuota { checks: Limit::Of(checks), reports: Limit::Of(reports) };
        let unlimited = RoleQuota { checks: Limit::Unlimited, reports: Limit::Unlimited };
        Self {
            public: Limit::Of(100),
            tools: Limit::Of(30),
            tools_signed_in: Limit::Of(100),
            statistics_per_minute: Limit::Of(60),
            free: of(1_000, 50),
            contributor: of(5_000, 200),
            professional: of(25_000, 1_000),
            business: of(100_000, 5_000),
            enterprise: unlimited,
            honeypot: unlimited,
        }
    }
}

impl Quotas {
    pub fn of(&self, terms: &Terms) -> RoleQuota {
        match terms.role {
            Role::Free => self.free,
            Role::Contributor => self.contributor,
            Role::Professional => self.professional,
            Role::Business => RoleQuota {
                checks: self.business.checks.times(terms.licences),
                reports: self.business.reports.times(terms.licences),
            },
            Role::Enterprise => self.enterprise,
            Role::Honeypot => self.honeypot,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::time;

    #[test]
    fn a_cost_fits_whole_or_not_at_all() {
        assert!(Limit::Of(1_000).admits(990, 10));
        assert!(!Limit::Of(1_000).admits(990, 11));
        assert!(Limit::Unlimited.admits(u64::MAX, 1));
    }

    #[test]
    fn licences_multiply_only_the_business_quotas() {
        let five = |role| {
            Quotas::default().of(&Terms { licences: "5".parse().unwrap(), ..Terms::new(role) })
        };
        assert_eq!(
            five(Role::Business),
            RoleQuota { checks: Limit::Of(500_000), reports: Limit::Of(25_000) }
        );
        assert_eq!(five(Role::Professional).checks, Limit::Of(25_000));
    }

    #[test]
    fn the_day_ends_at_midnight_utc() {
        let allowance = Allowance::daily(Limit::Of(10), 12, time("2026-05-01T23:59:59Z"));
        assert_eq!(allowance.resets_at, time("2026-05-02T00:00:00Z"));
        assert_eq!(allowance.remaining(), Limit::Of(0));
    }
}
