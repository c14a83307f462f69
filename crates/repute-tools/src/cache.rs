//! Gives one question one run: callers who ask while it is under way, or shortly after, share it.

use std::collections::{HashMap, VecDeque};
use std::sync::Arc;

use futures_util::FutureExt;
use futures_util::future::{BoxFuture, Shared};
use parking_lot::Mutex;
use repute_core::{Period, Timestamp};
use tokio::sync::Semaphore;

use crate::{Inquiry, Outcome, Settings, Surroundings, ToolError};

/// What an entry costs besides its key and its answer.
const OVERHEAD_BYTES: usize = 512;

/// An answer that is there, or on its way. A failure is shared like any other answer.
pub type SharedOutcome = Shared<BoxFuture<'static, Result<Arc<Outcome>, ToolError>>>;

pub struct Cache {
    lifetime: Period,
    most_bytes: usize,
    running: Arc<Semaphore>,
    entries: Arc<Mutex<Entries>>,
}

#[derive(Default)]
struct Entries {
    by_key: HashMap<String, SharedOutcome>,
    /// The finished ones, oldest first: when each was asked, its key and its size.
    finished: VecDeque<(Timestamp, String, usize)>,
    bytes: usize,
}

#[derive(Debug, PartialEq, Eq)]
pub enum NotRun<E> {
    /// As many diagnostics as allowed are running.
    Busy,
    Unpaid(E),
}

impl Cache {
    pub fn new(settings: &Settings) -> Self {
        Self {
            lifetime: settings.cache_time,
            most_bytes: settings.cache_bytes,
            running: Arc::new(Semaphore::new(settings.most_running)),
            entries: Arc::default(),
        }
    }

    /// Calls `pay` only if the question really runs. It then runs to its end even if its caller
    /// leaves, since it has been paid for.
    pub fn answer<E>(
        &self,
        inquiry: Inquiry,
        surroundings: Surroundings,
        pay: impl FnOnce() -> Result<(), E>,
    ) -> Result<SharedOutcome, NotRun<E>> {
        let (key, now) = (inquiry.key.clone(), surroundings.now);
        let mut entries = self.entries.lock();
        entries.evict(|_, asked_at| now.since(asked_at) >= self.lifetime);
        if let Some(known) = entries.by_key.get(&key) {
            return Ok(known.clone());
        }
        let permit = Arc::clone(&self.running).try_acquire_owned().map_err(|_| NotRun::Busy)?;
        pay().map_err(NotRun::Unpaid)?;

        let (shelf, most_bytes, entry_key) =
            (Arc::clone(&self.entries), self.most_bytes, key.clone());
        let running = tokio::spawn(inquiry.run(surroundings));
        let outcome = async move {
            let outcome =
                running.await.unwrap_or_else(|cause| Err(ToolError::Internal(cause.to_string())));
            drop(permit);
            let size = outcome.as_ref().map_or(0, Outcome::bytes);
            let mut entries = shelf.lock();
            entries.finish(now, entry_key, size);
            entries.evict(|bytes, _| bytes > most_bytes);
            outcome.map(Arc::new)
        };
        let outcome = outcome.boxed().shared();
        tokio::spawn(outcome.clone());
        entries.by_key.insert(key, outcome.clone());
        Ok(outcome)
    }
}

impl Entries {
    fn finish(&mut self, asked_at: Timestamp, key: String, answer_bytes: usize) {
        let size = OVERHEAD_BYTES + 2 * key.len() + answer_bytes;
        self.bytes += size;
        self.finished.insert(
            self.finished.partition_point(|(other, ..)| *other <= asked_at),
            (asked_at, key, size),
        );
    }

    /// Drops the oldest entry for as long as `must_go` says so of the total size and its time.
    fn evict(&mut self, must_go: impl Fn(usize, Timestamp) -> bool) {
        while let Some((_, key, size)) =
            self.finished.pop_front_if(|(asked_at, ..)| must_go(self.bytes, *asked_at))
        {
            self.by_key.remove(&key);
            self.bytes -= size;
        }
    }
}
