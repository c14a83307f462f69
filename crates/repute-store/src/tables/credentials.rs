//! Passwords, authenticators and recovery codes.

use repute_core::AccountId;
use repute_core::account::{Authenticator, Credentials, PasswordHash, TokenHash};

use crate::{Reader, Result, Transaction};

impl Reader {
    pub async fn credentials_of(&mut self, account: AccountId) -> Result<Option<Credentials>> {
        self.sql("SELECT * FROM credentials WHERE account_id = ?")
            .bind(&account)
            .optional(|row| {
                Ok(Credentials {
                    password: row.get("password")?,
                    authenticator: row.get("authenticator")?,
                })
            })
            .await
    }

    pub async fn recovery_codes_left(&mut self, account: AccountId) -> Result<usize> {
        self.sql("SELECT COUNT(*) AS count FROM recovery_codes WHERE account_id = ?")
            .bind(&account)
            .one(|row| row.get("count"))
            .await
    }
}

impl Transaction {
    /// Leaves the authenticator as it is, and calls off a change of mail address that the old
    /// password allowed.
    pub async fn set_password(&mut self, account: AccountId, hash: &PasswordHash) -> Result<()> {
        self.delete_email_change(account).await?;
        self.sql(
            "INSERT INTO credentials (account_id, password, last_step) VALUES (?, ?, 0)
             ON CONFLICT (account_id) DO UPDATE SET password = excluded.password",
        )
        .bind(&account)
        .bind(hash)
        .execute()
        .await
        .map(drop)
    }

    /// Replaces the authenticator and all recovery codes.
    pub async fn set_authenticator(
        &mut self,
        account: AccountId,
        authenticator: Option<Authenticator>,
        recovery_codes: &[TokenHash],
    ) -> Result<()> {
        self.sql("UPDATE credentials SET authenticator = ?, last_step = 0 WHERE account_id = ?")
            .bind(&authenticator)
            .bind(&account)
            .execute()
            .await?;
        self.sql("DELETE FROM recovery_codes WHERE account_id = ?")
            .bind(&account)
            .execute()
            .await?;
        if !recovery_codes.is_empty() {
            self.sql("INSERT INTO recovery_codes (account_id, hash) VALUES {rows}")
                .rows(recovery_codes, |row, hash| row.bind(&account).bind(hash))
                .execute()
                .await?;
        }
        Ok(())
    }

    /// Says whether no code of this step or a later one was spent before.
    pub async fn spend_step(&mut self, account: AccountId, step: u64) -> Result<bool> {
        self.sql("UPDATE credentials SET last_step = ? WHERE account_id = ? AND last_step < ?")
            .bind(&step)
            .bind(&account)
            .bind(&step)
            .changes_a_row()
            .await
    }

    /// Says whether the account had the code.
    pub async fn spend_recovery_code(
        &mut self,
        account: AccountId,
        hash: &TokenHash,
    ) -> Result<bool> {
        self.sql("DELETE FROM recovery_codes WHERE account_id = ? AND hash = ?")
            .bind(&account)
            .bind(hash)
            .changes_a_row()
            .await
    }
}
