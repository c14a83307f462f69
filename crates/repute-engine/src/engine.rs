//! A serving node: what it holds, how it starts, and what it keeps doing.

use std::future::Future;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use repute_core::relay::Channel;
use repute_core::{Period, Timestamp};
use repute_net::geo::Geo;
use repute_store::Store;
use tokio::sync::{Mutex, Semaphore};
use tokio::task::spawn_blocking;
use tokio_util::sync::CancellationToken;
use tokio_util::task::TaskTracker;

use crate::accounts::passwords::Passwords;
use crate::bans::Enforcer;
use crate::directory::Directory;
use crate::filing::Queue;
use crate::follower::Follower;
use crate::index::Index;
use crate::key_uses::KeyUses;
use crate::lists::Downloads;
use crate::meter::Counters;
use crate::ranking::Ranker;
use crate::statistics::Figures;
use crate::vitals::Events;
use crate::watches::posting;
use crate::{Admin, AdminError, Clock, Error, Result, Settings, Transports};

const SECOND: Duration = Duration::from_secs(1);
const FOLLOW_EVERY: Duration = Duration::from_millis(100);

pub struct Engine {
    pub(crate) settings: Settings,
    pub(crate) store: Store,
    pub(crate) clock: Clock,
    pub(crate) geo: Geo,
    pub(crate) transports: Transports,

    pub(crate) directory: Directory,
    pub(crate) index: Index,
    pub(crate) counters: Counters,
    pub(crate) key_uses: KeyUses,
    pub(crate) passwords: Passwords,
    pub(crate) ranker: Ranker,
    pub(crate) follower: Follower,
    pub(crate) queue: Queue,
    pub(crate) downloads: Downloads,
    pub(crate) enforcer: Enforcer,
    pub(crate) figures: Figures,
    pub(crate) events: Events,
    pub(crate) postings: Arc<Semaphore>,
    /// Days sealed under a shorter retention stay sealed. Later seals follow from the settings.
    pub(crate) sealed_at_start: parking_lot::Mutex<Timestamp>,
    pub(crate) jobs_planned: AtomicBool,
    pub(crate) job_turn: Mutex<()>,

    loaded: AtomicBool,
    pub(crate) stopping: CancellationToken,
    pub(crate) tasks: TaskTracker,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Health {
    Loading,
    Ready,
    /// The database is out of reach. Checks and lists go on from memory.
    Degraded,
    /// The database answers, and for this long has had changes that memory lacks.
    Behind(Period),
}

impl Engine {
    /// An engine that refuses every caller until it is [started](Self::start).
    pub fn new(
        store: Store,
        geo: Geo,
        transports: Transports,
        clock: Clock,
        settings: Settings,
    ) -> Arc<Self> {
        Arc::new(Self {
            directory: Directory::default(),
            index: Index::default(),
            counters: Counters::default(),
            key_uses: KeyUses::default(),
            passwords: Passwords::default(),
            ranker: Ranker::default(),
            follower: Follower::default(),
            queue: Queue::new(settings.reports.queue),
            downloads: Downloads::default(),
            enforcer: Enforcer::default(),
            figures: Figures::default(),
            events: Events::default(),
            postings: Arc::new(Semaphore::new(posting::AT_ONCE)),
            sealed_at_start: Default::default(),
            jobs_planned: AtomicBool::new(false),
            job_turn: Mutex::default(),
            loaded: AtomicBool::new(false),
            stopping: CancellationToken::new(),
            tasks: TaskTracker::new(),
            settings,
            store,
            clock,
            geo,
            transports,
        })
    }

    /// Loads the database into memory and starts the background work.
    pub async fn start(self: &Arc<Self>) -> Result<()> {
        match self.plan_jobs_once().await {
            // A full disk must not keep a node from answering checks. It tries again later.
            Ok(()) | Err(Error::Unavailable(_)) => {}
            Err(error) => return Err(error),
        }
        *self.sealed_at_start.lock() = self.store.read().await?.sealed_before().await?;
        tokio::try_join!(self.reload_geo(), self.load())?;
        self.refresh_ranking().await?;
        self.loaded.store(true, Ordering::Release);

        self.tasks.spawn(Arc::clone(self).write_reports());
        self.tasks.spawn(Arc::clone(self).keep_merging_accounts());
        self.repeat("saving the counters of callers", |engine| async move {
            engine.merge_callers().await.map(|()| SECOND)
        });
        self.repeat("following the change log", |engine| async move {
            engine.follow_log().await.map(|()| FOLLOW_EVERY)
        });
        self.repeat("loading sources", |engine| async move {
            engine.await_and_load_sources().await.map(|()| Duration::ZERO)
        });
        self.repeat("ranking", |engine| async move { engine.rank_and_rest().await });
        self.repeat("saving what bouncers hold", |engine| async move {
            engine.tend_bans().await.map(|()| SECOND)
        });
        if self.store.is_shared() {
            self.repeat("composing bans", |engine| async move {
                engine.keep_up_with_bans().await.map(|()| SECOND)
            });
        }
        self.repeat("settling totals", |engine| async move {
            engine.settle_totals().await.map(|()| SECOND)
        });
        self.repeat("running a job", |engine| async move { engine.work_and_rest().await });
        self.repeat("refreshing a subscription", |engine| async move {
            engine.refresh_due_subscription().await.map(|()| SECOND)
        });
        self.repeat("back-testing", |engine| async move { engine.backtest_and_rest().await });
        self.repeat("surveying watched ranges", |engine| async move {
            engine.survey_watches().await.map(|()| engine.settings.watches.survey_every.into())
        });
        self.repeat("posting notices", |engine| async move { engine.begin_postings().await });
        for channel in self.transports.served_channels() {
            self.repeat("delivering", move |engine| async move {
                engine.deliver_next(channel).await.map(|()| Duration::ZERO)
            });
        }
        self.repeat("reading geo files", |engine| async move {
            engine.reload_geo().await.map(|()| 2 * SECOND)
        });
        Ok(())
    }

