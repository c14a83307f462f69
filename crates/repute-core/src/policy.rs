//! What a key enforces, and what its account never bans.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::score::BLOCKING_THRESHOLD;
use crate::text::Quoted;
use crate::{CategorySet, Name, Network, Period, Timestamp};

/// Its JSON is stored, so a new field needs a default.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Policy {
    /// The lowest score that bans.
    pub threshold: u8,
    /// A ban needs any one of these. `None` takes all.
    pub categories: Option<CategorySet>,
    pub most_entries: usize,
    /// Whether the account's own reports ban at once, whatever the score.
    pub own_reports: bool,
    pub own_ban_duration: Period,
}

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum PolicyError {
    #[error("{0} is not a whole number from 1 to {1}")]
    Number(Quoted, usize),
    #[error("{0} is not a length of time from 1s to {longest}, such as 15m or 24h", longest = Policy::LONGEST_OWN_BAN)]
    Duration(Quoted),
}

impl Default for Policy {
    fn default() -> Self {
        Self {
            threshold: BLOCKING_THRESHOLD,
            categories: None,
            // An ipset holds 65,536 unless it is told otherwise.
            most_entries: 60_000,
            own_reports: true,
            own_ban_duration: Period::DAY,
        }
    }
}

impl Policy {
    const MOST_ENTRIES: usize = 500_000;
    const LONGEST_OWN_BAN: Period = Period::days(365);

    pub fn read_threshold(text: &str) -> Result<u8, PolicyError> {
        number_up_to(100, text).map(|threshold| threshold as u8)
    }

    pub fn read_most_entries(text: &str) -> Result<usize, PolicyError> {
        number_up_to(Self::MOST_ENTRIES, text)
    }

    pub fn read_own_ban_duration(text: &str) -> Result<Period, PolicyError> {
        let duration = text.parse().ok().filter(|duration| *duration <= Self::LONGEST_OWN_BAN);
        duration.ok_or_else(|| PolicyError::Duration(Quoted::new(text)))
    }
}

fn number_up_to(most: usize, text: &str) -> Result<usize, PolicyError> {
    let number = text.trim().parse().ok().filter(|number| (1..=most).contains(number));
    number.ok_or_else(|| PolicyError::Number(Quoted::new(text), most))
}

impl fmt::Display for Policy {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "scores from {}", self.threshold)?;
        if self.own_reports {
            write!(f, " and own reports for {}", self.own_ban_duration)?;
        }
        if let Some(categories) = self.categories {
            write!(f, ", in categories {}", categories.joined(' '))?;
        }
        write!(f, ", at most {} entries", self.most_entries)
    }
}

/// An entry of an account's allowlist.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Allowed {
    pub range: Network,
    pub note: Option<Name>,
    pub expires_at: Option<Timestamp>,
}

impl Allowed {
    pub fn holds_at(&self, now: Timestamp) -> bool {
        self.expires_at.is_none_or(|expiry| now < expiry)
    }
}

impl fmt::Display for Allowed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.range.fmt(f)?;
        self.expires_at.map_or(Ok(()), |expiry| write!(f, " until {expiry}"))
    }
}
