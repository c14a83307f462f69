//! The reports on one address, as another member may see them.

use repute_core::account::{Feature, Standing};
use repute_core::report::Report;
use repute_core::{Address, CategorySet, Country, ReportId, Timestamp};

use crate::{Caller, Engine, Error, Member, Meter, Result};

/// The reports on an address with more than this are not read to be counted.
const MOST_TO_COUNT: u32 = 10_000;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Tally {
    pub reports: u32,
    pub reporters: u32,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct ShownReport {
    pub id: ReportId,
    pub reported_at: Timestamp,
    pub categories: CategorySet,
    /// `None` for a reader who may not see it: comments can betray a reporter's hosts and users.
    pub comment: Option<String>,
    pub pseudonym: u32,
    pub reporter_country: Option<Country>,
    pub standing: Standing,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct ReportPage {
    pub reports: Vec<ShownReport>,
    /// The reports on all pages.
    pub total: usize,
}

impl Engine {
    /// Newest first. Costs no quota.
    pub async fn reports_on(
        &self,
        caller: &Caller,
        address: Address,
        skip: usize,
        most: usize,
    ) -> Result<ReportPage> {
        self.read_reports(caller.member_with(Feature::ReportDetails)?, address, skip, most).await
    }

    /// The few that any member gets with a check, for which there must be quota left.
    pub async fn newest_reports_on(
        &self,
        caller: &Caller,
        address: Address,
    ) -> Result<Vec<ShownReport>> {
        let allowance = self.allowance(caller, Meter::Checks);
        if !allowance.limit.admits(allowance.used, 1) {
            return Err(Error::Exhausted(allowance));
        }
        Ok(self
            .read_reports(caller.member()?, address, 0, self.settings.reports.in_a_check)
            .await?
            .reports)
    }

    /// Counts the reports from `start` on. It goes with a check, which must stay quick and must not
    /// fail: for a very busy address, or without the database, it counts those of all time.
    pub async fn tally_since(&self, address: Address, start: Timestamp) -> Tally {
        let summary = self.index.summary(address);
        if summary.last_reported().is_none_or(|last| last < start) {
            return Tally::default();
        }
        let counting = async { self.store.read().await?.count_reports_on(address, start).await };
        if (2..=MOST_TO_COUNT).contains(&summary.reports())
            && !self.follower.is_cut_off()
            && let Ok((reports, reporters)) = counting.await
        {
            return Tally { reports, reporters };
        }
        Tally { reports: summary.reports(), reporters: summary.witnesses() }
    }

    async fn read_reports(
        &self,
        member: &Member,
        address: Address,
        skip: usize,
        most: usize,
    ) -> Result<ReportPage> {
        let total = self.index.summary(address).reports() as usize;
        if skip >= total {
            return Ok(ReportPage { reports: Vec::new(), total });
        }
        let mut reader = self.store.read().await?;
        let (reports, pseudonyms) =
            (reader.reports_on(address, skip, most).await?, reader.pseudonyms().await?);

        let terms = member.account.terms;
        let sees_all = terms.administrator
            || self.settings.reports.share_comments && terms.role.has(Feature::ReportDetails);
        let show = |report: Report| ShownReport {
            id: report.id,
            reported_at: report.reported_at,
            categories: report.categories,
            comment: (sees_all || report.account == member.account.id).then_some(report.comment),
            pseudonym: pseudonyms.of(report.account),
            reporter_country: report.reporter_country,
            standing: report.standing,
        };
        Ok(ReportPage { reports: reports.into_iter().map(show).collect(), total })
    }
}
