//! Watched ranges, each with the listing that its account was last told of.

use repute_core::watch::{Listing, Watch};
use repute_core::{AccountId, Network, Timestamp};

use crate::sql::Row;
use crate::{Reader, Result, Transaction};

#[derive(Debug, Clone)]
pub struct Watched {
    pub account: AccountId,
    pub watch: Watch,
    pub listing: Listing,
    pub scored_at: Timestamp,
}

impl Reader {
    /// In address order.
    pub async fn watches_of(&mut self, account: AccountId) -> Result<Vec<Watched>> {
        let select = self.sql("SELECT * FROM watches WHERE account_id = ?");
        let mut watches = select.bind(&account).all(watched).await?;
        watches.sort_by_key(|it| it.watch.range);
        Ok(watches)
    }

    /// Those of all accounts that are not disabled.
    pub async fn watches(&mut self) -> Result<Vec<Watched>> {
        self.sql(
            "SELECT w.* FROM watches w JOIN accounts a ON a.id = w.account_id WHERE NOT a.disabled",
        )
        .all(watched)
        .await
    }
}

impl Transaction {
    /// Adds a watch, or changes the one for its range.
    pub async fn watch(&mut self, account: AccountId, watch: &Watch) -> Result<()> {
        self.sql(
            "INSERT INTO watches (account_id, network, note, mail, listing, scored_at)
             VALUES (?, ?, ?, ?, ?, 0)
             ON CONFLICT (account_id, network) DO UPDATE SET note = excluded.note, mail = excluded.mail",
        )
        .bind(&account)
        .bind(&watch.range)
        .bind(&watch.note)
        .bind(&watch.mail)
        .bind(&Listing::default())
        .execute()
        .await
        .map(drop)
    }

    /// Says whether exactly this range was watched.
    pub async fn unwatch(&mut self, account: AccountId, range: Network) -> Result<bool> {
        let delete = self.sql("DELETE FROM watches WHERE account_id = ? AND network = ?");
        delete.bind(&account).bind(&range).changes_a_row().await
    }

    /// Does nothing, and says so, if the listing is no longer the one that was read.
    pub async fn replace_listing(
        &mut self,
        read: &Watched,
        listing: &Listing,
        scored_at: Timestamp,
    ) -> Result<bool> {
        self.sql(
            "UPDATE watches SET listing = ?, scored_at = ?
             WHERE account_id = ? AND network = ? AND listing = ?",
        )
        .bind(listing)
        .bind(&scored_at)
        .bind(&read.account)
        .bind(&read.watch.range)
        .bind(&read.listing)
        .changes_a_row()
        .await
    }
}

fn watched(row: &Row) -> Result<Watched> {
    Ok(Watched {
        account: row.get("account_id")?,
        watch: Watch { range: row.get("network")?, note: row.get("note")?, mail: row.get("mail")? },
        listing: row.get("listing")?,
        scored_at: row.get("scored_at")?,
    })
}
