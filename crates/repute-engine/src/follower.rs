//! Keeps memory in step with the database.
//!
//! A log entry only says what to read again, so following one twice does no harm. Memory changes
//! only while `position` is held, so an older read can never overwrite a newer one for good.

use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use itertools::Itertools;
use repute_core::Address;
use repute_core::source::Source;
use repute_store::{Change, LogEntry, Reader};
use tokio::sync::{Mutex, Notify};

use crate::filing::networks::homes;
use crate::index::{Claims, ListedSource, News, Summaries};
use crate::pace::Pace;
use crate::{Engine, Result};

const ENTRIES_A_READ: usize = 200;
const SUMMARIES_A_READ: usize = 10_000;

#[derive(Default)]
pub(crate) struct Follower {
    /// The last log entry that memory reflects.
    position: Mutex<u64>,
    round_begun: Notify,
    round_ended: Notify,
    cut_off: AtomicBool,
    pub(crate) pace: Pace,
    /// Sources are large, so they load apart from the log and never delay a report.
    sources_changed: AtomicBool,
    wake_source_loader: Notify,
    loading_sources: Mutex<()>,
}

impl Follower {
    pub(crate) fn is_cut_off(&self) -> bool {
        self.cut_off.load(Ordering::Relaxed)
    }

    fn note_changed_sources(&self) {
        self.sources_changed.store(true, Ordering::Release);
        self.wake_source_loader.notify_one();
    }

    /// Waits briefly until memory has what was committed before this call. Asks the database nothing.
    pub(crate) async fn next_round(&self) {
        let round = async {
            self.round_begun.notified().await;
            self.round_ended.notified().await;
        };
        let _ = tokio::time::timeout(Duration::from_millis(300), round).await;
    }
}

impl Engine {
    /// Returns once memory has everything that was committed before the call.
    pub async fn catch_up(&self) -> Result<()> {
        self.follow_log().await?;
        self.load_changed_sources().await
    }

    pub(crate) async fn load(&self) -> Result<()> {
        let mut position = self.follower.position.lock().await;
        *position = self.reload(&mut self.store.read().await?).await?;
        drop(position);
        self.load_usage(&mut self.store.read().await?).await?;
        self.catch_up().await
    }

    pub(crate) async fn follow_log(&self) -> Result<()> {
        self.follower.round_begun.notify_waiters();
        let outcome = self.read_log().await;
        self.follower.cut_off.store(outcome.is_err(), Ordering::Relaxed);
        self.follower.round_ended.notify_waiters();
        outcome
    }

    /// Applies a commit of this node that changed at most this evidence, without reading it back.
    pub(crate) async fn follow_own(&self, entry: &LogEntry, news: &News) {
        let mut position = self.follower.position.lock().await;
        if *position < entry.position {
            self.index.learn(news);
            for change in &entry.changes {
                if let Change::Reporters(accounts) = change {
                    self.enforcer.views.outdate(accounts);
                }
            }
        }
        if *position + 1 == entry.position {
            *position = entry.position;
        }
    }

    async fn read_log(&self) -> Result<()> {
        let pace = &self.follower.pace;
        let followed = *self.follower.position.lock().await;
        let mut reader = self.store.read().await.inspect_err(|_| pace.note_level())?;
        let latest = reader.log_position().await.inspect_err(|_| pace.note_level())?;
        pace.note_position_heard(self.now());
        // Only another program's restore, or a standby that lagged, takes the log back.
        if !self.store.has_accepted(reader.epoch().await?) || latest < followed {
            tracing::warn!("the database was restored; reloading everything");
            let mut position = self.follower.position.lock().await;
            *position = self.reload(&mut reader).await?;
        }
        loop {
            let mut position = self.follower.position.lock().await;
            if *position >= latest {
                pace.note_level();
                return Ok(());
            }
            *position = match reader.log_after(*position, ENTRIES_A_READ).await? {
                Some(entries) => {
                    let reached = entries.last().map_or(*position, |entry| entry.position);
                    self.apply(&mut reader, entries).await?;
                    reached
                }
                None => {
                    tracing::warn!("the change log has a gap; reloading everything");
                    self.reload(&mut reader).await?
                }
            };
        }
    }