    /// Loads the database into memory for [look-ups](Self::look_up) alone, and writes nothing.
    pub async fn load_and_disconnect(self: &Arc<Self>) -> Result<()> {
        let loaded = tokio::try_join!(self.reload_geo(), self.load());
        self.store.close().await;
        loaded.map(drop)
    }

    /// Stores what is queued, stops the background work and saves the counters.
    pub async fn stop(&self) -> Result<()> {
        self.stopping.cancel();
        self.tasks.close();
        self.tasks.wait().await;
        let merged = self.merge_usage().await.and(self.save_handouts().await);
        self.store.close().await;
        merged
    }

    pub fn health(&self) -> Health {
        if self.is_loaded() {
            self.follower.pace.health(self.follower.is_cut_off(), self.now())
        } else {
            Health::Loading
        }
    }

    pub(crate) fn is_loaded(&self) -> bool {
        self.loaded.load(Ordering::Acquire)
    }

    pub fn now(&self) -> Timestamp {
        self.clock.now()
    }

    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    pub fn is_demo(&self) -> bool {
        self.settings.reports.are_invented
    }

    pub fn geo(&self) -> &Geo {
        &self.geo
    }

    /// Whether messages on this channel leave the machine.
    pub fn can_send(&self, channel: Channel) -> bool {
        self.transports.has(channel)
    }

    /// The operator's use cases. This node follows them like any other, or at once by
    /// [`Engine::catch_up`].
    pub fn admin(&self) -> Admin {
        Admin::new(self.store.clone(), self.clock.clone(), &self.settings.accounts)
    }

    async fn reload_geo(self: &Arc<Self>) -> Result<()> {
        let engine = Arc::clone(self);
        spawn_blocking(move || engine.geo.reload()).await?;
        Ok(())
    }

    /// A slow download delays neither the jobs nor a stop. Its claim then simply expires.
    async fn refresh_due_subscription(&self) -> Result<()> {
        let admin = self.admin();
        let refresh = admin.refresh_due(&self.settings.import);
        match self.stopping.run_until_cancelled(refresh).await {
            None | Some(Ok(()) | Err(AdminError::RefreshOvertaken(_))) => Ok(()),
            Some(Err(AdminError::Store(error))) => Err(error.into()),
            Some(Err(error)) => Err(Error::Internal(error.to_string())),
        }
    }

    async fn settle_totals(&self) -> Result<()> {
        if self.store.read().await?.has_unsettled_totals().await? {
            let mut transaction = self.store.write().await?;
            transaction.settle_totals().await?;
            self.follow_own(&transaction.commit().await?, &Default::default()).await;
        }
        Ok(())
    }

    /// Runs `step` until the engine stops, resting in between for as long as it asks.
    fn repeat<F>(
        self: &Arc<Self>,
        work: &'static str,
        step: impl Fn(Arc<Self>) -> F + Send + 'static,
    ) where
        F: Future<Output = Result<Duration>> + Send + 'static,
    {
        let engine = Arc::clone(self);
        self.tasks.spawn(async move {
            let mut trouble = Trouble::new(work);
            loop {
                let outcome = step(Arc::clone(&engine)).await;
                engine.events.note_round(work, &outcome);
                let rest = trouble.note(outcome).unwrap_or(SECOND);
                if engine.stopping.run_until_cancelled(tokio::time::sleep(rest)).await.is_none() {
                    return;
                }
            }
        });
    }
}

/// Logs when recurring work starts to fail and when it recovers, instead of every failure.
pub(crate) struct Trouble {
    work: &'static str,
    failing: bool,
}

impl Trouble {
    pub(crate) fn new(work: &'static str) -> Self {
        Self { work, failing: false }
    }

    pub(crate) fn note<T>(&mut self, outcome: Result<T>) -> Result<T> {
        match (&outcome, std::mem::replace(&mut self.failing, outcome.is_err())) {
            (Err(Error::Unavailable(cause)), false) => {
                tracing::warn!(cause, "{} failed", self.work)
            }
            (Err(error), false) => tracing::error!(%error, "{} failed", self.work),
            (Ok(_), true) => tracing::info!("{} works again", self.work),
            _ => {}
        }
        outcome
    }
}
