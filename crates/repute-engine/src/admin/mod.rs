//! What the operator does. Each use case works on the database alone; nodes follow the log.

mod access;
mod accounts;
mod backtest;
mod disputes;
mod download;
mod keys;
mod protection;
mod relay;
mod reporters;
mod sources;
mod subscriptions;
mod succession;
mod vouches;
mod welcome;

use repute_core::account::{Account, Email, Site};
use repute_core::audit::{Action, Actor, Event};
use repute_core::dispute::Decision;
use repute_core::subscription::IntervalError;
use repute_core::text::Quoted;
use repute_core::{AccountId, Address, BundleId, DisputeId, Name, Network};
use repute_store::{Store, StoreError, Transaction};

pub use self::accounts::{AccountDetails, TermsChange};
pub(crate) use self::accounts::{erase_account, set_terms};
pub use self::disputes::Case;
pub use self::download::Shrink;
pub use self::sources::Imported;
pub use self::welcome::Welcome;
use crate::Clock;
use crate::settings::Accounts;

type Result<T> = std::result::Result<T, AdminError>;

#[derive(Clone)]
pub struct Admin {
    store: Store,
    clock: Clock,
    most_licences: u8,
    /// `None` on the command line.
    acting: Option<Acting>,
}

/// An administrator on the website.
#[derive(Clone, Copy)]
pub(crate) struct Acting {
    pub(crate) administrator: AccountId,
    pub(crate) address: Address,
    pub(crate) gave_password: bool,
}

impl Admin {
    pub fn new(store: Store, clock: Clock, settings: &Accounts) -> Self {
        Self { store, clock, most_licences: settings.most_licences, acting: None }
    }

    pub(crate) fn acting_as(self, acting: Acting) -> Self {
        Self { acting: Some(acting), ..self }
    }

    /// An open browser must not be enough to gain an administrator's account for good.
    fn guard_administration(&self, is_at_stake: bool) -> Result<()> {
        match self.acting {
            Some(acting) if is_at_stake && !acting.gave_password => Err(AdminError::NeedsPassword),
            _ => Ok(()),
        }
    }

    fn is_own(&self, account: &Account) -> bool {
        self.acting.is_some_and(|acting| acting.administrator == account.id)
    }

    /// Commits a change with its entries in the audit trails of the account that it is about,
    /// and of the administrator.
    async fn conclude(
        &self,
        mut transaction: Transaction,
        about: Option<&Account>,
        action: Action,
        detail: impl ToString,
    ) -> Result<()> {
        let (at, mut detail) = (self.clock.now(), detail.to_string());
        if let Some(account) = about.filter(|account| !self.is_own(account)) {
            let event =
                Event { at, actor: Actor::Operator, address: None, action, detail: detail.clone() };
            transaction.audit(account.id, &event).await?;
            detail = format!("for {} {detail}", account.email).trim_end().into();
        }
        if let Some(Acting { administrator, address, .. }) = self.acting {
            transaction.audit(administrator, &Event::by_owner(address, at, action, detail)).await?;
        }
        transaction.commit().await?;
        Ok(())
    }
}

#[derive(Debug, thiserror::Error)]
pub enum AdminError {
    #[error("there is already an account for {0}")]
    AccountExists(Email),
    #[error("there is no account for {0}")]
    NoSuchAccount(Email),
    #[error("you cannot disable, demote or remove your own account here")]
    OwnAccount,
    #[error("the number of licences runs from 1 to {0}")]
    TooManyLicences(u8),
    #[error("this needs your own password")]
    NeedsPassword,
    #[error("accounts.registration is closed, so no invitation would work")]
    RegistrationClosed,
    #[error("{0} is not proposed as established")]
    NotProposed(Email),
    #[error("there is no such invitation")]
    NoSuchInvitation,
    #[error("there is no key with that id, and none that is the text given")]
    NoSuchKey,
    #[error("there is no source called {}", Quoted::new(.0.as_str()))]
    NoSuchSource(Name),
    #[error("there is no bundle {0} that could be refunded")]
    NoSuchBundle(BundleId),
    #[error("there is no dispute {0}")]
    NoSuchDispute(DisputeId),
    #[error("dispute {0} is already {1}")]
    AlreadyDecided(DisputeId, Decision),
    #[error("the account has no site {0}")]
    NoSuchSite(Site),
    #[error("{0} is not protected")]
    NotProtected(Network),
    #[error("{inner} is protected as part of {outer}; only that whole range can be removed")]
    PartOfRange { inner: Network, outer: Network },
    #[error("{range} is protected by the subscription {}, and goes only with it", Quoted::new(.name.as_str()))]
    SubscribedRange { range: Network, name: Name },
    #[error("there is no subscription called {}", Quoted::new(.0.as_str()))]
    NoSuchSubscription(Name),
    #[error("another kind of source is called {}; remove it first, or choose another name", Quoted::new(.0.as_str()))]
    SourceNameTaken(Name),
    #[error("{} was changed or refreshed by someone else meanwhile", Quoted::new(.0.as_str()))]
    RefreshOvertaken(Name),
    #[error(transparent)]
    Interval(#[from] IntervalError),
    #[error("an import needs at least one entry")]
    EmptyImport,
    #[error("the system has no random numbers to give: {0}")]
    NoEntropy(#[from] getrandom::Error),
    #[error(transparent)]
    Store(#[from] StoreError),
    #[error(transparent)]
    Service(#[from] crate::Error),
}
