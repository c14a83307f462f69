//! The ranges that an account's bouncers were told to ban, by day.

use std::collections::BTreeSet;

use repute_core::{AccountId, Network, Timestamp};

use crate::sql::{Record, Row};
use crate::{Reader, Result, Unordered};

/// A day with this many rows is merged into one.
const MOST_ROWS_A_DAY: usize = 16;
/// So many ranges are a whole set, most of which the day has already.
const LARGE: usize = 1_000;

impl Reader {
    /// In no order, and with repeats.
    pub async fn handouts(&mut self, account: AccountId) -> Result<Vec<Network>> {
        let select = self.sql("SELECT networks FROM handouts WHERE account_id = ?");
        Ok(select.bind(&account).all(networks).await?.concat())
    }
}

impl Unordered {
    /// Does nothing if the account is gone.
    pub async fn add_handouts(
        &mut self,
        account: AccountId,
        day: Timestamp,
        mut ranges: BTreeSet<Network>,
    ) -> Result<()> {
        let count =
            self.sql("SELECT COUNT(*) AS found FROM handouts WHERE account_id = ? AND day = ?");
        let rows: usize = count.bind(&account).bind(&day).one(|row| row.get("found")).await?;
        if rows >= MOST_ROWS_A_DAY || ranges.len() > LARGE {
            let take = self
                .sql("DELETE FROM handouts WHERE account_id = ? AND day = ? RETURNING networks");
            ranges.extend(take.bind(&account).bind(&day).all(networks).await?.concat());
        }
        self.sql(
            "INSERT INTO handouts (account_id, day, networks)
             SELECT id, ?, ? FROM accounts WHERE id = ?",
        )
        .bind(&day)
        .bind(&Record(ranges))
        .bind(&account)
        .execute()
        .await
        .map(drop)
    }

    /// Deletes up to `most` rows from before `day`, and says how many.
    pub async fn forget_handouts(&mut self, day: Timestamp, most: usize) -> Result<u64> {
        self.sql("DELETE FROM handouts WHERE id IN (SELECT id FROM handouts WHERE day < ? LIMIT ?)")
            .bind(&day)
            .bind(&most)
            .execute()
            .await
    }
}

fn networks(row: &Row) -> Result<Vec<Network>> {
    Ok(row.get::<Record<_>>("networks")?.0)
}
