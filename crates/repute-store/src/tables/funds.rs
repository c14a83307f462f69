//! What accounts have bought and spent on the relay.

use repute_core::account::Email;
use repute_core::relay::{Bundle, Channel, Usage};
use repute_core::{AccountId, BundleId, Timestamp};

use crate::sql::Row;
use crate::{Reader, Result, Transaction, Unordered};

impl Reader {
    pub async fn bundles_of(&mut self, account: AccountId) -> Result<Vec<Bundle>> {
        self.sql("SELECT * FROM bundles WHERE account_id = ? ORDER BY id")
            .bind(&account)
            .all(bundle)
            .await
    }

    /// Of all accounts, newest first. One that was deleted has no address.
    pub async fn latest_bundles(
        &mut self,
        before: Option<BundleId>,
        most: usize,
    ) -> Result<Vec<(Bundle, Option<Email>)>> {
        self.sql(
            "SELECT b.*, a.email FROM bundles b LEFT JOIN accounts a ON a.id = b.account_id
             WHERE b.id < ? ORDER BY b.id DESC LIMIT ?",
        )
        .bind(&before.unwrap_or(BundleId(i64::MAX)))
        .bind(&most)
        .all(|row| Ok((bundle(row)?, row.get("email")?)))
        .await
    }

    pub async fn bundle_balance(&mut self, account: AccountId, channel: Channel) -> Result<i64> {
        self.sql(
            "SELECT CAST(COALESCE(SUM(change), 0) AS BIGINT) AS balance
             FROM (SELECT account_id, channel, messages AS change FROM bundles
                   WHERE refunded_at IS NULL
                   UNION ALL SELECT account_id, channel, -bundled FROM relay_usage) AS ledger
             WHERE account_id = ? AND channel = ?",
        )
        .bind(&account)
        .bind(&channel)
        .one(|row| row.get("balance"))
        .await
    }

    pub async fn relay_usage(
        &mut self,
        account: AccountId,
        channel: Channel,
        month: Timestamp,
    ) -> Result<Usage> {
        let usage = self
            .sql("SELECT * FROM relay_usage WHERE account_id = ? AND channel = ? AND month = ?")
            .bind(&account)
            .bind(&channel)
            .bind(&month)
            .optional(|row| {
                Ok(Usage {
                    included: row.get("included")?,
                    bundled: row.get("bundled")?,
                    sent: row.get("sent")?,
                    failed: row.get("failed")?,
                })
            })
            .await?;
        Ok(usage.unwrap_or_default())
    }
}

impl Unordered {
    pub async fn add_relay_usage(
        &mut self,
        account: AccountId,
        channel: Channel,
        month: Timestamp,
        more: Usage,
    ) -> Result<()> {
        self.sql(
            "INSERT INTO relay_usage (account_id, channel, month, included, bundled, sent, failed)
             VALUES (?, ?, ?, ?, ?, ?, ?)
             ON CONFLICT (account_id, channel, month) DO UPDATE
             SET included = relay_usage.included + excluded.included,
                 bundled = relay_usage.bundled + excluded.bundled,
                 sent = relay_usage.sent + excluded.sent,
                 failed = relay_usage.failed + excluded.failed",
        )
        .bind(&account)
        .bind(&channel)
        .bind(&month)
        .bind(&more.included)
        .bind(&more.bundled)
        .bind(&more.sent)
        .bind(&more.failed)
        .execute()
        .await
        .map(drop)
    }
}

/// These take their turn with the transactions that spend, so a balance is never overspent.
impl Transaction {
    pub async fn insert_bundle(
        &mut self,
        account: AccountId,
        channel: Channel,
        messages: u64,
        now: Timestamp,
    ) -> Result<Bundle> {
        self.sql("INSERT INTO bundles (account_id, channel, messages, credited_at) VALUES (?, ?, ?, ?) RETURNING *")
            .bind(&account)
            .bind(&channel)
            .bind(&messages)
            .bind(&now)
            .one(bundle)
            .await
    }

    /// `None` if there is no such bundle, or it is refunded already.
    pub async fn refund_bundle(&mut self, id: BundleId, now: Timestamp) -> Result<Option<Bundle>> {
        self.sql(
            "UPDATE bundles SET refunded_at = ? WHERE id = ? AND refunded_at IS NULL RETURNING *",
        )
        .bind(&now)
        .bind(&id)
        .optional(bundle)
        .await
    }
}

fn bundle(row: &Row) -> Result<Bundle> {
    Ok(Bundle {
        id: row.get("id")?,
        account: row.get("account_id")?,
        channel: row.get("channel")?,
        messages: row.get("messages")?,
        credited_at: row.get("credited_at")?,
        refunded_at: row.get("refunded_at")?,
    })
}
