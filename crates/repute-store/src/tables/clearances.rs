//! What granted disputes do to evidence.

use repute_core::dispute::Clearance;
use repute_core::{AccountId, Address, Network, Timestamp};

use crate::sql::{BATCH, Row};
use crate::{Change, Reader, Result, Transaction};

impl Reader {
    pub async fn clearances(&mut self) -> Result<Vec<(Network, Clearance)>> {
        self.sql("SELECT * FROM clearances").all(clearance).await
    }

    /// The clearances of those scopes that have one.
    pub async fn clearances_of(&mut self, scopes: &[Network]) -> Result<Vec<(Network, Clearance)>> {
        let mut found = Vec::new();
        for batch in scopes.chunks(BATCH) {
            let statement = self.sql("SELECT * FROM clearances WHERE scope IN (VALUES {rows})");
            found.extend(statement.rows(batch, |row, scope| row.bind(scope)).all(clearance).await?);
        }
        Ok(found)
    }

    /// How many reports with weight a scope has, and how many of them are dated after `moment`.
    pub async fn count_reports_around(
        &mut self,
        scope: Network,
        moment: Timestamp,
    ) -> Result<(u64, u64)> {
        self.sql(
            "SELECT COUNT(*) AS reports, COUNT(*) FILTER (WHERE reported_at > ?) AS later
             FROM reports WHERE address BETWEEN ? AND ? AND NOT echo AND set_aside_at IS NULL
               AND standing <> 'suspended'",
        )
        .bind(&moment)
        .bind(&scope.first())
        .bind(&scope.last())
        .one(|row| Ok((row.get("reports")?, row.get("later")?)))
        .await
    }
}

impl Transaction {
    /// Sets every stored report on the scope aside. Returns whose they were, for a recount.
    pub async fn clear(
        &mut self,
        scope: Network,
        clearance: Clearance,
    ) -> Result<Vec<(Address, AccountId)>> {
        self.announce(Change::Clearances);
        self.sql(
            "INSERT INTO clearances (scope, granted_at, sources_until) VALUES (?, ?, ?)
             ON CONFLICT (scope) DO UPDATE
             SET granted_at = excluded.granted_at, sources_until = excluded.sources_until",
        )
        .bind(&scope)
        .bind(&clearance.granted_at)
        .bind(&clearance.sources_until)
        .execute()
        .await?;
        self.sql(
            "UPDATE reports SET set_aside_at = ?
             WHERE address BETWEEN ? AND ? AND set_aside_at IS NULL RETURNING address, account_id",
        )
        .bind(&clearance.granted_at)
        .bind(&scope.first())
        .bind(&scope.last())
        .all(|row| Ok((row.get("address")?, row.get("account_id")?)))
        .await
    }

    /// Deletes the clearances from before `moment` that can overrule no source, now or later.
    pub async fn forget_clearances(&mut self, moment: Timestamp, now: Timestamp) -> Result<()> {
        let spent = self.sql(
            "DELETE FROM clearances WHERE granted_at < ? AND sources_until < ?
               AND NOT EXISTS (SELECT 1 FROM sources
                               WHERE label IS NULL AND imported_at <= clearances.sources_until)",
        );
        if spent.bind(&moment).bind(&now).changes_a_row().await? {
            self.announce(Change::Clearances);
        }
        Ok(())
    }
}

fn clearance(row: &Row) -> Result<(Network, Clearance)> {
    let clearance =
        Clearance { granted_at: row.get("granted_at")?, sources_until: row.get("sources_until")? };
    Ok((row.get("scope")?, clearance))
}
