//! Background work, in steps short enough never to hold up reports.
//!
//! A step and the note of what is left commit together, so any node can carry on after a crash.

mod prune;
mod reporters;
mod review;
mod tidy;
pub(crate) mod withdraw;

use std::sync::atomic::Ordering;
use std::time::Duration;

use foldhash::HashMap;
use itertools::Itertools;
use repute_core::account::Standing;
use repute_core::{AccountId, Address, Period, ReportId, Timestamp, Withdrawal};
use repute_store::{Reader, StoreError, Transaction};
use serde::{Deserialize, Serialize};
use tokio::time::Instant;

use crate::filing::recount;
use crate::{Engine, Error, Result};

/// How long a claim holds if its node is never heard of again.
const LEASE: Period = Period::minutes(1);

/// How many reports or addresses one step takes.
const STEP: usize = 200;

/// How many small rows one statement deletes.
const ROWS: usize = 2_000;

/// How many reports the addresses of one step may have between them, since a recount reads them.
const MOST_TO_RECOUNT: u32 = 10_000;

const RECOUNT: &str = "recount";

/// What is left of a job. This JSON is stored, so variants and fields keep their names.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "task", rename_all = "snake_case")]
pub(crate) enum Task {
    /// Gives an account's reports its new standing.
    Reweigh { account: AccountId, standing: Standing, after: ReportId },
    /// Proposes the accounts that have earned their standing.
    Review { after: AccountId },
    /// Erases a removed account's details from its reports.
    Forget { account: AccountId, after: ReportId },
    /// Deletes the reports that an account has taken back.
    Withdraw { account: AccountId, what: Withdrawal, before: ReportId },
    /// Derives all evidence again, for a new half-life.
    Recount { from: Address },
    /// Deletes what is no longer needed. `log_mark` is the log's position at the last round.
    Tidy { log_mark: u64 },
    /// Deletes the reports that are too old to keep.
    Prune,
}

/// What a step leaves to do.
enum Next {
    Now(Task),
    After(Period, Task),
    Done,
}

impl Task {
    /// Schedules the task, in place of any earlier one for the same subject.
    pub(crate) async fn schedule(
        self,
        transaction: &mut Transaction,
        now: Timestamp,
    ) -> std::result::Result<(), StoreError> {
        let name = match self {
            Self::Reweigh { account, .. } => format!("reweigh {account}"),
            Self::Review { .. } => "review".into(),
            Self::Forget { account, .. } => format!("forget {account}"),
            Self::Withdraw { account, what, .. } => format!("withdraw {account}: {what}"),
            Self::Recount { .. } => RECOUNT.into(),
            Self::Tidy { .. } => "tidy".into(),
            Self::Prune => "prune".into(),
        };
        transaction.schedule_job(name, self.to_json(), now).await
    }

    fn to_json(self) -> String {
        serde_json::to_string(&self).unwrap_or_default()
    }
}

impl Engine {
    pub(crate) async fn plan_jobs_once(&self) -> Result<()> {
        if self.jobs_planned.swap(true, Ordering::AcqRel) {
            return Ok(());
        }
        self.plan_jobs().await.inspect_err(|_| self.jobs_planned.store(false, Ordering::Release))
    }

    /// Schedules the recurring jobs, and a recount if the half-life setting has changed.
    async fn plan_jobs(&self) -> Result<()> {
        let (now, half_life) = (self.now(), self.settings.score.half_life);
        let mut transaction = self.store.write().await?;
        Task::Tidy { log_mark: 0 }.schedule(&mut transaction, now).await?;
        Task::Prune.schedule(&mut transaction, now).await?;
        Task::Review { after: AccountId(0) }.schedule(&mut transaction, now).await?;
        if transaction.half_life().await? != half_life {
            tracing::info!(half_life = %half_life.0, "the half-life has changed; recounting all reports");
            transaction.set_half_life(half_life).await?;
            Task::Recount { from: Address::MIN }.schedule(&mut transaction, now).await?;
        }
        transaction.commit().await?;
        Ok(())
    }

    /// Runs one step, and says how long to rest so that reports get most of the writer's time.
    pub(crate) async fn work_and_rest(&self) -> Result<Duration> {
        let began = Instant::now();
        Ok(if self.run_due_step().await? {
            2 * began.elapsed()
        } else {
            Duration::from_millis(250)
        })
    }

    /// Works without resting until no job is due.
    pub async fn finish_due_jobs(&self) -> Result<()> {
        while self.run_due_step().await? {}
        Ok(())
    }

