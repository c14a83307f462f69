//! The relay: takes a member's mail or SMS, charges for it and queues it, in one transaction.

mod courier;

use repute_core::account::{Account, Feature, Site};
use repute_core::audit::{Action, Actor, Event};
use repute_core::quota::Limit;
use repute_core::relay::{Backoff, Channel, Funds, Message, Payer, Shortfall, Usage};
use repute_core::{MessageId, Timestamp};
use repute_store::Reader;

pub use self::courier::Transports;
use crate::sites::record_site;
use crate::{Caller, Engine, Error, Result};

/// Why the relay does not take a message.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
pub enum RelayRefusal {
    #[error("this service has no relay for {0}")]
    NoTransport(Channel),
    #[error("this service sends no SMS to that country")]
    Country,
    #[error("no mail can be sent to that address")]
    Recipient,
    #[error("this site is beyond the number that the account may have")]
    SiteLimit,
    #[error(transparent)]
    Unfunded(#[from] Shortfall),
    #[error("this recipient has just had a message")]
    TooSoon { until: Timestamp },
}

#[derive(Debug, Clone, Copy)]
pub struct Queued {
    pub id: MessageId,
    /// With this message paid.
    pub funds: Funds,
}

impl Engine {
    /// Whether the caller could relay anything on this channel. Ask before reading a large body.
    pub fn ensure_relay(&self, caller: &Caller, channel: Channel) -> Result<()> {
        caller.member_with(Feature::Relay)?;
        if self.transports.has(channel) {
            Ok(())
        } else {
            Err(RelayRefusal::NoTransport(channel).into())
        }
    }

    /// Returns once the message is durable. It is then delivered at least once, or counted as failed.
    pub async fn relay(&self, caller: &Caller, site: &Site, message: Message) -> Result<Queued> {
        let (channel, account, now) = (message.channel(), &caller.member()?.account, self.now());
        self.ensure_relay(caller, channel)?;
        self.transports.check_recipient(&message)?;

        let mut transaction = self.store.write().await?;
        let older_sites = record_site(&mut transaction, account.id, site).await?;
        if !self.settings.sites.of(&account.terms).admits(older_sites as u64, 1) {
            // The site stays on record, so that its owner can see what is over the limit.
            transaction.commit().await?;
            return Err(RelayRefusal::SiteLimit.into());
        }
        let mut funds = self.read_funds(&mut transaction, account, channel, now).await?;
        let charge = match funds.pay().map_err(RelayRefusal::from)? {
            Payer::Included => Usage { included: 1, ..Usage::default() },
            Payer::Bundle => Usage { bundled: 1, ..Usage::default() },
        };
        let (count, last) =
            transaction.recent_messages(account.id, &message, now.minus(Backoff::MEMORY)).await?;
        let until = self.settings.relay.backoff(channel).next_at(count, last);
        if until > now {
            return Err(RelayRefusal::TooSoon { until }.into());
        }

        transaction.add_relay_usage(account.id, channel, now.month(), charge).await?;
        let id = transaction.queue_message(Some(account.id), &message, now).await?;
        let event = Event {
            at: now,
            actor: Actor::Key,
            address: Some(caller.address),
            action: Action::MessageRelayed,
            detail: format!("{channel} {id} for {site}"),
        };
        transaction.audit(account.id, &event).await?;
        transaction.commit().await?;
        self.transports.announce(channel);
        Ok(Queued { id, funds })
    }

    /// Needs any key. A role without the relay has no volume.
    pub async fn relay_funds(&self, caller: &Caller, channel: Channel) -> Result<Funds> {
        self.read_funds(
            &mut self.store.snapshot().await?,
            &caller.member()?.account,
            channel,
            self.now(),
        )
        .await
    }

    async fn read_funds(
        &self,
        reader: &mut Reader,
        account: &Account,
        channel: Channel,
        now: Timestamp,
    ) -> Result<Funds> {
        Ok(Funds {
            included: self
                .settings
                .relay
                .volumes(account.terms.role)
                .map_or(Limit::Of(0), |volumes| volumes.of(channel)),
            usage: reader.relay_usage(account.id, channel, now.month()).await?,
            balance: reader.bundle_balance(account.id, channel).await?,
        })
    }
}

impl From<RelayRefusal> for Error {
    fn from(refusal: RelayRefusal) -> Self {
        Self::Relay(refusal)
    }
}
