//! The audit trail. The database itself refuses to change an entry.

use repute_core::audit::{Event, Filter};
use repute_core::{AccountId, Address, AuditId, Timestamp};

use crate::{Reader, Result, Unordered};

impl Reader {
    pub async fn has_signed_in_from(
        &mut self,
        account: AccountId,
        address: Address,
    ) -> Result<bool> {
        let once = self.sql(
            "SELECT id FROM audit WHERE account_id = ? AND address = ? AND action = 'signed_in' LIMIT 1",
        );
        Ok(once.bind(&account).bind(&address).optional(|_| Ok(())).await?.is_some())
    }

    /// Newest first.
    pub async fn audit_trail(
        &mut self,
        account: AccountId,
        filter: &Filter,
        most: usize,
    ) -> Result<Vec<(AuditId, Event)>> {
        self.sql(
            "SELECT * FROM audit
             WHERE account_id = ? AND id < ? AND happened_at >= ? AND happened_at < ?
               AND action = COALESCE(?, action) AND actor = COALESCE(?, actor)
               AND (? OR address = ?)
             ORDER BY id DESC LIMIT ?",
        )
        .bind(&account)
        .bind(&filter.before.unwrap_or(AuditId(i64::MAX)))
        .bind(&filter.from.unwrap_or(Timestamp::EPOCH))
        .bind(&filter.until.unwrap_or(Timestamp::MAX))
        .bind(&filter.action)
        .bind(&filter.actor)
        .bind(&filter.address.is_none())
        .bind(&filter.address)
        .bind(&most)
        .all(|row| {
            let event = Event {
                at: row.get("happened_at")?,
                actor: row.get("actor")?,
                address: row.get("address")?,
                action: row.get("action")?,
                detail: row.get("detail")?,
            };
            Ok((row.get("id")?, event))
        })
        .await
    }
}

impl Unordered {
    pub async fn audit(&mut self, account: AccountId, event: &Event) -> Result<()> {
        self.sql(
            "INSERT INTO audit (account_id, happened_at, actor, address, action, detail)
             VALUES (?, ?, ?, ?, ?, ?)",
        )
        .bind(&account)
        .bind(&event.at)
        .bind(&event.actor)
        .bind(&event.address)
        .bind(&event.action)
        .bind(&event.detail)
        .execute()
        .await
        .map(drop)
    }

    /// Deletes up to `most` entries from before `moment`, and says how many.
    pub async fn forget_audit(&mut self, moment: Timestamp, most: usize) -> Result<u64> {
        self.sql(
            "DELETE FROM audit WHERE id IN (SELECT id FROM audit WHERE happened_at < ? LIMIT ?)",
        )
        .bind(&moment)
        .bind(&most)
        .execute()
        .await
    }
}
