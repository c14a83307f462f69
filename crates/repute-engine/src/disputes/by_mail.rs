//! Proof of control by a link to the abuse contact that the address's registry names.
//!
//! Whoever asks for the link types nothing, and cannot choose where it goes.

use repute_core::Address;
use repute_core::account::{Email, Token};
use repute_core::dispute::{DisputeLink, Plea, Remark, scope};
use repute_core::relay::Channel;
use repute_store::Reader;
use repute_tools::tools::abuse::{AbuseReport, AbuseSource};
use repute_tools::{Diagnostic, Params};

use super::{DisputeError, Result};
use crate::accounts::letters::Letter;
use crate::accounts::throttle::Attempt;
use crate::{AccountError, Caller, Diagnostics, Engine, Error, NoVerdict, new_token};

impl Diagnostics {
    /// Costs a check and a diagnostic.
    pub async fn mail_abuse_contact(&self, caller: &Caller, address: Address) -> Result<()> {
        self.engine.may_dispute(caller, address).await?;
        self.engine.attempt(Attempt::DisputeMailFrom(caller.address)).await?;
        let mailbox = self.abuse_contact(caller, address).await?;
        let mailbox = mailbox.ok_or(DisputeError::NoAbuseContact(scope(address)))?;
        self.engine.mail_dispute_link(address, &mailbox).await
    }

    /// Only a registered contact for the whole scope will do: one from the remarks is a guess.
    async fn abuse_contact(&self, caller: &Caller, address: Address) -> Result<Option<Email>> {
        let Some(lookup) = Diagnostic::named("abuse") else { return Ok(None) };
        let params = Params([("query".into(), address.to_string().into())].into_iter().collect());
        let outcome = self.run(caller, lookup, params).await.map_err(|cause| match cause {
            NoVerdict::Refused(error) => error.into(),
            NoVerdict::Failed(error) => DisputeError::Registry(error),
        })?;
        let report = outcome.report::<AbuseReport>().filter(|report| {
            let mut ranges = report.block.iter().flat_map(|block| &block.cidrs);
            report.abuse_source == Some(AbuseSource::AbuseContact)
                && ranges.any(|range| range.contains(scope(address)))
        });
        Ok(report.and_then(|report| report.abuse_email.as_ref()?.parse().ok()))
    }
}

impl Engine {
    /// Mails a link that disputes the address to a mailbox that is known to speak for it.
    pub async fn mail_dispute_link(&self, address: Address, mailbox: &Email) -> Result<()> {
        self.ensure_unmailed(&mut self.store.read().await?, address).await?;
        // In this order, so that requests for one full mailbox use up nothing of the others.
        self.attempt(Attempt::DisputeMailTo(mailbox)).await?;
        self.attempt(Attempt::DisputeMail).await?;

        let (token, now) = (new_token().map_err(Error::from)?, self.now());
        let expires_at = now.plus(self.settings.disputes.link_lifetime);
        let link = DisputeLink { address, mailbox: mailbox.clone(), expires_at };
        let mut transaction = self.store.write().await?;
        self.ensure_unmailed(&mut transaction, address).await?;
        transaction.insert_dispute_link(&token.hash(), &link).await?;
        let letter = Letter::Dispute { token, address, expires_at };
        letter.post(&mut transaction, mailbox, &self.settings.public_url, now).await?;
        transaction.commit().await?;
        self.transports.announce(Channel::Mail);
        Ok(())
    }

    /// Looking at a link does not use it up, since mail scanners look too.
    pub async fn dispute_link(&self, token: Token) -> Result<Option<DisputeLink>> {
        Ok(self.store.read().await?.dispute_link(&token.hash(), self.now()).await?)
    }

    /// Uses the link up. From then on its token shows the outcome.
    pub async fn dispute_by_link(&self, token: Token, statement: Remark) -> Result<()> {
        // A guessed token must not keep the writer busy.
        self.dispute_link(token).await?.ok_or(AccountError::DeadLink)?;
        let mut transaction = self.store.write().await?;
        let link = transaction.dispute_link(&token.hash(), self.now()).await?;
        let DisputeLink { address, mailbox, .. } = link.ok_or(AccountError::DeadLink)?;
        let plea = Plea { address, mailbox: Some(mailbox), statement };
        self.file_dispute(transaction, token, &plea).await
    }

    async fn ensure_unmailed(&self, reader: &mut Reader, address: Address) -> Result<()> {
        let link = reader.dispute_link_of(scope(address), self.now()).await?;
        link.map_or(Ok(()), |_| Err(DisputeError::AlreadyMailed))
    }
}
