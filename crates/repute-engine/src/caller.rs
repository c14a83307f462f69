//! Who is calling, what they may do, and what they have left.

use std::sync::Arc;
use std::sync::atomic::AtomicI64;
use std::time::Duration;

use repute_core::Address;
use repute_core::account::{Account, Feature, Key, KeyHash, PlainKey, Site};
use repute_core::quota::{Allowance, Counter, Limit};

use crate::{Engine, Error, Result};

/// An account that is calling.
#[derive(Debug)]
pub struct Member {
    pub account: Account,
    /// `None` for a person who is signed in on the website.
    pub key: Option<Key>,
    /// Oldest first.
    pub sites: Arc<[Site]>,
    pub(crate) use_noted_at: AtomicI64,
}

impl Member {
    pub(crate) fn new(account: Account, key: Option<Key>, sites: Arc<[Site]>) -> Self {
        Self { account, key, sites, use_noted_at: AtomicI64::new(0) }
    }
}

#[derive(Debug, Clone)]
pub struct Caller {
    pub address: Address,
    member: Option<Arc<Member>>,
}

impl Caller {
    pub fn anonymous(address: Address) -> Self {
        Self { address, member: None }
    }

    pub(crate) fn of(address: Address, member: Arc<Member>) -> Self {
        Self { address, member: Some(member) }
    }

    pub fn member(&self) -> Result<&Member> {
        self.member.as_deref().ok_or(Error::Unauthorized)
    }

    pub fn member_with(&self, feature: Feature) -> Result<&Member> {
        let member = self.member()?;
        if member.account.terms.role.has(feature) {
            Ok(member)
        } else {
            Err(Error::Forbidden(feature))
        }
    }
}

/// Which quota is meant. Without a key, the public one stands in for checks and reports.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Meter {
    Checks,
    Reports,
    Tools,
}

/// An answer that was charged for, and where that left the counter.
#[derive(Debug)]
pub struct Metered<T> {
    pub answer: T,
    pub allowance: Allowance,
}

impl Engine {
    pub fn ensure_loaded(&self) -> Result<()> {
        if self.is_loaded() { Ok(()) } else { Err(Error::Loading) }
    }

    /// A key that is not valid is refused, even where none is needed.
    pub async fn identify(&self, address: Address, key: Option<&str>) -> Result<Caller> {
        self.ensure_loaded()?;
        let Some(key) = key else { return Ok(Caller::anonymous(address)) };

        let hash = KeyHash::of(key);
        let mut member = self.directory.find(&hash);
        if member.is_none() && PlainKey::could_be(key) {
            // It may have been made a moment ago by another process.
            self.follower.next_round().await;
            member = self.directory.find(&hash);
        }
        let member = member.ok_or(Error::Unauthorized)?;
        self.key_uses.note(&member, self.now());
        Ok(Caller::of(address, member))
    }

    /// Where a caller's quota stands. Costs nothing.
    pub fn allowance(&self, caller: &Caller, meter: Meter) -> Allowance {
        let (counter, limit) = self.quota(caller, meter);
        self.counters.allowance(counter, limit, self.now())
    }

    /// Where the quotas of checks and reports stand, with what other nodes have counted up to a
    /// second ago. Without the database it is what this node knows.
    pub async fn allowances(&self, caller: &Caller) -> [Allowance; 2] {
        let now = self.now();
        let quotas = [Meter::Checks, Meter::Reports].map(|meter| self.quota(caller, meter));
        let counters = quotas.map(|(counter, _)| counter);
        let reading = async { self.store.read().await?.usage_of(now.day(), &counters).await };
        let stored = tokio::time::timeout(Duration::from_secs(1), Box::pin(reading)).await;
        let stored = stored.ok().and_then(|stored| stored.ok()).unwrap_or_default();
        quotas.map(|(counter, limit)| {
            let here = self.counters.allowance(counter, limit, now);
            let everywhere = stored.iter().find(|it| it.0 == counter).map_or(0, |it| it.1);
            Allowance { used: here.used.max(everywhere), ..here }
        })
    }

    /// Charges before answering: a crash may waste a check, but never gives one away.
    pub(crate) async fn charge_checks(&self, caller: &Caller, checks: usize) -> Result<Allowance> {
        let (counter, limit) = self.quota(caller, Meter::Checks);
        if self.store.is_shared() && counter.is_an_accounts() {
            self.counters.charge_shared(counter, checks as u64, limit, self.now()).await
        } else {
            self.counters.charge(counter, checks as u64, limit, self.now())
        }
    }

    /// Charges a caller without a key one public call. With a key the call is free.
    pub fn charge_if_anonymous(&self, caller: &Caller) -> Result<Allowance> {
        let (counter, limit) = self.quota(caller, Meter::Checks);
        match caller.member {
            Some(_) => Ok(self.counters.allowance(counter, limit, self.now())),
            None => self.counters.charge(counter, 1, limit, self.now()),
        }
    }

    pub fn charge_diagnostic(&self, caller: &Caller) -> Result<()> {
        let (counter, limit) = self.quota(caller, Meter::Tools);
        self.counters.charge(counter, 1, limit, self.now()).map(drop)
    }

    fn quota(&self, caller: &Caller, meter: Meter) -> (Counter, Limit) {
        let quotas = &self.settings.quotas;
        match (caller.member.as_deref().map(|member| &member.account), meter) {
            (_, Meter::Tools) => {
                let is_signed_in = caller.member().is_ok_and(|member| member.key.is_none());
                let limit = if is_signed_in { quotas.tools_signed_in } else { quotas.tools };
                (Counter::Tools(caller.address.subscriber()), limit)
            }
            (None, _) => (Counter::Public(caller.address.subscriber()), quotas.public),
            (Some(account), Meter::Checks) => {
                (Counter::Checks(account.id), quotas.of(&account.terms).checks)
            }
            (Some(account), Meter::Reports) => {
                (Counter::Reports(account.id), quotas.of(&account.terms).reports)
            }
        }
    }
}
