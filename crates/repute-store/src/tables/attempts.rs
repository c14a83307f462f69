//! Counts of sign-ins and the like, which all nodes share. A window opens with its first attempt.

use repute_core::account::TokenHash;
use repute_core::{Period, Timestamp};

use crate::{Reader, Result, Unordered};

impl Reader {
    /// The count of an open window, and its end.
    pub async fn attempts(
        &mut self,
        subject: &TokenHash,
        now: Timestamp,
    ) -> Result<Option<(u64, Timestamp)>> {
        self.sql("SELECT * FROM attempts WHERE subject = ? AND expires_at > ?")
            .bind(subject)
            .bind(&now)
            .optional(|row| Ok((row.get("used")?, row.get("expires_at")?)))
            .await
    }
}

impl Unordered {
    /// Counts one more, and returns the count and the end of its window.
    pub async fn count_attempt(
        &mut self,
        subject: &TokenHash,
        window: Period,
        now: Timestamp,
    ) -> Result<(u64, Timestamp)> {
        self.sql(
            "INSERT INTO attempts (subject, used, expires_at) VALUES (?, 1, ?)
             ON CONFLICT (subject) DO UPDATE
             SET used = CASE WHEN attempts.expires_at > ? THEN attempts.used + 1 ELSE 1 END,
                 expires_at = CASE WHEN attempts.expires_at > ? THEN attempts.expires_at
                                   ELSE excluded.expires_at END
             RETURNING *",
        )
        .bind(subject)
        .bind(&now.plus(window))
        .bind(&now)
        .bind(&now)
        .one(|row| Ok((row.get("used")?, row.get("expires_at")?)))
        .await
    }

    pub async fn clear_attempts(&mut self, subject: &TokenHash) -> Result<()> {
        self.sql("DELETE FROM attempts WHERE subject = ?").bind(subject).execute().await.map(drop)
    }
}
