use repute_core::account::{Key, PlainKey};
use repute_core::{AccountId, KeyId, Name, Timestamp};

use crate::sql::Row;
use crate::{Change, Reader, Result, Transaction, Unordered};

impl Reader {
    /// Every key, revoked ones too.
    pub async fn keys(&mut self) -> Result<Vec<Key>> {
        self.sql("SELECT * FROM api_keys ORDER BY id").all(key).await
    }

    pub async fn keys_of(&mut self, account: AccountId) -> Result<Vec<Key>> {
        self.sql("SELECT * FROM api_keys WHERE account_id = ? ORDER BY id")
            .bind(&account)
            .all(key)
            .await
    }
}

impl Unordered {
    /// Only pages ask this, and they ask the database, so no node is told.
    pub async fn note_key_use(&mut self, id: KeyId, at: Timestamp) -> Result<()> {
        self.sql(
            "UPDATE api_keys SET last_used_at = ? WHERE id = ? AND COALESCE(last_used_at, 0) < ?",
        )
        .bind(&at)
        .bind(&id)
        .bind(&at)
        .execute()
        .await
        .map(drop)
    }
}

impl Transaction {
    /// Stores the key's hash and hint, and nothing else of it.
    pub async fn insert_key(
        &mut self,
        account: AccountId,
        name: &Name,
        plain: &PlainKey,
        now: Timestamp,
    ) -> Result<Key> {
        self.announce(Change::Account(account));
        self.sql(
            "INSERT INTO api_keys (account_id, name, hash, hint, created_at)
             VALUES (?, ?, ?, ?, ?) RETURNING *",
        )
        .bind(&account)
        .bind(name)
        .bind(&plain.hash())
        .bind(&plain.hint().to_owned())
        .bind(&now)
        .one(key)
        .await
    }

    pub async fn revoke_key(&mut self, key: &Key, now: Timestamp) -> Result<()> {
        self.announce(Change::Account(key.account));
        self.sql("UPDATE api_keys SET revoked_at = ? WHERE id = ? AND revoked_at IS NULL")
            .bind(&now)
            .bind(&key.id)
            .execute()
            .await
            .map(drop)
    }
}

fn key(row: &Row) -> Result<Key> {
    Ok(Key {
        id: row.get("id")?,
        account: row.get("account_id")?,
        name: row.get("name")?,
        hash: row.get("hash")?,
        hint: row.get("hint")?,
        created_at: row.get("created_at")?,
        last_used_at: row.get("last_used_at")?,
        revoked_at: row.get("revoked_at")?,
        policy: row.get::<Option<_>>("policy")?.unwrap_or_default(),
    })
}
