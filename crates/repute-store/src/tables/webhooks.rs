//! Each account's webhook. A node claims the webhook, not a notice, so notices arrive in order.

use repute_core::watch::{SigningSecret, Webhook};
use repute_core::{AccountId, Timestamp};
use url::Url;

use super::notices::{StoredNotice, stored_notice};
use crate::sql::Row;
use crate::{Reader, Result, Unordered};

/// A claim on a webhook, with its oldest waiting notice.
pub struct Posting {
    pub account: AccountId,
    pub webhook: Webhook,
    pub notice: StoredNotice,
    /// Counting this one.
    pub tries: usize,
}

impl Reader {
    pub async fn webhook_of(&mut self, account: AccountId) -> Result<Option<Webhook>> {
        let select = self.sql("SELECT * FROM webhooks WHERE account_id = ?");
        select.bind(&account).optional(webhook).await
    }

    /// Up to `most` accounts with a notice to post now. The last one served comes last.
    pub async fn due_webhooks(&mut self, now: Timestamp, most: usize) -> Result<Vec<AccountId>> {
        self.sql(
            "SELECT w.account_id FROM webhooks w JOIN accounts a ON a.id = w.account_id
             WHERE due_at <= ? AND NOT a.disabled
               AND w.account_id IN (SELECT account_id FROM notices WHERE awaits_webhook)
             ORDER BY due_at LIMIT ?",
        )
        .bind(&now)
        .bind(&most)
        .all(|row| row.get("account_id"))
        .await
    }
}

impl Unordered {
    /// Notices that wait are tried at once, at the new URL.
    pub async fn set_webhook(
        &mut self,
        account: AccountId,
        url: &Url,
        secret: SigningSecret,
        now: Timestamp,
    ) -> Result<()> {
        self.sql(
            "INSERT INTO webhooks (account_id, url, secret, due_at, tries) VALUES (?, ?, ?, ?, 0)
             ON CONFLICT (account_id) DO UPDATE
             SET url = excluded.url, secret = excluded.secret, due_at = excluded.due_at,
                 tries = 0, problem = NULL",
        )
        .bind(&account)
        .bind(url)
        .bind(&secret)
        .bind(&now)
        .execute()
        .await
        .map(drop)
    }

    pub async fn remove_webhook(&mut self, account: AccountId) -> Result<()> {
        self.sql("DELETE FROM webhooks WHERE account_id = ?").bind(&account).execute().await?;
        self.sql(
            "UPDATE notices SET awaits_webhook = FALSE WHERE account_id = ? AND awaits_webhook",
        )
        .bind(&account)
        .execute()
        .await
        .map(drop)
    }

    /// If nothing more is heard, the webhook is due again `until`.
    pub async fn claim_webhook(
        &mut self,
        account: AccountId,
        now: Timestamp,
        until: Timestamp,
    ) -> Result<Option<Posting>> {
        let claimed = self
            .sql("UPDATE webhooks SET due_at = ?, tries = tries + 1 WHERE account_id = ? AND due_at <= ? RETURNING *")
            .bind(&until)
            .bind(&account)
            .bind(&now)
            .optional(|row| Ok((webhook(row)?, row.get("tries")?)))
            .await?;
        let notice = self
            .sql(
                "SELECT * FROM notices WHERE account_id = ? AND awaits_webhook ORDER BY id LIMIT 1",
            )
            .bind(&account)
            .optional(stored_notice)
            .await?;
        Ok(claimed.zip(notice).map(|((webhook, tries), notice)| Posting {
            account,
            webhook,
            notice,
            tries,
        }))
    }

    pub async fn finish_posting(&mut self, posting: &Posting, now: Timestamp) -> Result<()> {
        self.sql("UPDATE webhooks SET due_at = ?, tries = 0, delivered_at = ?, problem = NULL WHERE account_id = ?")
            .bind(&now)
            .bind(&now)
            .bind(&posting.account)
            .execute()
            .await?;
        let update = self.sql("UPDATE notices SET awaits_webhook = FALSE WHERE id = ?");
        update.bind(&posting.notice.id).execute().await.map(drop)
    }

    /// Leaves alone a webhook that was changed or claimed again in the meantime.
    pub async fn postpone_posting(
        &mut self,
        posting: &Posting,
        problem: String,
        due_at: Timestamp,
    ) -> Result<()> {
        self.sql("UPDATE webhooks SET due_at = ?, problem = ? WHERE account_id = ? AND tries = ?")
            .bind(&due_at)
            .bind(&problem)
            .bind(&posting.account)
            .bind(&posting.tries)
            .execute()
            .await
            .map(drop)
    }
}

fn webhook(row: &Row) -> Result<Webhook> {
    Ok(Webhook {
        url: row.get("url")?,
        secret: row.get("secret")?,
        delivered_at: row.get("delivered_at")?,
        problem: row.get("problem")?,
    })
}
