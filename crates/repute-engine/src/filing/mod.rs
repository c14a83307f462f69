//! From a report to a durable row.
//!
//! One writer commits whatever queued during its last commit, so many reports share one sync.
//! Reports are checked before they queue, and a quota refuses only its own submission.

mod latecomers;
mod ledger;
pub(crate) mod networks;
mod queue;
mod recount;

use std::sync::atomic::Ordering;

use foldhash::HashMap;
use itertools::Itertools;
use repute_core::account::Account;
use repute_core::quota::{Allowance, Counter, Limit};
use repute_core::report::{NewReport, Novelty};
use repute_core::{AccountId, Address, Country, KeyId, ReportId, Timestamp};
use repute_store::Transaction;

use self::ledger::Ledger;
pub(crate) use self::queue::Queue;
pub(crate) use self::recount::{derive_testimonies, recount, restand, summarize};
use crate::{Engine, Error, Metered, Result};

/// The reports of one call. All are charged and stored, or none.
pub(crate) struct Submission {
    pub(crate) account: AccountId,
    pub(crate) key: KeyId,
    pub(crate) reporter_country: Option<Country>,
    pub(crate) reports: Vec<NewReport>,
}

/// Where one report went.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Placement {
    pub(crate) id: ReportId,
    pub(crate) merged: bool,
}

type Outcome = Result<Metered<Vec<Placement>>>;

impl Engine {
    /// Stores submissions in one transaction, and says what became of each.
    async fn file(&self, submissions: &[&Submission]) -> Result<Vec<Outcome>> {
        let mut transaction = self.store.write().await?;
        let now = self.now();
        let admissions = self.admit(&mut transaction, submissions, now).await?;
        let mut admitted = Vec::new();
        for (submission, admission) in submissions.iter().zip(&admissions) {
            let Ok((account, _)) = admission else { continue };
            // Until its earlier reports have the new standing, a repeat would not find its burst.
            if account.reweighing {
                let pairs =
                    submission.reports.iter().map(|report| (report.address.get(), account.id));
                restand(&mut transaction, &pairs.unique().collect_vec(), account.terms.standing())
                    .await?;
            }
            admitted.push((*submission, account.terms.standing()));
        }

        let (half_life, burst) = (self.index.rules().half_life, self.settings.reports.burst);
        let mut ledger = Ledger::open(&mut transaction, &admitted, half_life, burst, now).await?;
        let novelty = |address| self.novelty(address);
        let mut placements = ledger.file(&admitted, &self.geo.current(), novelty, now).into_iter();
        let news = ledger.write(&mut transaction).await?;

        let charges =
            admitted.iter().map(|(it, _)| (Counter::Reports(it.account), it.reports.len() as u64));
        let charges = charges.into_grouping_map().sum().into_iter().collect();
        let usage = transaction.add_usage(now.day(), charges).await?;

        self.follow_own(&transaction.commit().await?, &news).await;
        self.counters.learn(now.day(), &[], &usage);
        let stored = admitted.iter().map(|(it, _)| it.reports.len() as u64).sum();
        self.events.stored_reports.fetch_add(stored, Ordering::Relaxed);

        let outcomes = submissions.iter().zip(admissions).map(|(submission, admission)| {
            let (_, allowance) = admission?;
            Ok(Metered {
                answer: placements.by_ref().take(submission.reports.len()).collect(),
                allowance,
            })
        });
        Ok(outcomes.collect())
    }

    /// Asks what a check would, since whatever a check or a list shows can be copied.
    fn novelty(&self, address: Address) -> Novelty {
        let check = self.look_up(address);
        let is_shown = check.assessment.score > 0 || check.last_reported.is_some() || check.is_tor;
        if check.protected_as.is_some() {
            Novelty::Protected
        } else if is_shown || self.index.rules().cleared.covers(address) {
            Novelty::Known
        } else {
            Novelty::Lead
        }
    }

    /// Accounts are read in the transaction, not from memory, so that quotas are exact across
    /// nodes and no report is stored under a standing that has just been changed.
    async fn admit(
        &self,
        transaction: &mut Transaction,
        submissions: &[&Submission],
        now: Timestamp,
    ) -> Result<Vec<Result<(Account, Allowance)>>> {
        let ids =
            submissions.iter().map(|submission| submission.account).sorted().dedup().collect_vec();
        let accounts = transaction.accounts_by_id(&ids).await?;
        let limited = accounts
            .iter()
            .filter(|account| self.settings.quotas.of(&account.terms).reports != Limit::Unlimited);
        let counters = limited.map(|account| Counter::Reports(account.id)).collect_vec();
        let mut usage = HashMap::from_iter(transaction.usage_of(now.day(), &counters).await?);

        let admissions = submissions.iter().map(|submission| {
            let account = accounts
                .iter()
                .find(|account| account.id == submission.account && !account.terms.disabled);
            let account = account.ok_or(Error::Unauthorized)?;
            let limit = self.settings.quotas.of(&account.terms).reports;
            let (used, cost) = (
                usage.entry(Counter::Reports(account.id)).or_default(),
                submission.reports.len() as u64,
            );
            if !limit.admits(*used, cost) {
                return Err(Error::Exhausted(Allowance::daily(limit, *used, now)));
            }
            *used += cost;
            Ok((account.clone(), Allowance::daily(limit, *used, now)))
        });
        Ok(admissions.collect())
    }
}
