//! Posts notices to webhooks. No transaction is open while a receiver is being spoken to.

use std::sync::Arc;
use std::time::Duration;

use repute_core::watch::Webhook;
use repute_core::{AccountId, Period};
use repute_net::http::{ChosenBy, HttpClient, Signed, Url};
use repute_store::StoredNotice;
use serde_json::{Value, json};
use tokio::task::JoinSet;
use tokio::time::timeout;

use crate::{Engine, Result};

/// How long one try may take. Its claim holds a little longer.
const PATIENCE: Duration = Duration::from_secs(10);
const LEASE: Period = Period::seconds(30);

/// Receivers that are tried at once, so that a few silent ones hold up the others only briefly.
const AT_ONCE: usize = 32;

impl Engine {
    /// A slow receiver does not delay a stop. Its claim then simply expires.
    pub(crate) async fn post_and_rest(self: &Arc<Self>) -> Result<Duration> {
        let due = self.store.read().await?.due_webhooks(self.now(), AT_ONCE).await?;
        let rest = if due.is_empty() { Duration::from_secs(1) } else { Duration::ZERO };
        let tries = JoinSet::from_iter(due.into_iter().map(|it| Arc::clone(self).post_oldest(it)));
        let outcomes = self.stopping.run_until_cancelled(tries.join_all()).await;
        outcomes.into_iter().flatten().collect::<Result<()>>().map(|()| rest)
    }

    async fn post_oldest(self: Arc<Self>, account: AccountId) -> Result<()> {
        let (mut claiming, now) = (self.store.write_unordered().await?, self.now());
        let Some(posting) = claiming.claim_webhook(account, now, now.plus(LEASE)).await? else {
            return Ok(());
        };
        claiming.commit().await?;

        let StoredNotice { id, at, notice, .. } = &posting.notice;
        let event = json!({"type": "watch.changed", "timestamp": at, "data": notice});
        let outcome =
            self.post(&posting.webhook, format!("notice_{}_{id}", at.unix()), &event).await;

        let mut transaction = self.store.write_unordered().await?;
        match outcome {
            Ok(()) => transaction.finish_posting(&posting, self.now()).await?,
            Err(problem) => {
                let waits = self.settings.watches.retries.iter().take(posting.tries);
                let due_at = self.now().plus(waits.copied().next_back().unwrap_or(Period::HOUR));
                transaction.postpone_posting(&posting, problem, due_at).await?;
            }
        }
        Ok(transaction.commit().await?)
    }

    /// The error is in words for the webhook's owner.
    pub(crate) async fn post(
        &self,
        webhook: &Webhook,
        id: String,
        event: &Value,
    ) -> std::result::Result<(), String> {
        let Webhook { url, secret, .. } = webhook;
        let message = Signed { id, sent_at: self.now(), body: event.to_string(), secret: *secret };
        let client = HttpClient::default();
        match timeout(PATIENCE, client.post_signed(url, self.who_chose(url), message)).await {
            Ok(outcome) => outcome.map_err(|error| error.to_string()),
            Err(_) => Err(format!("there was no answer within {} s", PATIENCE.as_secs())),
        }
    }

    pub(crate) fn who_chose(&self, url: &Url) -> ChosenBy {
        let mut trusted =
            self.settings.watches.trusted_origins.iter().flat_map(|it| Url::parse(it));
        if trusted.any(|it| it.origin() == url.origin()) {
            ChosenBy::Operator
        } else {
            ChosenBy::Stranger
        }
    }
}
