//! What decides a key's bans besides the scores: its policy, and its account's allowlist and reports.

use repute_core::account::Key;
use repute_core::policy::{Allowed, Policy};
use repute_core::{AccountId, Address, CategorySet, Network, Timestamp};

use crate::sql::Row;
use crate::{Change, Reader, Result, Transaction};

impl Reader {
    /// The entries that have not expired, in address order.
    pub async fn allowlist(&mut self, account: AccountId, now: Timestamp) -> Result<Vec<Allowed>> {
        let mut entries = self
            .sql("SELECT * FROM allowlist WHERE account_id = ? AND (expires_at IS NULL OR expires_at > ?)")
            .bind(&account)
            .bind(&now)
            .all(allowed)
            .await?;
        entries.sort_by_key(|entry| entry.range);
        Ok(entries)
    }

    /// The entries of all accounts, expired ones too.
    pub async fn allowlists(&mut self) -> Result<Vec<(AccountId, Allowed)>> {
        let select = self.sql("SELECT * FROM allowlist");
        select.all(|row| Ok((row.get("account_id")?, allowed(row)?))).await
    }

    /// The addresses in an account's newest `most_reports` after `moment` that have weight and one
    /// of the `categories`, each with its latest time. Newest first.
    pub async fn accused_by(
        &mut self,
        account: AccountId,
        moment: Timestamp,
        categories: Option<CategorySet>,
        most_reports: usize,
    ) -> Result<Vec<(Address, Timestamp)>> {
        self.sql(
            "SELECT address, MAX(reported_at) AS latest FROM (
                 SELECT address, reported_at FROM reports
                 WHERE account_id = ? AND reported_at > ? AND NOT echo AND standing <> 'suspended'
                   AND (categories & COALESCE(?, categories)) <> 0 AND set_aside_at IS NULL
                 ORDER BY reported_at DESC, id DESC LIMIT ?
             ) AS newest
             GROUP BY address ORDER BY latest DESC, address",
        )
        .bind(&account)
        .bind(&moment)
        .bind(&categories)
        .bind(&most_reports)
        .all(|row| Ok((row.get("address")?, row.get("latest")?)))
        .await
    }
}

impl Transaction {
    pub async fn set_policy(&mut self, key: &Key, policy: Policy) -> Result<()> {
        self.announce(Change::Account(key.account));
        let update = self.sql("UPDATE api_keys SET policy = ? WHERE id = ?");
        update.bind(&policy).bind(&key.id).execute().await.map(drop)
    }

    /// Adds an entry or replaces the one for its range, and deletes the account's expired ones.
    pub async fn allow(
        &mut self,
        account: AccountId,
        entry: &Allowed,
        now: Timestamp,
    ) -> Result<()> {
        self.announce(Change::Account(account));
        let expired = self.sql("DELETE FROM allowlist WHERE account_id = ? AND expires_at <= ?");
        expired.bind(&account).bind(&now).execute().await?;
        self.sql(
            "INSERT INTO allowlist (account_id, network, note, expires_at) VALUES (?, ?, ?, ?)
             ON CONFLICT (account_id, network)
             DO UPDATE SET note = excluded.note, expires_at = excluded.expires_at",
        )
        .bind(&account)
        .bind(&entry.range)
        .bind(&entry.note)
        .bind(&entry.expires_at)
        .execute()
        .await
        .map(drop)
    }

    /// Says whether exactly this range was on the list.
    pub async fn disallow(&mut self, account: AccountId, range: Network) -> Result<bool> {
        self.announce(Change::Account(account));
        let delete = self.sql("DELETE FROM allowlist WHERE account_id = ? AND network = ?");
        delete.bind(&account).bind(&range).changes_a_row().await
    }
}

fn allowed(row: &Row) -> Result<Allowed> {
    Ok(Allowed {
        range: row.get("network")?,
        note: row.get("note")?,
        expires_at: row.get("expires_at")?,
    })
}
