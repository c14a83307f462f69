//! The reports on one address, as another member may see them.

use repute_core::account::{Feature, Standing};
use repute_core::report::Report;
use repute_core::{Address, CategorySet, Country, ReportId, Timestamp};

use crate::{Caller, Engine, Error, Member, Meter, Result};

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
