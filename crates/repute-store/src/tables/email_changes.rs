//! Changes of a mail address that wait for their link to be opened. An account has one at most.

use repute_core::account::{Email, TokenHash};
use repute_core::{AccountId, Timestamp};

use crate::{Change, Reader, Result, Transaction};

impl Reader {
    pub async fn email_change(
        &mut self,
        account: AccountId,
        hash: &TokenHash,
        now: Timestamp,
    ) -> Result<Option<Email>> {
        self.sql("SELECT * FROM email_changes WHERE account_id = ? AND hash = ? AND expires_at > ?")
            .bind(&account)
            .bind(hash)
            .bind(&now)
            .optional(|row| row.get("email"))
            .await
    }
}

impl Transaction {
    pub async fn replace_email_change(
        &mut self,
        account: AccountId,
        hash: &TokenHash,
        email: &Email,
        expires_at: Timestamp,
    ) -> Result<()> {
        self.delete_email_change(account).await?;
        self.sql(
            "INSERT INTO email_changes (account_id, hash, email, expires_at) VALUES (?, ?, ?, ?)",
        )
        .bind(&account)
        .bind(hash)
        .bind(email)
        .bind(&expires_at)
        .execute()
        .await
        .map(drop)
    }

    pub async fn set_email(&mut self, account: AccountId, email: &Email) -> Result<()> {
        self.announce(Change::Account(account));
        self.delete_email_change(account).await?;
        let statement = self.sql("UPDATE accounts SET email = ? WHERE id = ?");
        statement.bind(email).bind(&account).execute().await.map(drop)
    }

    pub(super) async fn delete_email_change(&mut self, account: AccountId) -> Result<()> {
        let statement = self.sql("DELETE FROM email_changes WHERE account_id = ?");
        statement.bind(&account).execute().await.map(drop)
    }
}
