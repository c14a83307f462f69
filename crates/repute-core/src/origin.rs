//! What the server has established about a request before any route sees it.

use std::fmt;

use crate::Address;
use crate::account::Token;

#[derive(Debug, Clone, Copy)]
pub struct Origin {
    /// The client's address, behind any trusted proxies.
    pub address: Address,
    pub request_id: RequestId,
    /// From the website's cookie. It may stand for a session, or for nothing.
    pub token: Option<Token>,
}

/// Ties an answer to its lines in the log.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct RequestId(pub u64);

impl fmt::Display for RequestId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:016x}", self.0)
    }
}