    /// Runs one step of a job, and says whether any was due.
    async fn run_due_step(&self) -> Result<bool> {
        let _turn = self.job_turn.lock().await;
        self.plan_jobs_once().await?;
        let now = self.now();
        if !self.store.read().await?.has_due_job(now).await? {
            return Ok(false);
        }
        // The claim commits by itself, so a job that fails waits out its lease and lets others run.
        let mut claiming = self.store.write_unordered().await?;
        let Some(job) = claiming.claim_job(now, now.plus(LEASE)).await? else { return Ok(false) };
        claiming.commit().await?;
        let task = serde_json::from_str(&job.task)
            .map_err(|error| Error::Internal(format!("job {}: {error}", job.name)))?;

        let mut transaction = self.store.write().await?;
        let still_ours = match self.step(task, &mut transaction, now).await? {
            Next::Now(rest) => transaction.continue_job(&job, rest.to_json(), now).await?,
            Next::After(pause, rest) => {
                transaction.continue_job(&job, rest.to_json(), now.plus(pause)).await?
            }
            Next::Done => transaction.finish_job(&job).await?,
        };
        if still_ours {
            transaction.commit().await?;
        }
        Ok(true)
    }

    async fn step(
        &self,
        task: Task,
        transaction: &mut Transaction,
        now: Timestamp,
    ) -> Result<Next> {
        match task {
            Task::Reweigh { account, standing, after } => {
                reporters::reweigh(transaction, account, standing, after).await
            }
            Task::Review { after } => {
                review::step(transaction, &self.settings.standing, after, now).await
            }
            Task::Forget { account, after } => reporters::forget(transaction, account, after).await,
            Task::Withdraw { account, what, before } => {
                let burst = self.settings.reports.burst;
                let rest = withdraw::step(transaction, account, what, before, burst).await?;
                Ok(rest.map_or(Next::Done, Next::Now))
            }
            Task::Recount { from } => recount_from(transaction, from).await,
            Task::Tidy { log_mark } => {
                tidy::step(transaction, log_mark, self.settings.watches.keep, now).await
            }
            Task::Prune => prune::step(transaction, &self.settings, now).await,
        }
    }
}

/// The first of `items`, as many as one step can recount, and at least one.
async fn affordable<T>(
    transaction: &mut Transaction,
    items: Vec<T>,
    address: impl Fn(&T) -> Address,
) -> Result<Vec<T>> {
    let addresses = items.iter().map(&address).unique().collect_vec();
    let mut unpaid = HashMap::from_iter(transaction.summaries_of(&addresses).await?);
    let mut spent = 0u32;
    let fits = |item: &T| match unpaid.remove(&address(item)) {
        Some(_) if spent >= MOST_TO_RECOUNT => false,
        summary => {
            spent = spent.saturating_add(summary.map_or(0, |summary| summary.reports()));
            true
        }
    };
    Ok(items.into_iter().take_while(fits).collect())
}

/// The first address whose evidence may still have an earlier half-life.
pub(crate) async fn recount_reached(reader: &mut Reader) -> Result<Option<Address>> {
    let task = reader.task_of(RECOUNT.into()).await?;
    Ok(match task.and_then(|task| serde_json::from_str(&task).ok()) {
        Some(Task::Recount { from }) => Some(from),
        _ => None,
    })
}

async fn recount_from(transaction: &mut Transaction, from: Address) -> Result<Next> {
    let addresses = transaction
        .summaries_from(from, STEP)
        .await?
        .into_iter()
        .map(|(address, _)| address)
        .collect_vec();
    let addresses = affordable(transaction, addresses, |address| *address).await?;
    let testimonies = transaction.testimonies_on(&addresses).await?;
    let pairs =
        testimonies.iter().map(|((address, witness), _)| (*address, witness.account)).collect_vec();
    recount(transaction, &pairs).await?;
    Ok(addresses
        .last()
        .and_then(|last| last.next())
        .map_or(Next::Done, |from| Next::Now(Task::Recount { from })))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn stored_tasks_keep_their_form() {
        for stored in [
            r#"{"task":"reweigh","account":3,"standing":"new","after":70}"#,
            r#"{"task":"review","after":3}"#,
            r#"{"task":"forget","account":3,"after":0}"#,
            r#"{"task":"withdraw","account":3,"what":{"address":"203.0.113.7"},"before":70}"#,
            r#"{"task":"withdraw","account":3,"what":{"sent":{"key":4,"since":"2026-06-01T12:00:00Z"}},"before":70}"#,
            r#"{"task":"recount","from":"203.0.113.7"}"#,
            r#"{"task":"tidy","log_mark":12}"#,
            r#"{"task":"prune"}"#,
        ] {
            assert_eq!(serde_json::from_str::<Task>(stored).unwrap().to_json(), stored);
        }
    }
}
