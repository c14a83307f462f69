//! A lock for each account, so that none waits for another.

use std::sync::{Arc, Weak};

use foldhash::HashMap;
use repute_core::AccountId;
use tokio::sync::{Mutex, OwnedMutexGuard};

#[derive(Default)]
pub(super) struct Turns(parking_lot::Mutex<HashMap<AccountId, Weak<Mutex<()>>>>);

impl Turns {
    pub(super) async fn take(&self, account: AccountId) -> OwnedMutexGuard<()> {
        self.lock_of(account).lock_owned().await
    }

    fn lock_of(&self, account: AccountId) -> Arc<Mutex<()>> {
        let mut locks = self.0.lock();
        locks.get(&account).and_then(Weak::upgrade).unwrap_or_else(|| {
            let lock = Arc::default();
            locks.retain(|_, lock| lock.strong_count() > 0);
            locks.insert(account, Arc::downgrade(&lock));
            lock
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_same_account_waits() {
        let turns = Turns::default();
        let take = |account| turns.lock_of(AccountId(account)).try_lock_owned();
        let first = take(1).unwrap();
        assert!(take(2).is_ok() && take(1).is_err());
        drop(first);
        assert!(take(1).is_ok());
    }
}
