//! The only place that reads the time.

use std::sync::Arc;
use std::time::SystemTime;

use parking_lot::Mutex;
use repute_core::{Period, Timestamp};

#[derive(Debug, Clone, Default)]
pub struct Clock {
    stopped_at: Option<Arc<Mutex<Timestamp>>>,
}

impl Clock {
    pub fn system() -> Self {
        Self::default()
    }

    /// A clock that moves only by [`Clock::advance`], and its clones with it.
    pub fn stopped_at(moment: Timestamp) -> Self {
        Self { stopped_at: Some(Arc::new(Mutex::new(moment))) }
    }

    pub fn now(&self) -> Timestamp {
        self.stopped_at.as_ref().map_or_else(system_time, |moment| *moment.lock())
    }

    /// Moves a stopped clock on.
    pub fn advance(&self, period: Period) {
        if let Some(moment) = &self.stopped_at {
            let mut moment = moment.lock();
            *moment = moment.plus(period);
        }
    }
}

#[expect(clippy::disallowed_methods, reason = "this is the clock")]
fn system_time() -> Timestamp {
    let since_epoch = SystemTime::now().duration_since(SystemTime::UNIX_EPOCH).unwrap_or_default();
    Timestamp::from_unix(since_epoch.as_secs().cast_signed())
}
