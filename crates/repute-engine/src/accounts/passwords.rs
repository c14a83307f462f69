//! Argon2id. One hash takes 19 MB and a core for some 20 ms, so only a few run at once.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use argon2::{Argon2, PasswordHasher, PasswordVerifier};
use repute_core::account::{NewPassword, PasswordHash};
use tokio::sync::Semaphore;
use tokio::task::spawn_blocking;
use tokio::time::timeout;

use crate::{Error, Result};

const AT_ONCE: usize = 2;
const MOST_WAITING: usize = 100;
const PATIENCE: Duration = Duration::from_secs(10);

pub(crate) struct Passwords {
    turns: Arc<Semaphore>,
    /// Without it, a flood of sign-ins would take every place that pages have.
    line: Semaphore,
    refusals: AtomicU64,
}

impl Default for Passwords {
    fn default() -> Self {
        Self {
            turns: Arc::new(Semaphore::new(AT_ONCE)),
            line: Semaphore::new(MOST_WAITING),
            refusals: AtomicU64::new(0),
        }
    }
}

impl Passwords {
    pub(crate) async fn hash(&self, password: NewPassword) -> Result<PasswordHash> {
        let hash = self.in_turn(move |argon2| argon2.hash_password(password.expose().as_bytes()));
        let hash = hash.await?.map_err(|error| Error::Internal(error.to_string()))?;
        Ok(PasswordHash(hash.to_string()))
    }

    /// Takes as long without a hash as with one.
    pub(crate) async fn verify(&self, typed: &str, hash: Option<&PasswordHash>) -> Result<bool> {
        let (typed, hash) = (typed.as_bytes().to_vec(), hash.cloned());
        self.in_turn(move |argon2| match hash {
            Some(PasswordHash(hash)) => argon2.verify_password(&typed, hash.as_str()).is_ok(),
            None => {
                let _ = std::hint::black_box(argon2.hash_password(&typed));
                false
            }
        })
        .await
    }

    pub(crate) fn refusals(&self) -> u64 {
        self.refusals.load(Ordering::Relaxed)
    }

    async fn in_turn<T: Send + 'static>(
        &self,
        work: impl FnOnce(Argon2<'_>) -> T + Send + 'static,
    ) -> Result<T> {
        let waiting = async {
            let _place = self.line.try_acquire().ok()?;
            timeout(PATIENCE, Arc::clone(&self.turns).acquire_owned()).await.ok()?.ok()
        };
        let Some(turn) = waiting.await else {
            self.refusals.fetch_add(1, Ordering::Relaxed);
            return Err(Error::Overloaded);
        };
        // The turn ends with the work, even if the caller has gone.
        Ok(spawn_blocking(move || (work(Argon2::default()), turn).0).await?)
    }
}

#[cfg(test)]
mod tests {
    use std::task::{Context, Poll, Waker};

    use super::*;

    #[tokio::test]
    async fn whoever_finds_the_line_full_is_refused_at_once() {
        let passwords = Passwords::default();
        let _busy = passwords.turns.acquire_many(AT_ONCE as u32).await.unwrap();
        let mut context = Context::from_waker(Waker::noop());
        let mut line =
            Vec::from_iter((0..MOST_WAITING).map(|_| Box::pin(passwords.in_turn(|_| ()))));
        assert!(line.iter_mut().all(|waiting| waiting.as_mut().poll(&mut context).is_pending()));

        let late = Box::pin(passwords.in_turn(|_| ())).as_mut().poll(&mut context);
        assert_eq!((late, passwords.refusals()), (Poll::Ready(Err(Error::Overloaded)), 1));
    }
}
