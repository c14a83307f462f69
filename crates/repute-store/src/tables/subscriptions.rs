//! Subscribed lists. A refresh claims its row, so one process fetches, and holds no lock meanwhile.

use repute_core::protected::ProtectedRange;
use repute_core::subscription::{Feed, FeedState, Subscription, Validators};
use repute_core::{Name, Network, Timestamp};

use crate::sql::{BATCH, Row};
use crate::{Change, Reader, Result, Transaction, Unordered};

fn feed(row: &Row) -> Result<Feed> {
    let subscription = Subscription {
        name: row.get("name")?,
        url: row.get("url")?,
        content: row.get("content")?,
        every: row.get("every")?,
        lifetime: row.get("lifetime")?,
        confidence: row.get("confidence")?,
        categories: row.get("categories")?,
    };
    let state = FeedState {
        due_at: row.get("due_at")?,
        checked_at: row.get("checked_at")?,
        changed_at: row.get("changed_at")?,
        entries: row.get("entries")?,
        digest: row.get("digest")?,
        validators: Validators { etag: row.get("etag")?, last_modified: row.get("last_modified")? },
        failures: row.get("failures")?,
        problem: row.get("problem")?,
        is_held: row.get("held")?,
    };
    Ok(Feed { subscription, state })
}

impl Reader {
    /// In the order of their names.
    pub async fn feeds(&mut self) -> Result<Vec<Feed>> {
        let mut feeds = self.sql("SELECT * FROM subscriptions").all(feed).await?;
        feeds.sort_by(|a, b| a.subscription.name.cmp(&b.subscription.name));
        Ok(feeds)
    }

    pub async fn feed(&mut self, name: &Name) -> Result<Option<Feed>> {
        self.sql("SELECT * FROM subscriptions WHERE name = ?").bind(name).optional(feed).await
    }

    /// The subscription that has been due longest.
    pub async fn due_feed(&mut self, now: Timestamp) -> Result<Option<Name>> {
        self.sql("SELECT name FROM subscriptions WHERE due_at <= ? ORDER BY due_at LIMIT 1")
            .bind(&now)
            .optional(|row| row.get("name"))
            .await
    }

    /// In address order, each with its subscription's name as the reason.
    pub async fn subscribed_ranges(&mut self) -> Result<Vec<ProtectedRange>> {
        let mut ranges = self
            .sql("SELECT * FROM subscribed_ranges")
            .all(|row| {
                Ok(ProtectedRange { range: row.get("network")?, reason: row.get("subscription")? })
            })
            .await?;
        ranges.sort_by(|a, b| (a.range, &a.reason).cmp(&(b.range, &b.reason)));
        Ok(ranges)
    }

    /// The operator's own ranges come last, so that in a map their reasons win.
    pub async fn all_protection(&mut self) -> Result<Vec<ProtectedRange>> {
        Ok([self.subscribed_ranges().await?, self.protected_ranges().await?].concat())
    }
}

impl Unordered {
    /// Changing a subscription ends any claim on it, and makes its next download count as new.
    pub async fn put_subscription(&mut self, it: &Subscription, due_at: Timestamp) -> Result<()> {
        self.sql(
            "INSERT INTO subscriptions (name, url, content, every, lifetime, confidence, categories,
                                        due_at, entries, failures, held)
             VALUES (?, ?, ?, ?, ?, ?, ?, ?, 0, 0, FALSE)
             ON CONFLICT (name) DO UPDATE
             SET url = excluded.url, content = excluded.content,
                 every = excluded.every, lifetime = excluded.lifetime,
                 confidence = excluded.confidence, categories = excluded.categories,
                 due_at = excluded.due_at, failures = 0,
                 claim = NULL, digest = NULL, etag = NULL, last_modified = NULL",
        )
        .bind(&it.name)
        .bind(&it.url)
        .bind(&it.content)
        .bind(&it.every)
        .bind(&it.lifetime)
        .bind(&it.confidence)
        .bind(&it.categories)
        .bind(&due_at)
        .execute()
        .await
        .map(drop)
    }

    /// Claims a subscription if it is due by `due_by`. If nothing more is heard, it is due `until`.
    pub async fn claim_feed(
        &mut self,
        name: &Name,
        claim: i64,
        due_by: Timestamp,
        until: Timestamp,
    ) -> Result<Option<Feed>> {
        self.sql(
            "UPDATE subscriptions SET claim = ?, due_at = ? WHERE name = ? AND due_at <= ?
             RETURNING *",
        )
        .bind(&claim)
        .bind(&until)
        .bind(name)
        .bind(&due_by)
        .optional(feed)
        .await
    }

    /// Stores how a refresh went. Says whether the claim still held.
    pub async fn release_feed(&mut self, feed: &Feed, claim: i64) -> Result<bool> {
        let state = &feed.state;
        self.sql(
            "UPDATE subscriptions
             SET claim = NULL, due_at = ?, checked_at = ?, changed_at = ?, entries = ?, digest = ?,
                 etag = ?, last_modified = ?, failures = ?, problem = ?, held = ?
             WHERE name = ? AND claim = ?",
        )
        .bind(&state.due_at)
        .bind(&state.checked_at)
        .bind(&state.changed_at)
        .bind(&state.entries)
        .bind(&state.digest)
        .bind(&state.validators.etag)
        .bind(&state.validators.last_modified)
        .bind(&state.failures)
        .bind(&state.problem)
        .bind(&state.is_held)
        .bind(&feed.subscription.name)
        .bind(&claim)
        .changes_a_row()
        .await
    }
}

impl Transaction {
    pub async fn replace_subscribed_ranges(
        &mut self,
        name: &Name,
        ranges: &[Network],
    ) -> Result<()> {
        let delete = self.sql("DELETE FROM subscribed_ranges WHERE subscription = ?").bind(name);
        if delete.changes_a_row().await? || !ranges.is_empty() {
            self.announce(Change::Protection);
        }
        for batch in ranges.chunks(BATCH) {
            self.sql("INSERT INTO subscribed_ranges (subscription, network) VALUES {rows}")
                .rows(batch, |row, range| row.bind(name).bind(range))
                .execute()
                .await?;
        }
        Ok(())
    }

    /// Takes its protected ranges along. Says whether there was such a subscription.
    pub async fn delete_subscription(&mut self, name: &Name) -> Result<bool> {
        self.replace_subscribed_ranges(name, &[]).await?;
        self.sql("DELETE FROM subscriptions WHERE name = ?").bind(name).changes_a_row().await
    }
}
