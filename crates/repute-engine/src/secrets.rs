//! The only place that asks the system for random numbers.

use repute_core::account::{PlainKey, Token};

pub fn entropy<const BYTES: usize>() -> Result<[u8; BYTES], getrandom::Error> {
    let mut bytes = [0; BYTES];
    getrandom::fill(&mut bytes).map(|()| bytes)
}

pub(crate) fn new_key() -> Result<PlainKey, getrandom::Error> {
    entropy().map(PlainKey::from_entropy)
}

pub fn new_token() -> Result<Token, getrandom::Error> {
    entropy().map(Token::from_entropy)
}
