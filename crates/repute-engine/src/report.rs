//! Reporting addresses.

use itertools::Itertools;
use repute_core::ReportId;
use repute_core::account::Feature;
use repute_core::report::{Draft, DraftError, NewReport, Report};
use repute_formats::{Row, RowError};

use crate::filing::Submission;
use crate::{Caller, Check, Engine, Error, Member, Metered, Result};

/// Proof that a report is durable.
#[derive(Debug, Clone, PartialEq)]
pub struct Receipt {
    /// The same for all reports of one burst.
    pub id: ReportId,
    /// Whether the report joined an earlier one.
    pub merged: bool,
    /// The address as the next check will see it.
    pub check: Check,
}

/// A row of a bulk report that is not stored.
pub struct Rejected {
    pub row: usize,
    pub input: String,
    pub cause: RowError,
}

impl Engine {
    /// Checks a report against the rules, and makes its comment safe to store.
    pub fn vet(&self, draft: &Draft) -> std::result::Result<NewReport, DraftError> {
        let (rules, now) = (&self.settings.reports, self.now());
        // A report on a sealed day would count in no total, and be pruned at once.
        let unsealed = now.since(*self.sealed_at_start.lock());
        draft.vet(now, rules.oldest.min(rules.keep).min(unsealed), rules.most_comment_bytes)
    }

    /// Parts the rows that can be stored from the others.
    pub fn vet_rows(&self, rows: Vec<Row>) -> (Vec<NewReport>, Vec<Rejected>) {
        let vet = |Row { number, input, report }| {
            let vetted = report.and_then(|draft| self.vet(&draft).map_err(RowError::Refused));
            vetted.map_err(|cause| Rejected { row: number, input, cause })
        };
        rows.into_iter().map(vet).partition_result()
    }

    /// Costs one report, also when it joins a burst.
    pub async fn report(&self, caller: &Caller, report: NewReport) -> Result<Metered<Receipt>> {
        let address = report.address.get();
        let Metered { mut answer, allowance } =
            self.submit(self.submission(caller, vec![report])?).await?;
        let filed =
            answer.pop().ok_or_else(|| Error::Internal("a stored report has no id".into()))?;
        let receipt = Receipt { id: filed.id, merged: filed.merged, check: self.look_up(address) };
        Ok(Metered { answer: receipt, allowance })
    }

    /// Costs one report for each. All are stored in one transaction, or none.
    pub async fn report_all(
        &self,
        caller: &Caller,
        reports: Vec<NewReport>,
    ) -> Result<Metered<usize>> {
        caller.member_with(Feature::BulkReport)?;
        let Metered { answer, allowance } = self.submit(self.submission(caller, reports)?).await?;
        Ok(Metered { answer: answer.len(), allowance })
    }

    fn submission(&self, caller: &Caller, reports: Vec<NewReport>) -> Result<Submission> {
        let Member { account, key, .. } = caller.member()?;
        let key = key.as_ref().map_or(Report::FROM_THE_WEBSITE, |key| key.id);
        let reporter_country = self.geo.current().locate(caller.address).country;
        Ok(Submission { account: account.id, key, reporter_country, reports })
    }
}
