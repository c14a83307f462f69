use repute_core::Timestamp;
use repute_core::backtest::{Backtest, WEEK};
use repute_core::score::HalfLife;

use super::{Admin, Result};
use crate::backtest::{BacktestError, Pace, check_history, replay};

impl Admin {
    /// By default the cut-off is a week ago. `progress` hears how many more reports were read.
    pub async fn backtest(
        &self,
        as_of: Option<Timestamp>,
        half_lives: &[HalfLife],
        progress: impl FnMut(usize),
    ) -> std::result::Result<Backtest, BacktestError> {
        let now = self.clock.now();
        let as_of = as_of.unwrap_or(now.minus(WEEK));
        check_history(&self.store, as_of, now).await?;
        Ok(replay(&self.store, as_of, half_lives, Pace::Full, progress).await?)
    }

    /// The one that a node stored last.
    pub async fn daily_backtest(&self) -> Result<Option<Backtest>> {
        Ok(self.store.read().await?.latest_backtest().await?)
    }
}
