//! A limit of calls a minute for each address, kept by each node for itself.

use foldhash::HashMap;
use parking_lot::Mutex;
use repute_core::quota::{Allowance, Limit};
use repute_core::{Address, Period, Timestamp};

use crate::{Error, Result};

const MINUTE: Period = Period::minutes(1);

/// Further callers in one minute go uncounted.
const MOST_CALLERS: usize = 100_000;

#[derive(Default)]
pub(super) struct Throttle(Mutex<(Timestamp, HashMap<Address, u64>)>);

impl Throttle {
    pub(super) fn admit(&self, caller: Address, limit: Limit, now: Timestamp) -> Result<()> {
        let (minute, calls) = &mut *self.0.lock();
        if *minute != now.floor(MINUTE) {
            (*minute, *calls) = (now.floor(MINUTE), HashMap::default());
        }
        let used = calls.get(&caller.subscriber()).copied().unwrap_or(0);
        if !limit.admits(used, 1) {
            return Err(Error::Exhausted(Allowance {
                limit,
                used,
                resets_at: minute.plus(MINUTE),
            }));
        }
        if used > 0 || calls.len() < MOST_CALLERS {
            calls.insert(caller.subscriber(), used + 1);
        }
        Ok(())
    }
}
