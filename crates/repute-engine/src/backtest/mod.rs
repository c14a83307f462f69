//! The back-test: reads the database as it was at a cut-off, and hands that to a [`Replay`].
//!
//! Reports are read a page at a time and outside any transaction, so nothing waits for it.

mod sources;
mod then;

use std::time::Duration;

use repute_core::backtest::{Backtest, Replay, WEEK};
use repute_core::score::HalfLife;
use repute_core::{Period, Timestamp};
use repute_store::{Store, StoreError};
use tokio::time::{Instant, sleep};

use self::then::Then;
use crate::{Engine, Result};

/// The half-lives that are tried beside the one in use.
pub const USUAL_HALF_LIVES: [HalfLife; 5] = [days(3), days(7), days(14), days(30), days(60)];

const REPORTS_A_READ: usize = 2_000;

/// How long a claim holds if its node is never heard of again.
const LEASE: Period = Period::HOUR;

const LOOK_EVERY: Duration = Duration::from_secs(60);

const fn days(days: u32) -> HalfLife {
    HalfLife(Period::days(days))
}

#[derive(Debug, thiserror::Error)]
pub enum BacktestError {
    #[error("the week after {as_of} is not over; the latest cut-off is {latest}")]
    WeekNotOver { as_of: Timestamp, latest: Timestamp },
    #[error("there is too little history: a back-test needs reports that are a week old")]
    NoReports,
    #[error(
        "there is too little history: no report had arrived by {as_of}. The first came at {first}, \
         and a cut-off needs a whole week after it"
    )]
    TooEarly { as_of: Timestamp, first: Timestamp },
    #[error(transparent)]
    Store(#[from] StoreError),
}

/// Whether to leave the database to others for most of the time.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Pace {
    Full,
    Gentle,
}

pub(crate) async fn check_history(
    store: &Store,
    as_of: Timestamp,
    now: Timestamp,
) -> std::result::Result<(), BacktestError> {
    let latest = now.minus(WEEK);
    match store.read().await?.first_arrival().await? {
        None => Err(BacktestError::NoReports),
        Some(first) if first > as_of => Err(BacktestError::TooEarly { as_of, first }),
        Some(_) if as_of > latest => Err(BacktestError::WeekNotOver { as_of, latest }),
        Some(_) => Ok(()),
    }
}

/// `progress` hears how many more reports were read.
pub(crate) async fn replay(
    store: &Store,
    as_of: Timestamp,
    half_lives: &[HalfLife],
    pace: Pace,
    mut progress: impl FnMut(usize),
) -> repute_store::Result<Backtest> {
    let mut snapshot = store.snapshot().await?;
    let then = Then::read(&mut snapshot, as_of).await?;
    let sources = sources::as_of(&mut snapshot, as_of).await?;
    let mut replay = Replay::new(as_of, snapshot.half_life().await?, half_lives, sources);
    drop(snapshot);

    let mut last = None;
    loop {
        let began = Instant::now();
        let page =
            store.read().await?.reports_to_replay(as_of, last.as_ref(), REPORTS_A_READ).await?;
        page.iter().for_each(|report| replay.add(then.recall(report)));
        progress(page.len());
        if page.len() < REPORTS_A_READ {
            return Ok(replay.finish());
        }
        last = page.last().copied();
        if pace == Pace::Gentle {
            sleep(2 * began.elapsed()).await;
        }
    }
}

impl Engine {
    /// Computes and stores the back-test of the week up to last midnight, unless a node has.
    pub async fn backtest_if_due(&self) -> Result<()> {
        let now = self.now();
        let as_of = now.day().minus(WEEK);
        match check_history(&self.store, as_of, now).await {
            Ok(()) => {}
            Err(BacktestError::Store(error)) => return Err(error.into()),
            Err(_) => return Ok(()),
        }
        let latest = self.store.read().await?.latest_backtest().await?;
        if latest.is_some_and(|latest| latest.as_of >= as_of) {
            return Ok(());
        }
        let mut claiming = self.store.write_unordered().await?;
        let is_ours = claiming.claim_backtest(as_of, now, now.plus(LEASE)).await?;
        claiming.commit().await?;
        if is_ours {
            let backtest =
                replay(&self.store, as_of, &USUAL_HALF_LIVES, Pace::Gentle, drop).await?;
            let mut transaction = self.store.write_unordered().await?;
            transaction.finish_backtest(&backtest).await?;
            transaction.commit().await?;
        }
        Ok(())
    }

    /// A long replay does not delay a stop. Its claim then simply expires.
    pub(crate) async fn backtest_and_rest(&self) -> Result<Duration> {
        let outcome = self.stopping.run_until_cancelled(self.backtest_if_due()).await;
        outcome.transpose().map(|_| LOOK_EVERY)
    }
}
