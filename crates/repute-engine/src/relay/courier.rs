//! Delivers what waits in the outbox. No transaction is open while a server is being spoken to.

use std::time::Duration;

use parking_lot::Mutex;
use repute_core::brand::Brand;
use repute_core::relay::{Channel, Message, Usage};
use repute_core::{AccountId, Period};
use repute_net::post::{DeliveryError, MailFolder, Mailer, Texter};
use repute_store::Parcel;
use tokio::sync::Notify;
use tokio::time::timeout;

use crate::session::brand_in_effect;
use crate::{DeliveryOutcome, Engine, RelayRefusal, Result};

type Delivery = std::result::Result<(), DeliveryError>;

/// How long one try may take. Its claim holds a little longer.
const PATIENCE: Duration = Duration::from_secs(20);
const LEASE: Period = Period::seconds(30);

/// The ways out that the operator has set up.
pub struct Transports {
    mail: Option<Mailer>,
    sms: Option<Texter>,
    folder: MailFolder,
    mail_lane: Lane,
    sms_lane: Lane,
}

#[derive(Default)]
struct Lane {
    arrivals: Notify,
    /// Senders take turns, so that one's backlog delays nobody else's login code.
    last_served: Mutex<Option<AccountId>>,
}

impl Transports {
    pub fn new(mail: Option<Mailer>, sms: Option<Texter>, folder: MailFolder) -> Self {
        Self { mail, sms, folder, mail_lane: Lane::default(), sms_lane: Lane::default() }
    }

    pub(crate) fn has(&self, channel: Channel) -> bool {
        match channel {
            Channel::Mail => self.mail.is_some(),
            Channel::Sms => self.sms.is_some(),
        }
    }

    /// Mail can always go to the folder. An SMS waits for a node that has a carrier.
    pub(crate) fn served_channels(&self) -> impl Iterator<Item = Channel> {
        Channel::ALL.iter().copied().filter(|&it| it == Channel::Mail || self.has(it))
    }

    pub(super) fn check_recipient(
        &self,
        message: &Message,
    ) -> std::result::Result<(), RelayRefusal> {
        match (message, &self.sms) {
            (Message::Mail(mail), _) if !Mailer::reaches(&mail.to) => Err(RelayRefusal::Recipient),
            (Message::Sms(sms), Some(texter)) if !texter.reaches(&sms.to) => {
                Err(RelayRefusal::Country)
            }
            _ => Ok(()),
        }
    }

    pub(crate) fn announce(&self, channel: Channel) {
        self.lane(channel).arrivals.notify_one();
    }

    fn lane(&self, channel: Channel) -> &Lane {
        match channel {
            Channel::Mail => &self.mail_lane,
            Channel::Sms => &self.sms_lane,
        }
    }

    async fn send(&self, parcel: &Parcel, brand: Option<&Brand>) -> Delivery {
        let id = format!("repute.{}.{}", parcel.queued_at.unix(), parcel.id);
        match (&parcel.message, &self.mail, &self.sms) {
            (Message::Mail(mail), Some(mailer), _) => mailer.send(mail, brand, &id).await,
            (Message::Mail(mail), None, _) if parcel.account.is_none() => {
                let file = self.folder.put(mail, &id).await?;
                tracing::info!(file = %file.display(), "no mail server is set, so a mail went to this file");
                Ok(())
            }
            (Message::Sms(sms), _, Some(texter)) => {
                let signed = brand.map(|brand| sms.signed(&brand.sender));
                texter.send(signed.as_ref().unwrap_or(sms), &id).await
            }
            _ => Err(DeliveryError::Passing("no transport is set up".into())),
        }
    }
}

impl Engine {
    /// Tries one message, or waits a moment for one. Each channel has its own turn, so a slow
    /// mail server delays no SMS.
    pub(crate) async fn deliver_next(&self, channel: Channel) -> Result<()> {
        let (lane, now) = (self.transports.lane(channel), self.now());
        if !self.store.read().await?.has_due_message(channel, now).await? {
            let arrival = timeout(Duration::from_secs(1), lane.arrivals.notified());
            self.stopping.run_until_cancelled(arrival).await;
            return Ok(());
        }
        let after = *lane.last_served.lock();
        let mut claiming = self.store.write_unordered().await?;
        let Some(parcel) = claiming.claim_message(channel, after, now, now.plus(LEASE)).await?
        else {
            return Ok(());
        };
        *lane.last_served.lock() = parcel.account;
        let sender = claiming.accounts_by_id(parcel.account.as_slice()).await?.pop();
        let brand = match &sender {
            Some(account) => brand_in_effect(&mut claiming, account).await?,
            None => None,
        };
        claiming.commit().await?;

        let outcome = timeout(PATIENCE, self.transports.send(&parcel, brand.as_ref())).await;
        self.conclude(
            &parcel,
            outcome.unwrap_or_else(|_| Err(DeliveryError::Passing("no answer in time".into()))),
        )
        .await
    }

    async fn conclude(&self, parcel: &Parcel, outcome: Delivery) -> Result<()> {
        let (id, channel) = (parcel.id, parcel.message.channel());
        let next_wait = self.settings.relay.retries.get(parcel.tries.saturating_sub(1));
        let next_wait = next_wait.filter(|wait| {
            parcel.message.is_of_use_after(self.now().plus(**wait).since(parcel.queued_at))
        });
        let mut transaction = self.store.write_unordered().await?;
        let count = match (outcome, next_wait) {
            (Ok(()), _) => {
                self.events.note_delivery(channel, DeliveryOutcome::Sent);
                Usage { sent: 1, ..Usage::default() }
            }
            (Err(DeliveryError::Passing(cause)), Some(wait)) => {
                tracing::warn!(%id, %channel, cause, "a message was not taken, and is tried again in {wait}");
                self.events.note_delivery(channel, DeliveryOutcome::Postponed);
                transaction.postpone_message(parcel, self.now().plus(*wait)).await?;
                return Ok(transaction.commit().await?);
            }
            (Err(cause), _) => {
                tracing::error!(%id, %channel, %cause, "a message is given up");
                self.events.note_delivery(channel, DeliveryOutcome::GivenUp);
                Usage { failed: 1, ..Usage::default() }
            }
        };
        if transaction.finish_message(id).await?
            && let Some(account) = parcel.account
        {
            transaction.add_relay_usage(account, channel, parcel.queued_at.month(), count).await?;
        }
        Ok(transaction.commit().await?)
    }
}
