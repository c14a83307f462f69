//! Posts notices to webhooks. No transaction is open while a receiver is being spoken to.

use std::sync::Arc;
use std::time::Duration;

use repute_core::Period;
use repute_core::watch::Webhook;
use repute_net::http::{ChosenBy, HttpClient, Signed, Url};
use repute_store::{Posting, StoredNotice};
use serde_json::{Value, json};
use tokio::time::timeout;

use crate::{Engine, Result};

/// How long one try may take. Its claim holds a little longer.
const PATIENCE: Duration = Duration::from_secs(10);
const LEASE: Period = Period::seconds(30);

/// Receivers that are tried at once. Each has one place at most, so a slow one delays no other.
pub(crate) const AT_ONCE: usize = 64;

impl Engine {
    /// Begins the tries that are due, and says how long to rest.
    pub(crate) async fn begin_postings(self: &Arc<Self>) -> Result<Duration> {
        let (now, room) = (self.now(), self.postings.available_permits());
        let due = self.store.read().await?.due_webhooks(now, room).await?;
        for &account in &due {
            let Ok(place) = Arc::clone(&self.postings).try_acquire_owned() else { break };
            let mut claiming = self.store.write_unordered().await?;
            let Some(posting) = claiming.claim_webhook(account, now, now.plus(LEASE)).await? else {
                continue;
            };
            claiming.commit().await?;
            let engine = Arc::clone(self);
            // After a stop or a failure of the database, the claim simply expires.
            self.tasks.spawn(async move {
                engine.stopping.run_until_cancelled(engine.try_posting(posting)).await;
                drop(place);
            });
        }
        Ok(Duration::from_millis(if due.is_empty() { 1_000 } else { 100 }))
    }

    async fn try_posting(&self, posting: Posting) -> Result<()> {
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
