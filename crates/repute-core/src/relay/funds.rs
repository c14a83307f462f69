//! Who pays for a message: the month's included volume first, then bundles.

use serde::{Deserialize, Serialize};

use super::Channel;
use crate::quota::Limit;
use crate::{AccountId, BundleId, Timestamp};

/// What a role includes in each calendar month.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Volumes {
    pub mail: Limit,
    pub sms: Limit,
}

impl Volumes {
    pub fn of(self, channel: Channel) -> Limit {
        match channel {
            Channel::Mail => self.mail,
            Channel::Sms => self.sms,
        }
    }
}

/// Messages that the operator has credited to an account. They do not expire.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Bundle {
    pub id: BundleId,
    pub account: AccountId,
    pub channel: Channel,
    pub messages: u64,
    pub credited_at: Timestamp,
    /// A refund takes all its messages back, even those that were spent.
    pub refunded_at: Option<Timestamp>,
}

/// One account's messages on one channel in one month.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Usage {
    pub included: u64,
    pub bundled: u64,
    pub sent: u64,
    pub failed: u64,
}

impl Usage {
    /// Everything that was taken, and so paid for.
    pub fn accepted(self) -> u64 {
        self.included + self.bundled
    }

    pub fn waiting(self) -> u64 {
        self.accepted().saturating_sub(self.sent + self.failed)
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Funds {
    pub included: Limit,
    pub usage: Usage,
    /// Negative after the refund of a bundle that was partly spent.
    pub balance: i64,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Payer {
    Included,
    Bundle,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
pub enum Shortfall {
    #[error("the month's volume is used up, and no bundle is left")]
    NothingLeft,
    #[error("a refund has left the bundle balance negative")]
    InDebt,
}

impl Funds {
    /// Takes one message from the funds. A debt blocks the included volume too.
    pub fn pay(&mut self) -> Result<Payer, Shortfall> {
        if self.balance < 0 {
            Err(Shortfall::InDebt)
        } else if self.included.admits(self.usage.included, 1) {
            self.usage.included += 1;
            Ok(Payer::Included)
        } else if self.balance > 0 {
            self.balance -= 1;
            self.usage.bundled += 1;
            Ok(Payer::Bundle)
        } else {
            Err(Shortfall::NothingLeft)
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_included_volume_goes_before_the_bundle() {
        let mut funds = Funds { included: Limit::Of(1), usage: Usage::default(), balance: 1 };
        assert_eq!(
            [(); 3].map(|()| funds.pay()),
            [Ok(Payer::Included), Ok(Payer::Bundle), Err(Shortfall::NothingLeft)]
        );
    }

    #[test]
    fn a_debt_blocks_everything() {
        let mut funds = Funds { included: Limit::Unlimited, usage: Usage::default(), balance: -1 };
        assert_eq!(funds.pay(), Err(Shortfall::InDebt));
    }
}
