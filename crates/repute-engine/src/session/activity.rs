//! What an account has used and reported, and reporting from the website.

use repute_core::audit::Action;
use repute_core::quota::{Allowance, Counter};
use repute_core::relay::Bundle;
use repute_core::report::{NewReport, Report, Vouch};
use repute_core::{Period, ReportId, Timestamp, VouchId};

use super::Session;
use crate::{Receipt, Reporter, Result};

pub struct DailyUsage {
    pub today: Allowance,
    /// Ends with today, and has the days without use too.
    pub days: Vec<(Timestamp, u64)>,
}

impl Session {
    /// Of checks and of reports.
    pub async fn usage(&self, days: u32) -> Result<[DailyUsage; 2]> {
        let (engine, account, today) = (&self.engine, self.account().id, self.engine.now().day());
        let earlier = Vec::from_iter((1..days).rev().map(|ago| today.minus(Period::days(ago))));
        let usage = async |allowance: Allowance, counter| {
            let stored = engine.store.read().await?.usage_over(&earlier, counter).await?;
            let used_on = |day| stored.iter().find(|(on, _)| *on == day).map_or(0, |it| it.1);
            let days =
                earlier.iter().map(|day| (*day, used_on(*day))).chain([(today, allowance.used)]);
            Result::Ok(DailyUsage { today: allowance, days: days.collect() })
        };
        let [checks, reports] = engine.allowances(&self.caller()).await;
        Ok([
            usage(checks, Counter::Checks(account)).await?,
            usage(reports, Counter::Reports(account)).await?,
        ])
    }

    pub async fn standing(&self) -> Result<Reporter> {
        let (engine, account) = (&self.engine, self.account().clone());
        let mut reader = engine.store.read().await?;
        Ok(Reporter::read(&mut reader, account, &engine.settings.standing, engine.now()).await?)
    }

    /// The last to arrive first.
    pub async fn reports(&self, before: Option<ReportId>, most: usize) -> Result<Vec<Report>> {
        Ok(self
            .engine
            .store
            .read()
            .await?
            .latest_reports_by(self.account().id, before, most)
            .await?)
    }

    /// Newest first.
    pub async fn vouches(&self, before: Option<VouchId>, most: usize) -> Result<Vec<Vouch>> {
        Ok(self.engine.store.read().await?.vouches(Some(self.account().id), before, most).await?)
    }

    pub async fn bundles(&self) -> Result<Vec<Bundle>> {
        Ok(self.engine.store.read().await?.bundles_of(self.account().id).await?)
    }

    /// As [`Engine::report`](crate::Engine::report).
    pub async fn report(&self, report: NewReport) -> Result<Receipt> {
        let receipt = self.engine.report(&self.caller(), report).await?.answer;
        self.note_reported(receipt.check.address.to_string()).await;
        Ok(receipt)
    }

    /// As [`Engine::report_all`](crate::Engine::report_all).
    pub async fn report_all(&self, reports: Vec<NewReport>) -> Result<usize> {
        let stored = self.engine.report_all(&self.caller(), reports).await?.answer;
        self.note_reported(format!("a file; rows stored: {stored}")).await;
        Ok(stored)
    }

    /// The reports are durable by now, so a failure here must not make their sender try again.
    async fn note_reported(&self, detail: String) {
        let noting = async {
            self.conclude(self.engine.store.write().await?, Action::Reported, detail).await
        };
        if let Err(error) = noting.await {
            tracing::warn!(%error, "a report is missing from an audit trail");
        }
    }
}
