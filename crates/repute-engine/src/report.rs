//! Reporting an address.

use repute_core::report::{NewReport, ReportTimeError, report_time};
use repute_core::{ReportId, Timestamp};

use crate::filing::Submission;
use crate::{Caller, Check, Engine, Error, Metered, Result};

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

impl Engine {
    /// The time for a report that says it is from `stated`, or says nothing.
    pub fn report_time(
        &self,
        stated: Option<Timestamp>,
    ) -> std::result::Result<Timestamp, ReportTimeError> {
        report_time(stated, self.now(), self.settings.reports.oldest)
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

    fn submission(&self, caller: &Caller, reports: Vec<NewReport>) -> Result<Submission> {
        let key = &caller.member()?.key;
        let reporter_country = self.geo.current().locate(caller.address).country;
        Ok(Submission { account: key.account, key: key.id, reporter_country, reports })
    }
}
