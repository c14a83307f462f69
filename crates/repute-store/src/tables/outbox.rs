//! Mail and SMS on their way, each claimed for a while by whichever node gets there first.

use repute_core::relay::{Channel, Message};
use repute_core::{AccountId, MessageId, Timestamp};

use crate::sql::Connection;
use crate::{Reader, Result, Unordered};

/// A claim on a waiting message. It ends when the message is claimed again.
pub struct Parcel {
    pub id: MessageId,
    /// `None` for the service's own mail.
    pub account: Option<AccountId>,
    pub message: Message,
    pub queued_at: Timestamp,
    /// Counting this one.
    pub tries: usize,
}

impl Reader {
    pub async fn has_due_message(&mut self, channel: Channel, now: Timestamp) -> Result<bool> {
        let due = self
            .sql("SELECT id FROM outbox WHERE due_at <= ? AND channel = ? LIMIT 1")
            .bind(&now)
            .bind(&channel);
        Ok(due.optional(|_| Ok(())).await?.is_some())
    }

    /// How many messages the account has queued for this one's recipient since then, and when
    /// the last.
    pub async fn recent_messages(
        &mut self,
        account: AccountId,
        like: &Message,
        since: Timestamp,
    ) -> Result<(usize, Timestamp)> {
        self.sql(
            "SELECT COUNT(*) AS count, COALESCE(MAX(queued_at), 0) AS last FROM outbox
             WHERE account_id = ? AND recipient = ? AND queued_at > ?",
        )
        .bind(&account)
        .bind(&like.recipient_digest())
        .bind(&since)
        .one(|row| Ok((row.get("count")?, row.get("last")?)))
        .await
    }
}

impl Unordered {
    pub async fn queue_message(
        &mut self,
        account: Option<AccountId>,
        message: &Message,
        now: Timestamp,
    ) -> Result<MessageId> {
        self.sql(
            "INSERT INTO outbox (account_id, channel, recipient, message, queued_at, due_at, tries)
             VALUES (?, ?, ?, ?, ?, ?, 0) RETURNING id",
        )
        .bind(&account)
        .bind(&message.channel())
        .bind(&message.recipient_digest())
        .bind(message)
        .bind(&now)
        .bind(&now)
        .one(|row| row.get("id"))
        .await
    }

    /// Claims the oldest due message of the sender whose turn comes `after` that one. The service
    /// itself is one of the senders. If nothing more is heard, the message is due again `until`.
    pub async fn claim_message(
        &mut self,
        channel: Channel,
        after: Option<AccountId>,
        now: Timestamp,
        until: Timestamp,
    ) -> Result<Option<Parcel>> {
        self.sql(
            "UPDATE outbox SET due_at = ?, tries = tries + 1
             WHERE id = (SELECT id FROM outbox WHERE due_at <= ? AND channel = ?
                         ORDER BY COALESCE(account_id, 0) <= ?, COALESCE(account_id, 0), due_at, id
                         LIMIT 1)
               AND due_at <= ?
             RETURNING *",
        )
        .bind(&until)
        .bind(&now)
        .bind(&channel)
        .bind(&after.unwrap_or(AccountId(0)))
        .bind(&now)
        .optional(|row| {
            Ok(Parcel {
                id: row.get("id")?,
                account: row.get("account_id")?,
                message: row.get("message")?,
                queued_at: row.get("queued_at")?,
                tries: row.get("tries")?,
            })
        })
        .await
    }

    pub async fn postpone_message(&mut self, parcel: &Parcel, due_at: Timestamp) -> Result<()> {
        self.sql("UPDATE outbox SET due_at = ? WHERE id = ? AND tries = ? AND due_at IS NOT NULL")
            .bind(&due_at)
            .bind(&parcel.id)
            .bind(&parcel.tries)
            .execute()
            .await
            .map(drop)
    }

    /// Erases the message's content. Says whether it was still waiting.
    pub async fn finish_message(&mut self, id: MessageId) -> Result<bool> {
        self.overwrite_what_is_deleted("PRAGMA secure_delete = ON").await?;
        let finished = self.sql("UPDATE outbox SET message = NULL, due_at = NULL WHERE id = ? AND due_at IS NOT NULL").bind(&id).execute().await?;
        self.overwrite_what_is_deleted("PRAGMA secure_delete = OFF").await?;
        Ok(finished == 1)
    }

    /// SQLite would leave the content in its file's free space. PostgreSQL has no such switch.
    async fn overwrite_what_is_deleted(&mut self, switch: &'static str) -> Result<()> {
        match self.connection() {
            sqlite @ Connection::Sqlite(_) => sqlite.run_script(switch).await,
            Connection::Postgres(_) => Ok(()),
        }
    }

    /// Deletes up to `most` finished messages from before `moment`, and says how many.
    pub async fn forget_messages(&mut self, moment: Timestamp, most: usize) -> Result<u64> {
        self.sql("DELETE FROM outbox WHERE id IN (SELECT id FROM outbox WHERE due_at IS NULL AND queued_at < ? LIMIT ?)")
            .bind(&moment)
            .bind(&most)
            .execute()
            .await
    }
}
