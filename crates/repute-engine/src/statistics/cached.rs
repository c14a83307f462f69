//! A figure that many callers share and one at a time computes.

use std::sync::Arc;

use tokio::sync::Mutex;

use crate::{Error, Result};

pub(super) struct Cached<T>(Mutex<Option<Arc<T>>>);

impl<T> Default for Cached<T> {
    fn default() -> Self {
        Self(Mutex::new(None))
    }
}

impl<T> Cached<T> {
    /// Computes the figure unless the last one is still good. Without the database, the last
    /// one has to do.
    pub(super) async fn get(
        &self,
        is_good: impl FnOnce(&T) -> bool,
        compute: impl Future<Output = Result<T>>,
    ) -> Result<Arc<T>> {
        let mut held = self.0.lock().await;
        if let Some(figure) = held.as_ref().filter(|figure| is_good(figure)) {
            return Ok(Arc::clone(figure));
        }
        match compute.await {
            Ok(figure) => Ok(Arc::clone(held.insert(Arc::new(figure)))),
            Err(error @ Error::Unavailable(_)) => held.clone().ok_or(error),
            Err(error) => Err(error),
        }
    }
}