    async fn apply(&self, reader: &mut Reader, entries: Vec<LogEntry>) -> Result<()> {
        let (mut addresses, mut accounts) = (Vec::new(), Vec::new());
        let mut clearances = None;
        for change in entries.into_iter().flat_map(|entry| entry.changes).dedup().collect_vec() {
            match change {
                Change::Summaries(changed) => addresses.extend(changed),
                Change::Reporters(changed) => accounts.extend(changed),
                Change::Account(id) => {
                    accounts.push(id);
                    self.enforcer.allowlists.replace(id, reader.allowlist(id, self.now()).await?);
                    let account = reader.account(id).await?;
                    self.directory.replace(
                        id,
                        account,
                        reader.keys_of(id).await?,
                        reader.sites_of(id).await?,
                    );
                }
                Change::Protection => self.index.set_protected(reader.all_protection().await?),
                Change::Clearances => clearances = Some(reader.clearances().await?),
                Change::HalfLife => self.index.set_half_life(reader.half_life().await?),
                Change::Totals => self.index.outdate_figures(),
                Change::Sources => self.follower.note_changed_sources(),
            }
        }

        addresses.sort_unstable();
        addresses.dedup();
        for addresses in addresses.chunks(SUMMARIES_A_READ) {
            let mut found = foldhash::HashMap::from_iter(reader.summaries_of(addresses).await?);
            let summaries = addresses
                .iter()
                .map(|address| (*address, found.remove(address).unwrap_or_default()));
            let summaries = summaries.collect();
            let networks = reader.networks_among(&homes(addresses.iter().copied())).await?;
            self.index.learn(&News { summaries, networks });
        }
        self.enforcer.views.outdate(&accounts);
        // New rules renew every list and ban at once, so all else that a grant changed comes first.
        if let Some(clearances) = clearances {
            self.index.set_cleared(clearances);
        }
        Ok(())
    }

    /// Reads everything anew, and returns the position to follow from.
    async fn reload(&self, reader: &mut Reader) -> Result<u64> {
        let (position, epoch) = (reader.log_position().await?, reader.epoch().await?);
        let mut summaries = Summaries::default();
        let mut from = Some(Address::MIN);
        while let Some(first) = from {
            let page = reader.summaries_from(first, SUMMARIES_A_READ).await?;
            from = page.last().and_then(|(last, _)| last.next());
            summaries.update(&page);
        }
        let mut from = Some(Address::MIN);
        while let Some(first) = from {
            let page = reader.networks_from(first, SUMMARIES_A_READ).await?;
            from = page.last().and_then(|(last, _)| last.last().next());
            summaries.networks.extend(page);
        }

        self.enforcer.allowlists.replace_all(reader.allowlists().await?);
        self.directory.replace_all(
            reader.accounts().await?,
            reader.keys().await?,
            reader.sites().await?,
        );
        self.index.set_protected(reader.all_protection().await?);
        self.index.set_half_life(reader.half_life().await?);
        self.index.set_cleared(reader.clearances().await?);
        self.index.replace_summaries(summaries);
        self.enforcer.views.outdate_all();
        self.follower.note_changed_sources();
        self.enter_epoch(epoch, reader).await?;
        Ok(position)
    }

    /// Waits for the log to name a source, or a second in which one may have expired.
    pub(crate) async fn await_and_load_sources(&self) -> Result<()> {
        let change = tokio::time::timeout(
            Duration::from_secs(1),
            self.follower.wake_source_loader.notified(),
        );
        self.stopping.run_until_cancelled(change).await;
        self.load_changed_sources().await
    }

    async fn load_changed_sources(&self) -> Result<()> {
        let _turn = self.follower.loading_sources.lock().await;
        let rules = self.index.rules();
        let holds_expired = rules
            .sources
            .iter()
            .any(|listed| listed.source.expires_at <= self.now() && !listed.claims.is_empty());
        if !self.follower.sources_changed.swap(false, Ordering::AcqRel) && !holds_expired {
            return Ok(());
        }
        let sources = self.read_sources(&rules.sources).await;
        let sources = sources
            .inspect_err(|_| self.follower.sources_changed.store(true, Ordering::Release))?;
        self.index.set_sources(sources);
        Ok(())
    }

    /// Reads from one snapshot, since the next import deletes the chunks of this one.
    async fn read_sources(&self, loaded: &[ListedSource]) -> Result<Vec<ListedSource>> {
        let mut snapshot = self.store.snapshot().await?;
        let mut sources = Vec::new();
        for source in snapshot.sources().await? {
            let claims = match loaded.iter().find(|listed| listed.source == source) {
                _ if source.expires_at <= self.now() => Default::default(),
                Some(listed) => listed.claims.clone(),
                None => read_claims(&mut snapshot, &source).await?.into(),
            };
            sources.push(ListedSource { source, claims });
        }
        Ok(sources)
    }
}

async fn read_claims(reader: &mut Reader, source: &Source) -> Result<Claims> {
    let mut claims = Claims::with_capacity(source.entries);
    for number in 0.. {
        let Some(entries) = reader.import_chunk(source.import, number).await? else { break };
        claims.append(entries);
    }
    Ok(claims)
}
