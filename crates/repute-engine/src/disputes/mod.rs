//! Disputes as an owner meets them: proving control of an address, filing, and the outcome.

mod by_mail;
pub(crate) mod ruling;

use repute_core::account::Token;
use repute_core::dispute::{Bar, Decision, Dispute, Plea, Remark, Ruling, scope};
use repute_core::source::Label;
use repute_core::{Address, Network};
use repute_store::{Reader, StoreError, Transaction};
use repute_tools::ToolError;

use crate::accounts::throttle::Attempt;
use crate::{AccountError, Caller, Check, Engine, Error, new_token};

type Result<T> = std::result::Result<T, DisputeError>;

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum DisputeError {
    #[error("nothing counts against this address, so there is nothing to dispute")]
    NothingToDispute,
    #[error(transparent)]
    Barred(#[from] Bar),
    #[error("this request does not come straight from {0}, so it proves no control of it")]
    NotProven(Network),
    #[error("the registry names no abuse contact for {0}")]
    NoAbuseContact(Network),
    #[error("the registry could not be asked: {0}")]
    Registry(ToolError),
    #[error("the abuse contact already has a link for this address that still works")]
    AlreadyMailed,
    /// A limit on attempts, a dead link, or a failure of the service.
    #[error(transparent)]
    Refused(#[from] AccountError),
}

impl From<Error> for DisputeError {
    fn from(error: Error) -> Self {
        Self::Refused(error.into())
    }
}

impl From<StoreError> for DisputeError {
    fn from(error: StoreError) -> Self {
        Self::Refused(error.into())
    }
}

impl Check {
    pub fn can_be_disputed(&self) -> bool {
        let is_accused =
            self.assessment.score > 0 || !self.summary.is_empty() || !self.listed_by.is_empty();
        is_accused && self.protected_as.is_none() && self.address.is_routable()
    }
}

impl Engine {
    /// Says why the address cannot be disputed now, if so. Costs what a check does.
    pub async fn may_dispute(&self, caller: &Caller, address: Address) -> Result<()> {
        self.check(caller, address).await?;
        self.admit_dispute(&mut self.store.read().await?, address).await.map(drop)
    }

    /// Files a dispute whose proof is the request itself. `sender` is `None` if that was relayed.
    /// The token shows the outcome.
    pub async fn dispute_from(
        &self,
        sender: Option<Address>,
        address: Address,
        statement: Remark,
    ) -> Result<Token> {
        if !sender.is_some_and(|sender| scope(address).contains(sender)) {
            return Err(DisputeError::NotProven(scope(address)));
        }
        self.admit_dispute(&mut self.store.read().await?, address).await?;
        self.attempt(Attempt::DisputeAround(address)).await?;

        let token = new_token().map_err(Error::from)?;
        let plea = Plea { address, mailbox: None, statement };
        self.file_dispute(self.store.write().await?, token, &plea).await?;
        Ok(token)
    }

    pub async fn dispute(&self, token: Token) -> Result<Option<Dispute>> {
        Ok(self.store.read().await?.dispute_by_token(&token.hash()).await?)
    }

    async fn file_dispute(
        &self,
        mut transaction: Transaction,
        token: Token,
        plea: &Plea,
    ) -> Result<()> {
        let now = self.now();
        let earlier = self.admit_dispute(&mut transaction, plea.address).await?;
        let dispute = transaction.insert_dispute(&token.hash(), plea, now).await?;
        if earlier.is_empty() && self.grants_by_itself(&mut transaction, plea.address).await? {
            let note = "A first dispute is granted automatically.".parse().unwrap_or_default();
            let ruling = Ruling { decision: Decision::Granted, at: now, note };
            ruling::rule(&mut transaction, &dispute, &ruling, &self.settings.disputes).await?;
            ruling::audit_for_operator(&mut transaction, &dispute, &ruling).await?;
        }
        transaction.commit().await?;
        Ok(())
    }

    /// Returns the earlier disputes of the address's scope.
    async fn admit_dispute(&self, reader: &mut Reader, address: Address) -> Result<Vec<Dispute>> {
        if !self.look_up(address).can_be_disputed() {
            return Err(DisputeError::NothingToDispute);
        }
        let earlier = reader.disputes_of(scope(address)).await?;
        match Bar::after(&earlier, self.settings.disputes.wait, self.now()) {
            Some(bar) => Err(bar.into()),
            None => Ok(earlier),
        }
    }

    async fn grants_by_itself(
        &self,
        transaction: &mut Transaction,
        address: Address,
    ) -> Result<bool> {
        // Anyone can send a request from a Tor exit, and so speak for all of its scope.
        let has_exit = self.index.rules().has_label_in(scope(address), Label::Tor, self.now());
        if !self.settings.disputes.grant_first || has_exit {
            return Ok(false);
        }
        Ok(self.count_attempt(transaction, Attempt::AutomaticGrant, self.now()).await?.is_none())
    }
}
