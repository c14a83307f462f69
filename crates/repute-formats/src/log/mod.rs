//! Web servers' access logs, a line at a time.
//!
//! Visitors write much of a log: the host, the user, the request and every header. So the client is
//! taken only from the field for the connection's address, and a line that could name two clients
//! is not read at all.

mod common;
mod json;

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::fmt::{self, Write};
use std::net::SocketAddr;

use repute_core::Address;
use repute_core::text::{Quoted, cut};

/// A longer line is not read.
pub const LONGEST_LOG_LINE: usize = 1 << 20;

const MOST_SHOWN_BYTES: usize = 80;

/// Prints as `404 GET /path`, in visible ASCII and without the query, which may hold secrets.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Request<'l> {
    pub client: Address,
    pub status: Option<u16>,
    /// The method and the target, as the visitor sent them.
    line: Cow<'l, str>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, thiserror::Error)]
pub enum LineFault {
    #[error("not a request in the common, the combined or a known JSON format")]
    UnknownFormat,
    #[error("no address where the client's should be")]
    NoClient,
    #[error(
        "several addresses that could be the client's, of which a visitor may have written one"
    )]
    SeveralClients,
    #[error("not valid JSON (nginx needs escape=json), or a field is there twice")]
    InvalidJson,
    #[error("longer than 1 MiB")]
    TooLong,
}

/// The lines that were left out for one reason.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Unread {
    pub fault: LineFault,
    pub count: usize,
    /// As `line 7: 'its start'`.
    pub first: String,
}

#[derive(Default)]
pub struct LogReader {
    lines: usize,
    /// Whether a line has shown that the first word is a virtual host.
    has_hosts: bool,
    unread: BTreeMap<LineFault, Unread>,
}

/// Whether a file that starts so is an access log, rather than a list of addresses.
pub fn is_access_log(start: &[u8]) -> bool {
    let start = String::from_utf8_lossy(start);
    start.lines().any(|line| common::resembles(line) || json::resembles(line))
}

impl LogReader {
    /// Takes the next line. Blank lines and comments are no fault.
    pub fn read<'l>(&mut self, line: &'l str) -> Option<Request<'l>> {
        self.lines += 1;
        // Rotation by copying and truncating leaves zeros before the next line.
        let text = line.trim_matches(|c: char| c.is_whitespace() || matches!(c, '\0' | '\u{feff}'));
        let outcome = match text.chars().next() {
            _ if line.len() > LONGEST_LOG_LINE => Err(LineFault::TooLong),
            None => return None,
            Some('#') if !common::resembles(text) => return None,
            Some('{') => json::read(text),
            Some(_) => common::read(text, &mut self.has_hosts),
        };
        outcome.map_err(|fault| self.leave_out(fault, text)).ok()
    }

    pub fn unread(self) -> Vec<Unread> {
        self.unread.into_values().collect()
    }

    fn leave_out(&mut self, fault: LineFault, text: &str) {
        let start = text.split('?').next().unwrap_or_default();
        let first = || format!("line {}: {}", self.lines, Quoted::new(start));
        let none_yet = || Unread { fault, count: 0, first: first() };
        self.unread.entry(fault).or_insert_with(none_yet).count += 1;
    }
}

/// With or without a port.
fn read_address(text: &str) -> Option<Address> {
    let with_port = || text.parse::<SocketAddr>().ok().map(|socket| socket.ip().into());
    text.parse::<std::net::IpAddr>().ok().map(Address::from).or_else(with_port)
}

impl fmt::Display for Request<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(status) = self.status {
            write!(f, "{status} ")?;
        }
        let line = self.line.split('?').next().unwrap_or_default();
        let line = line.rsplit_once(" HTTP/").map_or(line, |(start, _)| start);
        for byte in cut(line, MOST_SHOWN_BYTES).bytes() {
            match byte {
                b' '..=b'~' => f.write_char(byte.into())?,
                _ => write!(f, "%{byte:02X}")?,
            }
        }
        f.write_str(if line.len() > MOST_SHOWN_BYTES { "..." } else { "" })
    }
}
