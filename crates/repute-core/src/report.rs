//! A report: as it arrives, and as it is stored.

use crate::account::{Email, Standing};
use crate::score::{Burst, Witness};
use crate::{
    AccountId, Address, CategorySet, Comment, Country, KeyId, NotRoutable, Period, PublicAddress,
    ReportId, Timestamp, VouchId,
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

/// A report as its sender wrote it.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Draft {
    pub address: Address,
    pub categories: CategorySet,
    pub comment: String,
    pub timestamp: Option<Timestamp>,
}

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum DraftError {
    #[error(transparent)]
    NotRoutable(#[from] NotRoutable),
    #[error("{0} is in the future; a time without a zone is read as UTC")]
    Future(Timestamp),
    #[error("{at} is more than {oldest} ago")]
    TooOld { at: Timestamp, oldest: Period },
}

impl DraftError {
    /// The field at fault, as the API names it.
    pub fn field(&self) -> &'static str {
        match self {
            Self::NotRoutable(_) => "ip",
            Self::Future(_) | Self::TooOld { .. } => "timestamp",
        }
    }
}

impl Draft {
    pub fn vet(
        &self,
        now: Timestamp,
        oldest: Period,
        most_comment_bytes: usize,
    ) -> Result<NewReport, DraftError> {
        let address = self.address.try_into()?;
        let at = match self.timestamp.unwrap_or(now) {
            at if at.since(now) > CLOCK_SKEW => return Err(DraftError::Future(at)),
            at if now.since(at) > oldest => return Err(DraftError::TooOld { at, oldest }),
            at => at.min(now),
        };
        Ok(NewReport {
            address,
            categories: self.categories,
            comment: Comment::new(&self.comment, most_comment_bytes),
            at,
        })
    }
}

crate::words! {
    /// What the service held on an address when a report about it arrived.
    pub enum Novelty {
        /// Nothing that the sender could have copied. Only such a report can earn standing.
        Lead = "lead",
        Known = "known",
        Protected = "protected",
    }
}

/// One burst as it is stored. Summaries and totals derive from these rows alone.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Report {
    pub id: ReportId,
    pub address: Address,
    pub account: AccountId,
    /// [`Report::FROM_THE_WEBSITE`] if no key sent it.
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
    /// Whether no other report counted against the address when this one arrived.
    pub first: bool,
    /// Unlike `first`, it stays as it is when earlier reports are withdrawn.
    pub novelty: Novelty,
    /// The score that reports gave the address once this one was in.
    pub score: u8,
    /// When a granted dispute set it aside. It stays in the totals, and is in no evidence.
    pub set_aside_at: Option<Timestamp>,
}

impl Report {
    pub const FROM_THE_WEBSITE: KeyId = KeyId(0);

    /// Whether it counts in statistics and, unless it is set aside, in scores and lists.
    pub fn has_weight(&self) -> bool {
        self.witness().has_weight()
    }

    pub fn burst(&self) -> Burst {
        Burst { id: self.id, at: self.reported_at, categories: self.categories }
    }

    pub fn witness(&self) -> Witness {
        Witness::new(self.account, self.standing, self.key, self.echo)
    }
}

/// A report that joined an earlier one. It counts for nothing by itself, and is kept so that the
/// two can be withdrawn apart.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Repeat {
    /// As it would be stored on its own. Its id is shown to nobody, and orders it by arrival.
    pub report: Report,
    pub joined: ReportId,
    /// The categories that the burst gained by it.
    pub added: CategorySet,
}

/// A member's word that an address is harmless. It is for the operator to read, and in no score.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Vouch {
    pub id: VouchId,
    pub address: Address,
    pub by: Email,
    pub reason: String,
    pub at: Timestamp,
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{address, time};

    #[test]
    fn a_stated_time_may_be_old_or_slightly_ahead() {
        let now = time("2026-06-01T12:00:00Z");
        let judge = |stated| {
            let draft = Draft {
                address: address("203.0.113.7"),
                categories: CategorySet::of(&[22]),
                comment: String::new(),
                timestamp: Some(time(stated)),
            };
            draft.vet(now, Period::days(60), 0).map(|report| report.at)
        };
        assert_eq!(judge("2026-04-02T12:00:00Z"), Ok(time("2026-04-02T12:00:00Z")));
        assert_eq!(judge("2026-06-01T12:05:00Z"), Ok(now));
        assert!(matches!(judge("2026-04-02T11:59:59Z"), Err(DraftError::TooOld { .. })));
        assert!(matches!(judge("2026-06-01T12:05:01Z"), Err(DraftError::Future(_))));
    }
}
