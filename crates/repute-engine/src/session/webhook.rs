//! An account's webhook. Only a person sets it, so a stolen key cannot divert the notices.

use repute_core::audit::Action;
use repute_core::watch::{SigningSecret, Webhook};
use repute_net::http::{ChosenBy, Url, vet_url};
use serde_json::json;

use super::Session;
use crate::accounts::throttle::Attempt;
use crate::accounts::{AccountError, Result};
use crate::{entropy, new_token};

const MOST_URL_BYTES: usize = 2_000;

impl Session {
    pub async fn webhook(&self) -> crate::Result<Option<Webhook>> {
        Ok(self.engine.store.read().await?.webhook_of(self.account().id).await?)
    }

    /// Keeps the secret of a webhook that is there.
    pub async fn set_webhook(&self, url: &Url) -> Result<()> {
        if url.as_str().len() > MOST_URL_BYTES {
            return Err(AccountError::Webhook(format!("it is longer than {MOST_URL_BYTES} bytes")));
        }
        if self.engine.who_chose(url) == ChosenBy::Stranger {
            vet_url(url).map_err(|refusal| AccountError::Webhook(refusal.to_string()))?;
        }
        self.engine.attempt(Attempt::WebhookTestOf(self.account().id)).await?;
        let (account, mut transaction) = (self.account().id, self.engine.store.write().await?);
        let secret = match transaction.webhook_of(account).await? {
            Some(webhook) => webhook.secret,
            None => SigningSecret(entropy()?),
        };
        transaction.set_webhook(account, url, secret, self.engine.now()).await?;
        // The rest of a URL is often a secret of its own.
        let origin = url.origin().ascii_serialization();
        Ok(self.conclude(transaction, Action::WebhookChanged, origin).await?)
    }

    pub async fn remove_webhook(&self) -> crate::Result<()> {
        let mut transaction = self.engine.store.write().await?;
        transaction.remove_webhook(self.account().id).await?;
        self.conclude(transaction, Action::WebhookChanged, "removed").await
    }

    /// Posts a `watch.test` event, once.
    pub async fn test_webhook(&self) -> Result<()> {
        let webhook = self.webhook().await?.ok_or(AccountError::NotFound)?;
        self.engine.attempt(Attempt::WebhookTestOf(self.account().id)).await?;
        let event = json!({"type": "watch.test", "timestamp": self.engine.now(), "data": {}});
        let id = format!("test_{}", new_token()?.expose());
        self.engine.post(&webhook, id, &event).await.map_err(AccountError::Webhook)
    }
}
