//! Replaces all that a database holds, in one transaction, under running servers.

use repute_core::ReportId;

use super::schema::Schema;
use super::{Contents, CopyError, Existing, Progress, Result, copy_tables};
use crate::sql::Connection;
use crate::sqlite::Handle;
use crate::{Store, Unordered, migrate};

/// Until it commits, readers see the old content and nobody else writes.
pub(super) struct Replacement {
    pub(super) transaction: Unordered,
    position: u64,
    last_report_id: ReportId,
}

impl Replacement {
    pub(super) async fn begin(store: &Store, existing: Existing) -> Result<Self> {
        // Asked first without the lock, so that a refusal disturbs no server.
        let may_replace = |position| match existing {
            Existing::Refuse if position > 0 => Err(CopyError::NotEmpty),
            _ => Ok(()),
        };
        may_replace(store.read().await?.log_position().await?)?;

        let mut transaction = store.write_unfenced().await?;
        store.pass_fence(&mut transaction).await?;
        transaction.lift_time_limits().await?;
        transaction.shut_out_writers().await?;
        let (position, last_report_id) = counters(&mut transaction).await?;
        may_replace(position)?;
        Ok(Self { transaction, position, last_report_id })
    }

    /// `from` has this program's schema, and stays as it is meanwhile.
    pub(super) async fn fill(&mut self, from: &Handle, progress: Progress<'_>) -> Result<Contents> {
        let schema = Schema::at(migrate::LATEST).await?;
        copy_tables(&schema, Connection::Sqlite(from), self.transaction.connection(), progress)
            .await
    }

    /// Leaves the log empty and beyond every position that a server of either database has seen,
    /// and gives no report's id out twice.
    pub(super) async fn commit(mut self) -> Result<()> {
        let (position, last_report_id) = counters(&mut self.transaction).await?;
        self.transaction
            .sql("UPDATE installation SET position = ?, last_report_id = ?")
            .bind(&(position.max(self.position) + 1))
            .bind(&last_report_id.max(self.last_report_id))
            .execute()
            .await?;
        self.transaction.connection().run_script("DELETE FROM changes").await?;
        self.transaction.begin_epoch().await?;
        Ok(self.transaction.commit().await?)
    }
}

async fn counters(transaction: &mut Unordered) -> Result<(u64, ReportId)> {
    let select = transaction.sql("SELECT position, last_report_id FROM installation");
    Ok(select.one(|row| Ok((row.get("position")?, row.get("last_report_id")?))).await?)
}
