//! An owner's objection to a listing, and what granting it does.

use std::fmt;
use std::str::FromStr;

use crate::account::{Email, Token};
use crate::source::Source;
use crate::{Address, DisputeId, Network, Period, PublicUrl, Timestamp};

/// The wait between disputes doubles this often, and then stays.
const MOST_DOUBLINGS: usize = 5;

/// What a dispute about an address covers: all that is scored together with it.
pub fn scope(address: Address) -> Network {
    address.home().unwrap_or(address.into())
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Dispute {
    pub id: DisputeId,
    pub plea: Plea,
    pub filed_at: Timestamp,
    /// `None` while it waits for the operator.
    pub ruling: Option<Ruling>,
}

/// What the owner brings.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Plea {
    pub address: Address,
    /// The abuse contact who followed a link. `None` if the request came from the address.
    pub mailbox: Option<Email>,
    pub statement: Remark,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Ruling {
    pub decision: Decision,
    pub at: Timestamp,
    /// For the owner to read.
    pub note: Remark,
}

crate::words! {
    pub enum Decision {
        Granted = "granted",
        Refused = "refused",
    }
}

impl Dispute {
    /// Where a mailed link leads, and where the owner later finds the outcome.
    pub const PATH: &str = "/dispute";

    pub fn url(service: &PublicUrl, token: Token) -> String {
        format!("{service}{}?token={}", Self::PATH, token.expose())
    }

    pub fn scope(&self) -> Network {
        scope(self.plea.address)
    }
}

/// A link that lets whoever reads the mailbox dispute the address, once.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct DisputeLink {
    pub address: Address,
    pub mailbox: Email,
    pub expires_at: Timestamp,
}

/// What the latest granted dispute of a [scope] leaves in force.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Clearance {
    pub granted_at: Timestamp,
    pub sources_until: Timestamp,
}

impl Clearance {
    /// Whether a report of that date is set aside, though it arrives after the grant.
    pub fn sets_aside(self, reported_at: Timestamp) -> bool {
        reported_at < self.granted_at
    }

    /// It goes by the time of the import, not by the present, so no score rises by the clock alone.
    pub fn overrules(self, source: &Source) -> bool {
        source.imported_at <= self.sources_until
    }
}

/// Why no further dispute is taken now.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
pub enum Bar {
    #[error("a dispute of this address is already waiting for the operator")]
    Pending,
    #[error(
        "this address was disputed before, and can be again from {} UTC",
        .0.format("%-d %b %Y, %H:%M")
    )]
    Until(Timestamp),
}

impl Bar {
    /// Each of the `earlier` disputes of one scope doubles the wait after the last ruling.
    pub fn after(earlier: &[Dispute], first_wait: Period, now: Timestamp) -> Option<Self> {
        let rulings = earlier.iter().map(|dispute| Some(dispute.ruling.as_ref()?.at));
        let Some(rulings) = rulings.collect::<Option<Vec<_>>>() else { return Some(Self::Pending) };
        let last = rulings.iter().max()?;
        let factor = 1 << (rulings.len() - 1).min(MOST_DOUBLINGS);
        let until = last.plus(Period::seconds(first_wait.as_seconds().saturating_mul(factor)));
        (now < until).then_some(Self::Until(until))
    }
}

/// A few sentences by an owner or the operator. Its only control character is the line feed.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Remark(String);

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("this has {0} characters, and may have {most}", most = Remark::MOST_CHARACTERS)]
pub struct RemarkError(usize);

impl Remark {
    pub const MOST_CHARACTERS: usize = 2_000;

    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl FromStr for Remark {
    type Err = RemarkError;

    fn from_str(text: &str) -> Result<Self, RemarkError> {
        let text = text.replace("\r\n", "\n").replace(|c: char| c.is_control() && c != '\n', " ");
        match text.trim().chars().count() {
            ..=Self::MOST_CHARACTERS => Ok(Self(text.trim().into())),
            characters => Err(RemarkError(characters)),
        }
    }
}

impl fmt::Display for Remark {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{address, network, time};

    #[test]
    fn a_teredo_client_speaks_for_no_other_client_of_its_server() {
        assert_eq!(scope(address("2001:db8:0:1::7")), network("2001:db8:0:1::/64"));
        assert_eq!(scope(address("2001:0:c000:201::7")), network("2001:0:c000:201::7/128"));
    }

    #[test]
    fn the_wait_doubles_with_each_dispute_up_to_a_limit() {
        let at = time("2026-06-01T12:00:00Z");
        let refused = Dispute {
            id: DisputeId(1),
            plea: Plea {
                address: address("203.0.113.7"),
                mailbox: None,
                statement: Remark::default(),
            },
            filed_at: at,
            ruling: Some(Ruling { decision: Decision::Refused, at, note: Remark::default() }),
        };
        let bar = |count, now| Bar::after(&vec![refused.clone(); count], Period::days(7), now);

        assert_eq!(bar(0, at), None);
        for (count, days) in [(1, 7), (2, 14), (3, 28), (6, 224), (40, 224)] {
            let until = at.plus(Period::days(days));
            assert_eq!([bar(count, at), bar(count, until)], [Some(Bar::Until(until)), None]);
        }
        let pending = [Dispute { ruling: None, ..refused.clone() }, refused];
        assert_eq!(Bar::after(&pending, Period::DAY, Timestamp::MAX), Some(Bar::Pending));
    }

    #[test]
    fn a_remark_keeps_its_lines_and_is_never_cut() {
        assert_eq!(" a\r\nb\0c\u{1b} ".parse::<Remark>().unwrap().as_str(), "a\nb c");
        assert!("é".repeat(2_000).parse::<Remark>().is_ok());
        assert_eq!("é".repeat(2_001).parse::<Remark>(), Err(RemarkError(2_001)));
    }
}
