use repute_core::account::{Account, Email, Terms};
use repute_core::{AccountId, Name, Timestamp};

use crate::sql::{BATCH, Row, Statement};
use crate::{Change, Reader, Result, Transaction};

impl Reader {
    pub async fn accounts(&mut self) -> Result<Vec<Account>> {
        self.sql("SELECT * FROM accounts ORDER BY id").all(account).await
    }

    /// Those of the accounts that exist.
    pub async fn accounts_by_id(&mut self, ids: &[AccountId]) -> Result<Vec<Account>> {
        let mut found = Vec::new();
        for batch in ids.chunks(BATCH) {
            let statement = self.sql("SELECT * FROM accounts WHERE id IN (VALUES {rows})");
            found.extend(statement.rows(batch, |row, id| row.bind(id)).all(account).await?);
        }
        Ok(found)
    }

    pub async fn account(&mut self, id: AccountId) -> Result<Option<Account>> {
        Ok(self.accounts_by_id(&[id]).await?.pop())
    }

    /// Those whose address holds `text`, newest first.
    pub async fn accounts_matching(
        &mut self,
        text: &str,
        before: Option<AccountId>,
        most: usize,
    ) -> Result<Vec<Account>> {
        // No address has a control character, and PostgreSQL takes no NUL.
        let text = text.to_lowercase().replace(char::is_control, " ");
        let literal = text.replace('!', "!!").replace('%', "!%").replace('_', "!_");
        self.sql("SELECT * FROM accounts WHERE email LIKE ? ESCAPE '!' AND id < ? ORDER BY id DESC LIMIT ?")
            .bind(&format!("%{literal}%"))
            .bind(&before.unwrap_or(AccountId(i64::MAX)))
            .bind(&most)
            .all(account)
            .await
    }

    /// Whether anyone else could sign in to administer.
    pub async fn has_administrator_besides(&mut self, id: AccountId) -> Result<bool> {
        let other = self.sql(
            "SELECT id FROM accounts JOIN credentials ON account_id = id
             WHERE administrator AND NOT disabled AND id <> ? LIMIT 1",
        );
        Ok(other.bind(&id).optional(|_| Ok(())).await?.is_some())
    }

    pub async fn first_administrator(&mut self) -> Result<Option<AccountId>> {
        let first = self.sql("SELECT id FROM accounts WHERE administrator ORDER BY id LIMIT 1");
        first.optional(|row| row.get("id")).await
    }

    pub async fn account_by_email(&mut self, email: &Email) -> Result<Option<Account>> {
        self.sql("SELECT * FROM accounts WHERE email = ?").bind(email).optional(account).await
    }
}

impl Transaction {
    pub async fn insert_account(
        &mut self,
        email: &Email,
        terms: &Terms,
        now: Timestamp,
    ) -> Result<Account> {
        let statement = self.sql(
            "INSERT INTO accounts (role, granted_standing, earned, suspended, licences,
                                   self_registered, administrator, disabled, email, created_at)
             VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?) RETURNING *",
        );
        let account = bind_terms(statement, terms).bind(email).bind(&now).one(account).await?;
        self.announce(Change::Account(account.id));
        Ok(account)
    }

    pub async fn set_terms(&mut self, id: AccountId, terms: &Terms) -> Result<()> {
        self.announce(Change::Account(id));
        let statement = self.sql(
            "UPDATE accounts SET role = ?, granted_standing = ?, earned = ?, suspended = ?,
                                 licences = ?, self_registered = ?, administrator = ?, disabled = ?
             WHERE id = ?",
        );
        bind_terms(statement, terms).bind(&id).execute().await.map(drop)
    }

    pub async fn set_agreement(&mut self, id: AccountId, reference: &Option<Name>) -> Result<()> {
        self.announce(Change::Account(id));
        self.sql("UPDATE accounts SET agreement = ? WHERE id = ?")
            .bind(reference)
            .bind(&id)
            .execute()
            .await
            .map(drop)
    }

    /// Only the writer asks this, and it asks the database, so no node is told.
    pub async fn set_reweighing(&mut self, id: AccountId, reweighing: bool) -> Result<()> {
        self.sql("UPDATE accounts SET reweighing = ? WHERE id = ?")
            .bind(&reweighing)
            .bind(&id)
            .execute()
            .await
            .map(drop)
    }

    /// Deletes the account and all that is its own. Its reports stay.
    pub async fn delete_account(&mut self, id: AccountId) -> Result<()> {
        self.announce(Change::Account(id));
        self.sql("DELETE FROM accounts WHERE id = ?").bind(&id).execute().await.map(drop)
    }
}

fn bind_terms<'c>(statement: Statement<'c>, terms: &Terms) -> Statement<'c> {
    statement
        .bind(&terms.role)
        .bind(&terms.granted_standing)
        .bind(&terms.earned)
        .bind(&terms.suspended)
        .bind(&terms.licences)
        .bind(&terms.self_registered)
        .bind(&terms.administrator)
        .bind(&terms.disabled)
}

pub(super) fn account(row: &Row) -> Result<Account> {
    Ok(Account {
        id: row.get("id")?,
        email: row.get("email")?,
        terms: Terms {
            role: row.get("role")?,
            granted_standing: row.get("granted_standing")?,
            earned: row.get("earned")?,
            suspended: row.get("suspended")?,
            licences: row.get("licences")?,
            self_registered: row.get("self_registered")?,
            administrator: row.get("administrator")?,
            disabled: row.get("disabled")?,
        },
        agreement: row.get("agreement")?,
        reweighing: row.get("reweighing")?,
        created_at: row.get("created_at")?,
    })
}
