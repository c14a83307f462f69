//! What a person who is signed in can do. Every use case works on the session's own account, so
//! none takes an account from its caller.

mod activity;
mod business;
mod email;
mod keys;
mod leaving;
mod security;
mod webhook;

use std::sync::Arc;

use repute_core::Address;
use repute_core::account::{Account, SignIn, Token};
use repute_core::audit::{Action, Event};
use repute_core::brand::Brand;
use repute_core::relay::Channel;
use repute_store::Transaction;

pub use self::activity::DailyUsage;
pub(crate) use self::business::brand_in_effect;
pub use self::security::Security;
use crate::accounts::letters::Letter;
use crate::admin::Acting;
use crate::{Admin, Caller, Engine, Error, Member, Result, accounts};

pub struct Session {
    engine: Arc<Engine>,
    member: Arc<Member>,
    /// Where this request comes from, which need not be where the session began.
    address: Address,
    pub sign_in: SignIn,
    /// `None` too if the account's plan has no white-label.
    pub brand: Option<Brand>,
}

impl Engine {
    /// Asks the database each time, so that a session that ends, ends on every node at once.
    pub async fn session(
        self: &Arc<Self>,
        address: Address,
        token: Token,
    ) -> Result<Option<Session>> {
        // Public pages go on from memory, and must not wait for a database that is away.
        if self.follower.is_cut_off() {
            return Err(Error::Unavailable("the change log cannot be read".into()));
        }
        let mut reader = self.store.read().await?;
        let Some(sign_in) = reader.session(&token.hash(), false, self.now()).await? else {
            return Ok(None);
        };
        let account = reader.account(sign_in.account).await?;
        let Some(account) = account.filter(|account| !account.terms.disabled) else {
            return Ok(None);
        };
        let brand = brand_in_effect(&mut reader, &account).await?;
        let sites = reader.sites_of(account.id).await?.into();
        let member = Arc::new(Member::new(account, None, sites));
        Ok(Some(Session { engine: Arc::clone(self), member, address, sign_in, brand }))
    }

    /// The caller behind a browser's token. It is anonymous if the database cannot say.
    pub async fn visitor(self: &Arc<Self>, address: Address, token: Option<Token>) -> Caller {
        if let Some(token) = token
            && let Ok(Some(session)) = self.session(address, token).await
        {
            return session.caller();
        }
        Caller::anonymous(address)
    }
}

impl Session {
    pub fn account(&self) -> &Account {
        &self.member.account
    }

    /// Has the account's role and quotas, as one of its keys would.
    pub fn caller(&self) -> Caller {
        Caller::of(self.address, Arc::clone(&self.member))
    }

    /// The operator's use cases, if the account is an administrator's.
    pub fn admin(&self) -> Option<Admin> {
        self.act(false)
    }

    /// The same, with the right to make administrators and to let them in.
    pub async fn confirmed_admin(&self, password: &str) -> accounts::Result<Option<Admin>> {
        self.check_password(password).await?;
        self.write_confirmed().await?.commit().await?;
        Ok(self.act(true))
    }

    fn act(&self, gave_password: bool) -> Option<Admin> {
        let acting =
            Acting { administrator: self.account().id, address: self.address, gave_password };
        self.account().terms.administrator.then(|| self.engine.admin().acting_as(acting))
    }

    pub async fn sign_out(&self) -> Result<()> {
        let mut transaction = self.engine.store.write().await?;
        transaction.end_session(self.sign_in.id).await?;
        self.conclude(transaction, Action::SignedOut, "").await
    }

    /// Also ends the other sessions, and tells the owner by mail.
    async fn conclude_gravely(
        &self,
        mut transaction: Transaction,
        action: Action,
        detail: impl ToString,
        letter: Letter,
    ) -> accounts::Result<()> {
        let (engine, account) = (&self.engine, self.account());
        transaction.end_sessions(account.id, Some(self.sign_in.id)).await?;
        letter
            .post(&mut transaction, &account.email, &engine.settings.public_url, engine.now())
            .await?;
        self.conclude(transaction, action, detail).await?;
        engine.transports.announce(Channel::Mail);
        Ok(())
    }

    /// Commits a change together with its entry in the audit trail.
    async fn conclude(
        &self,
        mut transaction: Transaction,
        action: Action,
        detail: impl ToString,
    ) -> Result<()> {
        let event = Event::by_owner(self.address, self.engine.now(), action, detail);
        transaction.audit(self.account().id, &event).await?;
        transaction.commit().await?;
        Ok(())
    }
}
