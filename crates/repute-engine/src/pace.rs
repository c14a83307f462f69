//! Whether a node keeps up with the change log.

use std::time::Duration;

use parking_lot::Mutex;
use repute_core::{Period, Timestamp};
use tokio::time::Instant;

use crate::Health;

/// A round of following usually takes milliseconds.
const MOST_LAG: Period = Period::seconds(5);

#[derive(Default)]
pub(crate) struct Pace(Mutex<State>);

#[derive(Default)]
struct State {
    /// When the database last told its position.
    heard_at: Option<Instant>,
    /// Since when this node has known of entries that it has not applied.
    behind_since: Option<Timestamp>,
}

impl Pace {
    pub(crate) fn note_position_heard(&self, now: Timestamp) {
        let mut state = self.0.lock();
        state.heard_at = Some(Instant::now());
        state.behind_since.get_or_insert(now);
    }

    /// Also when the database is lost: nobody is behind what nobody can read.
    pub(crate) fn note_level(&self) {
        *self.0.lock() = State { heard_at: Some(Instant::now()), behind_since: None };
    }

    pub(crate) fn health(&self, is_cut_off: bool, now: Timestamp) -> Health {
        let state = self.0.lock();
        let is_silent = state.heard_at.is_some_and(|at| at.elapsed() > Duration::from(MOST_LAG));
        match state.behind_since.map(|since| now.since(since)) {
            Some(lag) if lag > MOST_LAG => Health::Behind(lag),
            _ if is_cut_off || is_silent => Health::Degraded,
            _ => Health::Ready,
        }
    }
}
