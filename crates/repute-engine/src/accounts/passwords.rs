//! Argon2id. One hash takes 19 MB and a core for some 20 ms, so only a few run at once.

use std::sync::Arc;
use std::time::Duration;

use argon2::{Argon2, PasswordHasher, PasswordVerifier};
use repute_core::account::{NewPassword, PasswordHash};
use tokio::sync::Semaphore;
use tokio::task::spawn_blocking;
use tokio::time::timeout;

use crate::{Error, Result};

const AT_ONCE: usize = 2;
const PATIENCE: Duration = Duration::from_secs(10);

pub(crate) struct Passwords(Arc<Semaphore>);

impl Default for Passwords {
    fn default() -> Self {
        Self(Arc::new(Semaphore::new(AT_ONCE)))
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

    async fn in_turn<T: Send + 'static>(
        &self,
        work: impl FnOnce(Argon2<'_>) -> T + Send + 'static,
    ) -> Result<T> {
        let turn = timeout(PATIENCE, Arc::clone(&self.0).acquire_owned()).await;
        let turn = turn.ok().and_then(|turn| turn.ok()).ok_or(Error::Overloaded)?;
        // The turn ends with the work, even if the caller has gone.
        Ok(spawn_blocking(move || (work(Argon2::default()), turn).0).await?)
    }
}
