use repute_core::AccountId;
use repute_core::account::Site;

use crate::{Change, Reader, Result, Transaction};

impl Reader {
    /// Every account's sites, oldest first.
    pub async fn sites(&mut self) -> Result<Vec<(AccountId, Site)>> {
        self.sql("SELECT * FROM sites ORDER BY id")
            .all(|row| Ok((row.get("account_id")?, row.get("host")?)))
            .await
    }

    /// Oldest first.
    pub async fn sites_of(&mut self, account: AccountId) -> Result<Vec<Site>> {
        self.sql("SELECT host FROM sites WHERE account_id = ? ORDER BY id")
            .bind(&account)
            .all(|row| row.get("host"))
            .await
    }
}

impl Transaction {
    pub async fn insert_site(&mut self, account: AccountId, site: &Site) -> Result<()> {
        self.announce(Change::Account(account));
        self.sql("INSERT INTO sites (account_id, host) VALUES (?, ?)")
            .bind(&account)
            .bind(site)
            .execute()
            .await
            .map(drop)
    }

    /// Says whether the account had the site.
    pub async fn delete_site(&mut self, account: AccountId, site: &Site) -> Result<bool> {
        self.announce(Change::Account(account));
        self.sql("DELETE FROM sites WHERE account_id = ? AND host = ?")
            .bind(&account)
            .bind(site)
            .changes_a_row()
            .await
    }
}
