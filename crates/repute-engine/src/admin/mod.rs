//! What the operator does. Each use case works on the database alone; nodes follow the log.

mod accounts;
mod keys;
mod protection;
mod relay;
mod sources;

use repute_core::account::{Email, Site};
use repute_core::text::Quoted;
use repute_core::{BundleId, Name, Network};
use repute_store::{Store, StoreError};

pub use self::accounts::TermsChange;
pub use self::sources::Imported;
use crate::Clock;

type Result<T> = std::result::Result<T, AdminError>;

#[derive(Clone)]
pub struct Admin {
    store: Store,
    clock: Clock,
}

impl Admin {
    pub fn new(store: Store, clock: Clock) -> Self {
        Self { store, clock }
    }
}

#[derive(Debug, thiserror::Error)]
pub enum AdminError {
    #[error("there is already an account for {0}")]
    AccountExists(Email),
    #[error("there is no account for {0}")]
    NoSuchAccount(Email),
    #[error("there is no key with that id, and none that is the text given")]
    NoSuchKey,
    #[error("there is no source called {}", Quoted::new(.0.as_str()))]
    NoSuchSource(Name),
    #[error("there is no bundle {0} that could be refunded")]
    NoSuchBundle(BundleId),
    #[error("the account has no site {0}")]
    NoSuchSite(Site),
    #[error("{0} is not protected")]
    NotProtected(Network),
    #[error("{inner} is protected as part of {outer}; only that whole range can be removed")]
    PartOfRange { inner: Network, outer: Network },
    #[error("an import needs at least one entry")]
    EmptyImport,
    #[error("the system has no random numbers to give: {0}")]
    NoEntropy(#[from] getrandom::Error),
    #[error(transparent)]
    Store(#[from] StoreError),
}
