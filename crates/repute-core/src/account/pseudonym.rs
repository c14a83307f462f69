//! The number by which other members know a reporter.

use sha2::{Digest, Sha256};

use crate::AccountId;

/// An installation's secret, without which a pseudonym says nothing about its account.
pub struct Pseudonyms(pub [u8; 32]);

impl Pseudonyms {
    /// Never changes, and fits a client's signed 32-bit integer.
    pub fn of(&self, account: AccountId) -> u32 {
        let [a, b, c, d, ..]: [u8; 32] = Sha256::new()
            .chain_update(self.0)
            .chain_update(account.0.to_be_bytes())
            .finalize()
            .into();
        u32::from_be_bytes([a, b, c, d]) >> 1
    }
}
