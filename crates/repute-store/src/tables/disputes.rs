//! Disputes, and the mailed links that lead to one.

use repute_core::account::TokenHash;
use repute_core::dispute::{Dispute, DisputeLink, Plea, Ruling, scope};
use repute_core::{DisputeId, Network, Timestamp};

use crate::sql::Row;
use crate::{Reader, Result, Transaction, Unordered};

impl Reader {
    pub async fn dispute(&mut self, id: DisputeId) -> Result<Option<Dispute>> {
        self.sql("SELECT * FROM disputes WHERE id = ?").bind(&id).optional(dispute).await
    }

    pub async fn dispute_by_token(&mut self, hash: &TokenHash) -> Result<Option<Dispute>> {
        self.sql("SELECT * FROM disputes WHERE hash = ?").bind(hash).optional(dispute).await
    }

    /// Oldest first.
    pub async fn disputes_of(&mut self, scope: Network) -> Result<Vec<Dispute>> {
        self.sql("SELECT * FROM disputes WHERE scope = ? ORDER BY id")
            .bind(&scope)
            .all(dispute)
            .await
    }

    /// Oldest first.
    pub async fn pending_disputes(&mut self, most: usize) -> Result<Vec<Dispute>> {
        self.sql("SELECT * FROM disputes WHERE decided_at IS NULL ORDER BY id LIMIT ?")
            .bind(&most)
            .all(dispute)
            .await
    }

    pub async fn count_pending_disputes(&mut self) -> Result<usize> {
        self.sql("SELECT COUNT(*) AS pending FROM disputes WHERE decided_at IS NULL")
            .one(|row| row.get("pending"))
            .await
    }

    /// The last to be filed first.
    pub async fn decided_disputes(
        &mut self,
        before: Option<DisputeId>,
        most: usize,
    ) -> Result<Vec<Dispute>> {
        self.sql(
            "SELECT * FROM disputes WHERE id < ? AND decided_at IS NOT NULL
             ORDER BY id DESC LIMIT ?",
        )
        .bind(&before.unwrap_or(DisputeId(i64::MAX)))
        .bind(&most)
        .all(dispute)
        .await
    }

    pub async fn dispute_link(
        &mut self,
        hash: &TokenHash,
        now: Timestamp,
    ) -> Result<Option<DisputeLink>> {
        self.sql("SELECT * FROM dispute_links WHERE hash = ? AND expires_at > ?")
            .bind(hash)
            .bind(&now)
            .optional(link)
            .await
    }

    /// A link for this scope that still works.
    pub async fn dispute_link_of(
        &mut self,
        scope: Network,
        now: Timestamp,
    ) -> Result<Option<DisputeLink>> {
        self.sql("SELECT * FROM dispute_links WHERE scope = ? AND expires_at > ? LIMIT 1")
            .bind(&scope)
            .bind(&now)
            .optional(link)
            .await
    }
}

impl Transaction {
    /// Ends every link for its scope.
    pub async fn insert_dispute(
        &mut self,
        hash: &TokenHash,
        plea: &Plea,
        now: Timestamp,
    ) -> Result<Dispute> {
        let scope = scope(plea.address);
        self.sql("DELETE FROM dispute_links WHERE scope = ?").bind(&scope).execute().await?;
        self.sql(
            "INSERT INTO disputes (hash, scope, address, mailbox, statement, filed_at)
             VALUES (?, ?, ?, ?, ?, ?) RETURNING *",
        )
        .bind(hash)
        .bind(&scope)
        .bind(&plea.address)
        .bind(&plea.mailbox)
        .bind(&plea.statement)
        .bind(&now)
        .one(dispute)
        .await
    }

    pub async fn set_ruling(&mut self, id: DisputeId, ruling: &Ruling) -> Result<()> {
        self.sql("UPDATE disputes SET decision = ?, decided_at = ?, note = ? WHERE id = ?")
            .bind(&ruling.decision)
            .bind(&ruling.at)
            .bind(&ruling.note)
            .bind(&id)
            .execute()
            .await
            .map(drop)
    }

    pub async fn insert_dispute_link(
        &mut self,
        hash: &TokenHash,
        link: &DisputeLink,
    ) -> Result<()> {
        self.sql(
            "INSERT INTO dispute_links (hash, scope, address, mailbox, expires_at)
             VALUES (?, ?, ?, ?, ?)",
        )
        .bind(hash)
        .bind(&scope(link.address))
        .bind(&link.address)
        .bind(&link.mailbox)
        .bind(&link.expires_at)
        .execute()
        .await
        .map(drop)
    }
}

impl Unordered {
    /// Deletes up to `most` that were decided before `moment`, and says how many.
    pub async fn forget_disputes(&mut self, moment: Timestamp, most: usize) -> Result<u64> {
        self.sql(
            "DELETE FROM disputes WHERE id IN (SELECT id FROM disputes WHERE decided_at < ? LIMIT ?)",
        )
        .bind(&moment)
        .bind(&most)
        .execute()
        .await
    }

    pub async fn forget_dispute_links(&mut self, now: Timestamp) -> Result<()> {
        let expired = self.sql("DELETE FROM dispute_links WHERE expires_at <= ?");
        expired.bind(&now).execute().await.map(drop)
    }
}

fn dispute(row: &Row) -> Result<Dispute> {
    let ruling = match row.get("decision")? {
        Some(decision) => {
            Some(Ruling { decision, at: row.get("decided_at")?, note: row.get("note")? })
        }
        None => None,
    };
    let plea = Plea {
        address: row.get("address")?,
        mailbox: row.get("mailbox")?,
        statement: row.get("statement")?,
    };
    Ok(Dispute { id: row.get("id")?, plea, filed_at: row.get("filed_at")?, ruling })
}

fn link(row: &Row) -> Result<DisputeLink> {
    Ok(DisputeLink {
        address: row.get("address")?,
        mailbox: row.get("mailbox")?,
        expires_at: row.get("expires_at")?,
    })
}
