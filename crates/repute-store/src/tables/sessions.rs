//! The browsers that are signed in, or halfway there.

use repute_core::account::{SignIn, TokenHash};
use repute_core::{AccountId, Address, SessionId, Timestamp};

use crate::sql::Row;
use crate::{Reader, Result, Transaction, Unordered};

pub struct NewSession {
    pub hash: TokenHash,
    pub account: AccountId,
    /// The password was right, and that opens nothing yet.
    pub awaits_code: bool,
    pub address: Address,
    pub created_at: Timestamp,
    pub expires_at: Timestamp,
}

impl Reader {
    pub async fn session(
        &mut self,
        hash: &TokenHash,
        awaits_code: bool,
        now: Timestamp,
    ) -> Result<Option<SignIn>> {
        self.sql("SELECT * FROM sessions WHERE hash = ? AND awaits_code = ? AND expires_at > ?")
            .bind(hash)
            .bind(&awaits_code)
            .bind(&now)
            .optional(sign_in)
            .await
    }

    /// Newest first.
    pub async fn sessions_of(&mut self, account: AccountId, now: Timestamp) -> Result<Vec<SignIn>> {
        self.sql(
            "SELECT * FROM sessions WHERE account_id = ? AND NOT awaits_code AND expires_at > ?
             ORDER BY id DESC",
        )
        .bind(&account)
        .bind(&now)
        .all(sign_in)
        .await
    }
}

impl Transaction {
    /// Ends the account's oldest sessions of this kind, so that it has at most `most`.
    pub async fn insert_session(&mut self, session: &NewSession, most: usize) -> Result<()> {
        self.sql(
            "INSERT INTO sessions (hash, account_id, awaits_code, address, created_at, expires_at)
             VALUES (?, ?, ?, ?, ?, ?)",
        )
        .bind(&session.hash)
        .bind(&session.account)
        .bind(&session.awaits_code)
        .bind(&session.address)
        .bind(&session.created_at)
        .bind(&session.expires_at)
        .execute()
        .await?;
        self.sql(
            "WITH theirs AS (SELECT id FROM sessions WHERE account_id = ? AND awaits_code = ?)
             DELETE FROM sessions WHERE id IN (SELECT id FROM theirs)
                 AND id NOT IN (SELECT id FROM theirs ORDER BY id DESC LIMIT ?)",
        )
        .bind(&session.account)
        .bind(&session.awaits_code)
        .bind(&most)
        .execute()
        .await
        .map(drop)
    }

    /// Says whether there was such a session.
    pub async fn end_session(&mut self, id: SessionId) -> Result<bool> {
        self.sql("DELETE FROM sessions WHERE id = ?").bind(&id).changes_a_row().await
    }

    pub async fn end_sessions(&mut self, account: AccountId, but: Option<SessionId>) -> Result<()> {
        self.sql("DELETE FROM sessions WHERE account_id = ? AND id <> ?")
            .bind(&account)
            .bind(&but.unwrap_or(SessionId(0)))
            .execute()
            .await
            .map(drop)
    }
}

impl Unordered {
    /// Deletes up to `most` each of the sessions, links, changes of mail address and counts of
    /// attempts that have run out, and says how many.
    pub async fn forget_expired(&mut self, now: Timestamp, most: usize) -> Result<u64> {
        let mut forgotten = 0;
        for statement in [
            "DELETE FROM sessions WHERE id IN (SELECT id FROM sessions WHERE expires_at <= ? LIMIT ?)",
            "DELETE FROM links WHERE id IN (SELECT id FROM links WHERE expires_at <= ? LIMIT ?)",
            "DELETE FROM email_changes
             WHERE account_id IN (SELECT account_id FROM email_changes WHERE expires_at <= ? LIMIT ?)",
            "DELETE FROM attempts
             WHERE subject IN (SELECT subject FROM attempts WHERE expires_at <= ? LIMIT ?)",
        ] {
            forgotten += self.sql(statement).bind(&now).bind(&most).execute().await?;
        }
        Ok(forgotten)
    }
}

fn sign_in(row: &Row) -> Result<SignIn> {
    Ok(SignIn {
        id: row.get("id")?,
        account: row.get("account_id")?,
        address: row.get("address")?,
        created_at: row.get("created_at")?,
    })
}
