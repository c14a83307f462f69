//! What later changes replaced, and the reading of the past from it.
//!
//! A row says what held until `ended_at`. So what held at a moment is in the first row that ended
//! after it, and without one it is what holds now.

use repute_core::account::Standing;
use repute_core::score::Burst;
use repute_core::source::{FormerImport, Source};
use repute_core::{AccountId, Address, ImportId, KeyId, Name, Network, ReportId, Timestamp};

use crate::{Reader, Result, Unordered};

/// A report as a replay reads it. `burst` has the categories of the cut-off; the rest is today's.
#[derive(Debug, Clone, Copy)]
pub struct ReplayedReport {
    pub address: Address,
    pub account: AccountId,
    pub key: KeyId,
    pub standing: Standing,
    pub echo: bool,
    pub burst: Burst,
    pub received_at: Timestamp,
}

impl Reader {
    /// When the oldest stored report arrived.
    pub async fn first_arrival(&mut self) -> Result<Option<Timestamp>> {
        self.sql("SELECT received_at FROM reports ORDER BY id LIMIT 1")
            .optional(|row| row.get("received_at"))
            .await
    }

    /// Up to `most` of the reports that follow `after`, by address and then by time. Those that a
    /// dispute had set aside by `as_of` are left out.
    pub async fn reports_to_replay(
        &mut self,
        as_of: Timestamp,
        after: Option<&ReplayedReport>,
        most: usize,
    ) -> Result<Vec<ReplayedReport>> {
        let start = (Address::MIN, Timestamp::EPOCH, AccountId(0), ReportId(0));
        let (address, at, account, id) =
            after.map_or(start, |it| (it.address, it.burst.at, it.account, it.burst.id));
        // A report gains each category once, so the sum of the bit sets is their union.
        self.sql(
            "SELECT id, address, account_id, key_id, standing, echo, reported_at, received_at,
                    categories - (SELECT CAST(COALESCE(SUM(p.added), 0) AS BIGINT) FROM repeats p
                                  WHERE p.report_id = reports.id AND p.received_at > ?) AS categories
             FROM reports WHERE (set_aside_at IS NULL OR set_aside_at > ?)
               AND (address, reported_at, account_id, id) > (?, ?, ?, ?)
             ORDER BY address, reported_at, account_id, id LIMIT ?",
        )
        .bind(&as_of)
        .bind(&as_of)
        .bind(&address)
        .bind(&at)
        .bind(&account)
        .bind(&id)
        .bind(&most)
        .all(|row| {
            Ok(ReplayedReport {
                address: row.get("address")?,
                account: row.get("account_id")?,
                key: row.get("key_id")?,
                standing: row.get("standing")?,
                echo: row.get("echo")?,
                burst: Burst {
                    id: row.get("id")?,
                    at: row.get("reported_at")?,
                    categories: row.get("categories")?,
                },
                received_at: row.get("received_at")?,
            })
        })
        .await
    }

    /// The standings that ended after `moment`, the latest first.
    pub async fn standings_ended_after(
        &mut self,
        moment: Timestamp,
    ) -> Result<Vec<(AccountId, Standing)>> {
        self.sql("SELECT * FROM former_standings WHERE ended_at > ? ORDER BY ended_at DESC")
            .bind(&moment)
            .all(|row| Ok((row.get("account_id")?, row.get("standing")?)))
            .await
    }

    /// For each change after `moment`, whether its range was protected before; the latest first.
    pub async fn protection_ended_after(
        &mut self,
        moment: Timestamp,
    ) -> Result<Vec<(Network, bool)>> {
        self.sql("SELECT * FROM former_protection WHERE ended_at > ? ORDER BY ended_at DESC")
            .bind(&moment)
            .all(|row| Ok((row.get("network")?, row.get("was_protected")?)))
            .await
    }

    /// The latest first.
    pub async fn former_imports(&mut self, source: &Name) -> Result<Vec<FormerImport>> {
        self.sql("SELECT * FROM former_imports WHERE source = ? ORDER BY import_id DESC")
            .bind(source)
            .all(|row| {
                Ok(FormerImport {
                    imported_at: row.get("imported_at")?,
                    expires_at: row.get("expires_at")?,
                    difference: row.get("difference")?,
                })
            })
            .await
    }
}

impl Unordered {
    /// Of several changes within a second, the first counts.
    pub async fn end_standing(
        &mut self,
        account: AccountId,
        standing: Standing,
        now: Timestamp,
    ) -> Result<()> {
        self.sql(
            "INSERT INTO former_standings (account_id, ended_at, standing) VALUES (?, ?, ?)
             ON CONFLICT DO NOTHING",
        )
        .bind(&account)
        .bind(&now)
        .bind(&standing)
        .execute()
        .await
        .map(drop)
    }

    /// Notes whether exactly this range is protected. Call it before changing that.
    pub async fn remember_protection(&mut self, range: Network, now: Timestamp) -> Result<()> {
        self.sql(
            "INSERT INTO former_protection (network, ended_at, was_protected)
             VALUES (?, ?, EXISTS (SELECT 1 FROM protected_ranges WHERE network = ?))
             ON CONFLICT DO NOTHING",
        )
        .bind(&range)
        .bind(&now)
        .bind(&range)
        .execute()
        .await
        .map(drop)
    }

    pub async fn end_import(
        &mut self,
        replaced: &Source,
        difference: Option<ImportId>,
        now: Timestamp,
    ) -> Result<()> {
        self.sql(
            "INSERT INTO former_imports (source, import_id, imported_at, expires_at, ended_at,
                                         difference)
             VALUES (?, ?, ?, ?, ?, ?)",
        )
        .bind(&replaced.name)
        .bind(&replaced.import)
        .bind(&replaced.imported_at)
        .bind(&replaced.expires_at)
        .bind(&now)
        .bind(&difference)
        .execute()
        .await
        .map(drop)
    }

    /// Their differences become unused imports.
    pub async fn forget_imports_of(&mut self, source: &Name) -> Result<()> {
        self.sql("DELETE FROM former_imports WHERE source = ?")
            .bind(source)
            .execute()
            .await
            .map(drop)
    }

    pub async fn forget_imports_ended_before(&mut self, moment: Timestamp) -> Result<()> {
        self.sql("DELETE FROM former_imports WHERE ended_at < ?")
            .bind(&moment)
            .execute()
            .await
            .map(drop)
    }
}
