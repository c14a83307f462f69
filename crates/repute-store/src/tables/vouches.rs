//! Members' word that an address is harmless.

use repute_core::report::Vouch;
use repute_core::{AccountId, Address, Comment, Network, Timestamp, VouchId};

use crate::sql::Row;
use crate::{Reader, Result, Unordered};

impl Reader {
    /// Those of one account or of all, newest first.
    pub async fn vouches(
        &mut self,
        by: Option<AccountId>,
        before: Option<VouchId>,
        most: usize,
    ) -> Result<Vec<Vouch>> {
        self.sql(
            "SELECT v.*, a.email FROM vouches v JOIN accounts a ON a.id = v.account_id
             WHERE v.id < ? AND v.account_id = COALESCE(?, v.account_id) ORDER BY v.id DESC LIMIT ?",
        )
        .bind(&before.unwrap_or(VouchId(i64::MAX)))
        .bind(&by)
        .bind(&most)
        .all(vouch)
        .await
    }

    /// Those for the addresses of a range, newest first.
    pub async fn vouches_in(&mut self, range: Network, most: usize) -> Result<Vec<Vouch>> {
        self.sql(
            "SELECT v.*, a.email FROM vouches v JOIN accounts a ON a.id = v.account_id
             WHERE v.address BETWEEN ? AND ? ORDER BY v.id DESC LIMIT ?",
        )
        .bind(&range.first())
        .bind(&range.last())
        .bind(&most)
        .all(vouch)
        .await
    }
}

impl Unordered {
    /// Replaces what the account said of the address before.
    pub async fn put_vouch(
        &mut self,
        account: AccountId,
        address: Address,
        reason: &Comment,
        now: Timestamp,
    ) -> Result<()> {
        self.sql(
            "INSERT INTO vouches (account_id, address, reason, vouched_at) VALUES (?, ?, ?, ?)
             ON CONFLICT (account_id, address)
             DO UPDATE SET reason = excluded.reason, vouched_at = excluded.vouched_at",
        )
        .bind(&account)
        .bind(&address)
        .bind(&reason.as_str().to_owned())
        .bind(&now)
        .execute()
        .await
        .map(drop)
    }

    pub async fn delete_vouch(&mut self, id: VouchId) -> Result<()> {
        self.sql("DELETE FROM vouches WHERE id = ?").bind(&id).execute().await.map(drop)
    }

    /// Deletes up to `most` from before `moment`, and says how many.
    pub async fn forget_vouches(&mut self, moment: Timestamp, most: usize) -> Result<u64> {
        self.sql(
            "DELETE FROM vouches WHERE id IN (SELECT id FROM vouches WHERE vouched_at < ? LIMIT ?)",
        )
        .bind(&moment)
        .bind(&most)
        .execute()
        .await
    }
}

fn vouch(row: &Row) -> Result<Vouch> {
    Ok(Vouch {
        id: row.get("id")?,
        address: row.get("address")?,
        by: row.get("email")?,
        reason: row.get("reason")?,
        at: row.get("vouched_at")?,
    })
}
