//! Deletes what is older than the operator wants to keep.

use repute_core::Timestamp;
use repute_core::report::Report;
use repute_core::totals::Contribution;

use super::reports::report;
use crate::sql::BATCH;
use crate::{Reader, Result, Transaction, Unordered};

impl Reader {
    /// The first day that is not sealed.
    pub async fn sealed_before(&mut self) -> Result<Timestamp> {
        self.sql("SELECT sealed_before FROM installation").one(|row| row.get("sealed_before")).await
    }
}

impl Transaction {
    /// Seals the days before `day`: their totals never change again.
    pub async fn seal(&mut self, day: Timestamp) -> Result<()> {
        self.sealed_before = self.sealed_before.max(day);
        let day = self.sealed_before;
        self.sql("UPDATE installation SET sealed_before = ?").bind(&day).execute().await.map(drop)
    }

    /// Up to `most` reports of sealed days, oldest first.
    pub async fn sealed_reports(&mut self, most: usize) -> Result<Vec<Report>> {
        let sealed_before = self.sealed_before;
        self.sql("SELECT * FROM reports WHERE reported_at < ? ORDER BY reported_at LIMIT ?")
            .bind(&sealed_before)
            .bind(&most)
            .all(report)
            .await
    }

    /// Takes the reports' share out of every total that is not sealed.
    pub async fn delete_reports(&mut self, reports: &[Report]) -> Result<()> {
        for batch in reports.chunks(BATCH) {
            self.sql("DELETE FROM reports WHERE id IN (VALUES {rows})")
                .rows(batch, |row, report| row.bind(&report.id))
                .execute()
                .await?;
        }
        self.contribute(
            reports.iter().filter_map(Contribution::of).map(Contribution::taken_back).collect(),
        )
        .await
    }
}

impl Unordered {
    /// Deletes up to `most` counters from before `day`, and says how many.
    pub async fn forget_usage(&mut self, day: Timestamp, most: usize) -> Result<u64> {
        self.sql(
            "DELETE FROM usage WHERE (day, counter, subject) IN
                 (SELECT day, counter, subject FROM usage WHERE day < ? LIMIT ?)",
        )
        .bind(&day)
        .bind(&most)
        .execute()
        .await
    }

    /// Deletes up to `most` routes from before `hour`, and says how many.
    pub async fn forget_routes(&mut self, hour: Timestamp, most: usize) -> Result<u64> {
        self.sql(
            "DELETE FROM routes WHERE (starts_at, source, target) IN
                 (SELECT starts_at, source, target FROM routes WHERE starts_at < ? LIMIT ?)",
        )
        .bind(&hour)
        .bind(&most)
        .execute()
        .await
    }

    /// Deletes the keys that were revoked before `moment`. No node holds them, so none is told.
    pub async fn forget_revoked_keys(&mut self, moment: Timestamp) -> Result<()> {
        self.sql("DELETE FROM api_keys WHERE revoked_at < ?")
            .bind(&moment)
            .execute()
            .await
            .map(drop)
    }
}
