//! A subscription together with how its refreshes have gone.

use super::{Content, Subscription};
use crate::Timestamp;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Feed {
    pub subscription: Subscription,
    pub state: FeedState,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct FeedState {
    pub due_at: Timestamp,
    pub checked_at: Option<Timestamp>,
    /// When the copy in force came.
    pub changed_at: Option<Timestamp>,
    /// How many that copy has.
    pub entries: usize,
    /// A hash of those entries.
    pub digest: Option<i64>,
    /// That copy's, so a download that was refused is never taken for unchanged.
    pub validators: Validators,
    /// How many refreshes in a row have failed.
    pub failures: usize,
    /// Why the last one failed.
    pub problem: Option<String>,
    /// The problem is a shrink, which the operator may accept.
    pub is_held: bool,
}

/// What a server said about a copy, to be sent back in a conditional request.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Validators {
    pub etag: Option<String>,
    pub last_modified: Option<String>,
}

crate::words! {
    pub enum Health {
        Waiting = "waiting",
        Healthy = "healthy",
        Failing = "failing",
        Held = "held",
        /// The list has not changed for so long that its entries have expired.
        Stale = "stale",
    }
}

impl Feed {
    pub fn health(&self, now: Timestamp) -> Health {
        match self.state {
            FeedState { is_held: true, .. } => Health::Held,
            FeedState { problem: Some(_), .. } => Health::Failing,
            FeedState { changed_at: None, .. } => Health::Waiting,
            _ if self.has_expired(now) => Health::Stale,
            _ => Health::Healthy,
        }
    }

    /// Whether a download of so many entries has lost more than half of the copy in force.
    pub fn would_shrink(&self, entries: usize, now: Timestamp) -> bool {
        entries * 2 < self.state.entries && !self.has_expired(now)
    }

    pub fn note_success(&mut self, now: Timestamp) {
        let state = &mut self.state;
        (state.failures, state.problem, state.is_held) = (0, None, false);
        (state.checked_at, state.due_at) = (Some(now), now.plus(self.subscription.every));
    }

    pub fn note_failure(&mut self, problem: String, is_held: bool, now: Timestamp) {
        let state = &mut self.state;
        (state.failures, state.problem, state.is_held) =
            (state.failures + 1, Some(problem), is_held);
        let wait = self.subscription.wait_after(state.failures);
        (state.checked_at, state.due_at) = (Some(now), now.plus(wait));
    }

    fn has_expired(&self, now: Timestamp) -> bool {
        let Subscription { content, lifetime, .. } = self.subscription;
        content != Content::Protected
            && self.state.changed_at.is_some_and(|changed| changed.plus(lifetime) <= now)
    }
}
