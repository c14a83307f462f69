//! A report: as it arrives, and as it is stored.

use crate::account::Standing;
use crate::score::{Burst, Witness};
use crate::{
    AccountId, Address, CategorySet, Comment, Country, KeyId, Period, PublicAddress, ReportId,
    Timestamp,
};

/// How far a reporter's clock may run ahead of ours.
const CLOCK_SKEW: Period = Period::minutes(5);

/// A report that has passed every check, so that it cannot fail the batch it is stored with.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct NewReport {
    pub address: PublicAddress,
    pub categories: CategorySet,
    pub comment: Comment,
    pub at: Timestamp,
}

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum ReportTimeError {
    #[error("{0} is in the future; a time without a zone is read as UTC")]
    Future(Timestamp),
    #[error("{at} is more than {oldest} ago")]
    TooOld { at: Timestamp, oldest: Period },
}

/// The time of a report that claims to be from `stated`.
pub fn report_time(
    stated: Option<Timestamp>,
    now: Timestamp,
    oldest: Period,
) -> Result<Timestamp, ReportTimeError> {
    match stated {
        None => Ok(now),
        Some(at) if at.since(now) > CLOCK_SKEW => Err(ReportTimeError::Future(at)),
        Some(at) if now.since(at) > oldest => Err(ReportTimeError::TooOld { at, oldest }),
        Some(at) => Ok(at.min(now)),
    }
}

/// One burst as it is stored. Summaries and totals derive from these rows alone.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Report {
    pub id: ReportId,
    pub address: Address,
    pub account: AccountId,
    pub key: KeyId,
    pub standing: Standing,
    pub echo: bool,
    pub categories: CategorySet,
    pub comment: String,
    pub reported_at: Timestamp,
    pub received_at: Timestamp,
    /// Where the address was when it was reported.
    pub country: Option<Country>,
    /// Where the report came from. The reporter's address is not kept.
    pub reporter_country: Option<Country>,
    /// Whether no other report on the address was stored when this one arrived.
    pub first: bool,
    /// The score that reports gave the address once this one was in.
    pub score: u8,
}

impl Report {
    pub fn witness(&self) -> Witness {
        Witness::new(self.account, self.standing, self.key, self.echo)
    }

    pub fn burst(&self) -> Burst {
        Burst { id: self.id, at: self.reported_at, categories: self.categories }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::time;

    #[test]
    fn a_stated_time_may_be_old_or_slightly_ahead() {
        let now = time("2026-06-01T12:00:00Z");
        let judge = |stated| report_time(Some(time(stated)), now, Period::days(60));
        assert_eq!(judge("2026-04-02T12:00:00Z"), Ok(time("2026-04-02T12:00:00Z")));
        assert_eq!(judge("2026-06-01T12:05:00Z"), Ok(now));
        assert!(matches!(judge("2026-04-02T11:59:59Z"), Err(ReportTimeError::TooOld { .. })));
        assert!(matches!(judge("2026-06-01T12:05:01Z"), Err(ReportTimeError::Future(_))));
    }
}
