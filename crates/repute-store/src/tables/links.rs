//! The links that let someone choose a password.

use repute_core::account::{Email, Link, Purpose, Role, TokenHash};
use repute_core::{LinkId, Timestamp};

use crate::sql::Row;
use crate::{Reader, Result, Transaction};

impl Reader {
    pub async fn link(&mut self, hash: &TokenHash, now: Timestamp) -> Result<Option<Link>> {
        self.sql("SELECT * FROM links WHERE hash = ? AND expires_at > ?")
            .bind(hash)
            .bind(&now)
            .optional(link)
            .await
    }

    /// Newest first.
    pub async fn invitations(&mut self, now: Timestamp) -> Result<Vec<Link>> {
        self.sql("SELECT * FROM links WHERE purpose = ? AND expires_at > ? ORDER BY id DESC")
            .bind(&Purpose::Invitation)
            .bind(&now)
            .all(link)
            .await
    }
}

impl Transaction {
    pub async fn insert_link(
        &mut self,
        hash: &TokenHash,
        purpose: Purpose,
        email: &Email,
        role: Role,
        expires_at: Timestamp,
    ) -> Result<()> {
        self.sql(
            "INSERT INTO links (hash, purpose, email, role, expires_at) VALUES (?, ?, ?, ?, ?)",
        )
        .bind(hash)
        .bind(&purpose)
        .bind(email)
        .bind(&role)
        .bind(&expires_at)
        .execute()
        .await
        .map(drop)
    }

    pub async fn delete_links(&mut self, email: &Email) -> Result<()> {
        self.sql("DELETE FROM links WHERE email = ?").bind(email).execute().await.map(drop)
    }

    pub async fn delete_invitation(&mut self, id: LinkId) -> Result<Option<Link>> {
        self.sql("DELETE FROM links WHERE id = ? AND purpose = ? RETURNING *")
            .bind(&id)
            .bind(&Purpose::Invitation)
            .optional(link)
            .await
    }
}

fn link(row: &Row) -> Result<Link> {
    Ok(Link {
        id: row.get("id")?,
        purpose: row.get("purpose")?,
        email: row.get("email")?,
        role: row.get("role")?,
        expires_at: row.get("expires_at")?,
    })
}
