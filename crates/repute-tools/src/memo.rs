//! What one request has learnt from another service, kept for the next.

use std::collections::HashMap;
use std::hash::Hash;

use parking_lot::Mutex;
use repute_core::{Period, Timestamp};

use crate::ToolError;

/// How long the last good copy stands in before its source is tried again.
const RETRY: Period = Period::minutes(5);

/// A bounded cache. An expired value stays until its room is needed, as the last good copy.
pub(crate) struct Memo<K, V> {
    most: usize,
    entries: Mutex<HashMap<K, (V, Timestamp)>>,
}

impl<K: Clone + Eq + Hash, V: Clone> Memo<K, V> {
    pub(crate) fn new(most: usize) -> Self {
        Self { most, entries: Mutex::default() }
    }

    pub(crate) fn get(&self, key: &K, now: Timestamp) -> Option<V> {
        let entries = self.entries.lock();
        entries.get(key).filter(|(_, expires)| now < *expires).map(|(value, _)| value.clone())
    }

    /// When it is full, what expires first makes room.
    pub(crate) fn put(&self, key: K, value: V, expires: Timestamp) {
        let mut entries = self.entries.lock();
        if entries.len() >= self.most
            && !entries.contains_key(&key)
            && let Some((oldest, _)) = entries.iter().min_by_key(|(_, (_, expires))| *expires)
        {
            let oldest = oldest.clone();
            entries.remove(&oldest);
        }
        entries.insert(key, (value, expires));
    }

    /// The value, fetched anew once it is older than `life`. If that fails, the last good copy.
    pub(crate) async fn refreshed(
        &self,
        key: K,
        now: Timestamp,
        life: Period,
        fetch: impl Future<Output = Result<V, ToolError>>,
    ) -> Result<V, ToolError> {
        if let Some(fresh) = self.get(&key, now) {
            return Ok(fresh);
        }
        let (value, life) = match fetch.await {
            Ok(value) => (value, life),
            Err(error) => {
                let Some(last_good) = self.get(&key, Timestamp::EPOCH) else { return Err(error) };
                tracing::warn!("Keeping the last good copy of a list: {error}");
                (last_good, RETRY)
            }
        };
        self.put(key, value.clone(), now.plus(life));
        Ok(value)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn at(seconds: i64) -> Timestamp {
        Timestamp::from_unix(seconds)
    }

    #[test]
    fn a_value_expires_and_the_first_to_expire_makes_room() {
        let memo = Memo::new(2);
        for (key, expires) in [("a", 30), ("b", 10), ("a", 30), ("c", 20)] {
            memo.put(key, (), at(expires));
        }
        let held = |now| ["a", "b", "c"].map(|key| memo.get(&key, at(now)).is_some());
        assert_eq!(held(0), [true, false, true]);
        assert_eq!(held(20), [true, false, false]);
    }

    #[tokio::test]
    async fn the_last_good_copy_stands_in_for_a_while() {
        let memo = Memo::new(1);
        let down = Err(ToolError::Upstream("down".into()));
        for (now, fetched, expected) in [
            (0, down.clone(), down.clone()),
            (1, Ok(1), Ok(1)),
            (3_600, Ok(2), Ok(1)),
            (3_601, down, Ok(1)),
            (3_900, Ok(3), Ok(1)),
            (3_901, Ok(4), Ok(4)),
        ] {
            let fetch = async { fetched };
            assert_eq!(memo.refreshed((), at(now), Period::HOUR, fetch).await, expected, "{now}");
        }
    }
}
