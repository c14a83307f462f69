use repute_core::Network;
use repute_core::protected::ProtectedRange;

use crate::sql::BATCH;
use crate::{Change, Reader, Result, Transaction, Unordered};

impl Reader {
    /// In address order.
    pub async fn protected_ranges(&mut self) -> Result<Vec<ProtectedRange>> {
        let mut ranges = self
            .sql("SELECT network, reason FROM protected_ranges")
            .all(|row| {
                Ok(ProtectedRange { range: row.get("network")?, reason: row.get("reason")? })
            })
            .await?;
        ranges.sort_by_key(|protected| protected.range);
        Ok(ranges)
    }
}

impl Unordered {
    pub(crate) async fn put_protected_ranges(&mut self, ranges: &[ProtectedRange]) -> Result<()> {
        for batch in ranges.chunks(BATCH) {
            self.sql(
                "INSERT INTO protected_ranges (network, reason) VALUES {rows}
                 ON CONFLICT (network) DO UPDATE SET reason = excluded.reason",
            )
            .rows(batch, |row, protected| row.bind(&protected.range).bind(&protected.reason))
            .execute()
            .await?;
        }
        Ok(())
    }
}

impl Transaction {
    /// Protects a range, or gives a protected one a new reason.
    pub async fn protect(&mut self, range: &ProtectedRange) -> Result<()> {
        self.announce(Change::Protection);
        self.put_protected_ranges(std::slice::from_ref(range)).await
    }

    /// Says whether exactly this range was protected.
    pub async fn unprotect(&mut self, range: Network) -> Result<bool> {
        self.announce(Change::Protection);
        let deleted = self
            .sql("DELETE FROM protected_ranges WHERE network = ?")
            .bind(&range)
            .execute()
            .await?;
        Ok(deleted == 1)
    }
}
