//! Lists that are fetched again and again from a URL.

mod catalogue;
mod feed;
mod list_url;

pub use self::catalogue::{CATALOGUE, Offer};
pub use self::feed::{Feed, FeedState, Health, Validators};
pub use self::list_url::{ListUrl, ListUrlError};
use crate::source::Label;
use crate::{CategorySet, Name, Period};

crate::words! {
    /// What a list holds.
    pub enum Content {
        Abuse = "abuse",
        Tor = "tor",
        /// Ranges to protect, such as a crawler's or a CDN's.
        Protected = "protected",
    }
}

impl Content {
    pub fn label(self) -> Option<Label> {
        (self == Self::Tor).then_some(Label::Tor)
    }
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Subscription {
    /// Also the name of its source, or the reason of its protected ranges.
    pub name: Name,
    pub url: ListUrl,
    pub content: Content,
    pub every: Period,
    /// How long the entries hold after the list last changed. Protection holds for good.
    pub lifetime: Period,
    /// For rows without their own.
    pub confidence: u8,
    /// For rows without their own.
    pub categories: CategorySet,
}

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum IntervalError {
    #[error("a list is fetched every {} at most", Subscription::SHORTEST_INTERVAL)]
    TooShort,
    #[error(
        "the entries would expire after {lifetime}, and the list is fetched only every {every}"
    )]
    BeyondLifetime { every: Period, lifetime: Period },
}

impl Subscription {
    pub const SHORTEST_INTERVAL: Period = Period::minutes(5);
    pub const USUAL_INTERVAL: Period = Period::hours(6);
    pub const USUAL_LIFETIME: Period = Period::days(14);
    pub const USUAL_CONFIDENCE: u8 = 50;

    pub fn new(name: Name, url: ListUrl, content: Content) -> Self {
        Self {
            name,
            url,
            content,
            every: Self::USUAL_INTERVAL,
            lifetime: Self::USUAL_LIFETIME,
            confidence: Self::USUAL_CONFIDENCE,
            categories: CategorySet::EMPTY,
        }
    }

    pub fn check_interval(&self) -> Result<(), IntervalError> {
        let Self { every, lifetime, .. } = *self;
        if every < Self::SHORTEST_INTERVAL {
            Err(IntervalError::TooShort)
        } else if every >= lifetime && self.content != Content::Protected {
            Err(IntervalError::BeyondLifetime { every, lifetime })
        } else {
            Ok(())
        }
    }

    /// The wait after so many failures in a row. It starts at an hour or less, so that a passing
    /// fault is soon mended, and doubles, so that a server that asks for rest gets it.
    fn wait_after(&self, failures: usize) -> Period {
        let first = self.every.min(Period::HOUR).as_seconds();
        Period::seconds(first << (failures.clamp(1, 16) - 1)).min(self.every.max(Period::hours(6)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_wait_doubles_up_to_six_hours_or_the_interval() {
        let waits = |every| {
            let url = "https://lists.example/".parse().unwrap();
            let usual = Subscription::new(Name::default(), url, Content::Abuse);
            let subscription = Subscription { every, ..usual };
            [1, 2, 3, 1_000].map(|failures| subscription.wait_after(failures))
        };
        assert_eq!(waits(Period::minutes(10)), [10, 20, 40, 360].map(Period::minutes));
        assert_eq!(waits(Period::DAY), [1, 2, 4, 24].map(Period::hours));
    }
}
