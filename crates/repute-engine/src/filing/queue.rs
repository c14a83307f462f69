//! The bounded queue in front of the writer.

use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::Duration;

use itertools::Itertools;
use parking_lot::Mutex;
use tokio::sync::{OwnedSemaphorePermit, Semaphore, mpsc, oneshot};
use tokio::time::{Instant, timeout_at};

use super::{Outcome, Submission};
use crate::engine::Trouble;
use crate::{Engine, Error};

/// A transaction takes no further submission once it holds this many reports.
const FULL_BATCH: usize = 512;

pub(crate) struct Queue {
    /// One permit for each report that may wait.
    room: Arc<Semaphore>,
    capacity: u32,
    sender: mpsc::UnboundedSender<Waiting>,
    receiver: Mutex<Option<mpsc::UnboundedReceiver<Waiting>>>,
}

struct Waiting {
    submission: Submission,
    deadline: Instant,
    reply: oneshot::Sender<Outcome>,
    _room: OwnedSemaphorePermit,
}

impl Queue {
    pub(crate) fn new(capacity: u32) -> Self {
        let (sender, receiver) = mpsc::unbounded_channel();
        let room = Arc::new(Semaphore::new(capacity as usize));
        Self { room, capacity, sender, receiver: Mutex::new(Some(receiver)) }
    }

    /// How many reports wait or are being stored.
    pub(crate) fn depth(&self) -> usize {
        self.capacity as usize - self.room.available_permits()
    }
}

impl Engine {
    /// Returns once the reports are durable and visible to checks. They are stored even if the
    /// caller stops waiting.
    pub(crate) async fn submit(&self, submission: Submission) -> Outcome {
        let reports = u32::try_from(submission.reports.len()).unwrap_or(u32::MAX);
        let places = reports.min(self.queue.capacity).max(1);
        let Ok(room) = Arc::clone(&self.queue.room).try_acquire_many_owned(places) else {
            self.events.shed_submissions.fetch_add(1, Ordering::Relaxed);
            return Err(Error::Overloaded);
        };
        let patience =
            Duration::from(self.settings.reports.timeout) + Duration::from_millis(reports.into());
        let deadline = Instant::now() + patience;

        let (reply, outcome) = oneshot::channel();
        let waiting = Waiting { submission, deadline, reply, _room: room };
        self.queue
            .sender
            .send(waiting)
            .map_err(|_| Error::Unavailable("the node is stopping".into()))?;
        match timeout_at(deadline, outcome).await {
            Ok(Ok(outcome)) => outcome,
            _ => Err(Error::Unavailable(format!("no commit within {patience:?}"))),
        }
    }

    pub(crate) async fn write_reports(self: Arc<Self>) {
        let Some(receiver) = self.queue.receiver.lock().take() else { return };
        let (engine, trouble) = (Arc::clone(&self), Trouble::new("storing reports"));
        let mut writer = Writer { engine, receiver, trouble };
        while let Some(first) = writer.next().await {
            match self.store.at_a_stretch(writer.empty_the_queue(first)).await {
                Ok(rested) => writer = rested,
                Err(error) => return tracing::error!(%error, "the writer of reports has ended"),
            }
        }
    }
}

struct Writer {
    engine: Arc<Engine>,
    receiver: mpsc::UnboundedReceiver<Waiting>,
    trouble: Trouble,
}

impl Writer {
    /// `None` once the engine stops and nothing waits.
    async fn next(&mut self) -> Option<Waiting> {
        let next = self.engine.stopping.run_until_cancelled(self.receiver.recv()).await;
        next.unwrap_or_else(|| {
            self.receiver.close();
            self.receiver.try_recv().ok()
        })
    }

    async fn empty_the_queue(mut self, mut first: Waiting) -> Self {
        loop {
            let batch = gather(first, &mut self.receiver);
            if !batch.is_empty() {
                self.store(batch).await;
            }
            if self.engine.stopping.is_cancelled() {
                self.receiver.close();
            }
            let Ok(next) = self.receiver.try_recv() else { return self };
            first = next;
        }
    }

    async fn store(&mut self, batch: Vec<Waiting>) {
        let submissions = batch.iter().map(|waiting| &waiting.submission).collect_vec();
        let outcomes = self.engine.file(&submissions).await;
        let mut outcomes = self.trouble.note(outcomes).map(Vec::into_iter);
        for waiting in batch {
            let outcome = match &mut outcomes {
                Ok(outcomes) => outcomes.next(),
                Err(error) => Some(Err(error.clone())),
            };
            let _ = outcome.map(|outcome| waiting.reply.send(outcome));
        }
    }
}

/// What is waiting now, less those whose senders have been told to try again.
fn gather(first: Waiting, receiver: &mut mpsc::UnboundedReceiver<Waiting>) -> Vec<Waiting> {
    let (now, mut reports) = (Instant::now(), 0);
    std::iter::once(first)
        .chain(std::iter::from_fn(|| receiver.try_recv().ok()))
        .filter(|waiting| waiting.deadline > now)
        .take_while_inclusive(|waiting| {
            reports += waiting.submission.reports.len();
            reports < FULL_BATCH
        })
        .collect()
}
