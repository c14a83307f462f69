//! The back-test that the website shows. It takes long, so it is claimed on its own row.

use repute_core::Timestamp;
use repute_core::backtest::Backtest;

use crate::{Reader, Result, Unordered};

impl Reader {
    pub async fn latest_backtest(&mut self) -> Result<Option<Backtest>> {
        self.sql(
            "SELECT figures FROM backtests WHERE figures IS NOT NULL ORDER BY as_of DESC LIMIT 1",
        )
        .optional(|row| row.get("figures"))
        .await
    }
}

impl Unordered {
    /// Says whether the back-test of that cut-off is ours to compute, `until` the claim expires.
    pub async fn claim_backtest(
        &mut self,
        as_of: Timestamp,
        now: Timestamp,
        until: Timestamp,
    ) -> Result<bool> {
        self.sql(
            "INSERT INTO backtests (as_of, claimed_until) VALUES (?, ?)
             ON CONFLICT (as_of) DO UPDATE SET claimed_until = excluded.claimed_until
             WHERE backtests.figures IS NULL AND backtests.claimed_until <= ?",
        )
        .bind(&as_of)
        .bind(&until)
        .bind(&now)
        .changes_a_row()
        .await
    }

    /// Stores a claimed back-test in place of the earlier ones.
    pub async fn finish_backtest(&mut self, backtest: &Backtest) -> Result<()> {
        self.sql("DELETE FROM backtests WHERE as_of < ?").bind(&backtest.as_of).execute().await?;
        self.sql("UPDATE backtests SET figures = ? WHERE as_of = ?")
            .bind(backtest)
            .bind(&backtest.as_of)
            .execute()
            .await
            .map(drop)
    }
}
