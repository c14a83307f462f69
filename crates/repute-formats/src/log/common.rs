//! The common and the combined format: `[host] client - user [time] "request" status …`.

use std::net::IpAddr;

use repute_core::Address;

use super::{LineFault, Request, read_address};

/// Servers escape a visitor's quotes, so the first of these is their own.
const END_OF_TIME: &str = "] \"";

pub(super) fn resembles(line: &str) -> bool {
    line.split_once(END_OF_TIME).is_some_and(|(head, _)| head.contains(" ["))
}

pub(super) fn read<'l>(line: &'l str, has_hosts: &mut bool) -> Result<Request<'l>, LineFault> {
    let (head, rest) = line.split_once(END_OF_TIME).ok_or(LineFault::UnknownFormat)?;
    let (request, rest) = split_at_quote(rest).ok_or(LineFault::UnknownFormat)?;
    Ok(Request {
        client: client(head, has_hosts)?,
        status: rest.split_whitespace().next().and_then(|status| status.parse().ok()),
        line: request.into(),
    })
}

/// The one address that a dash follows. A host or a user name can imitate that, but not remove it.
fn client(head: &str, has_hosts: &mut bool) -> Result<Address, LineFault> {
    let words = || head.split_whitespace();
    let before_dash =
        words().zip(words().skip(1)).enumerate().filter(|(_, (_, next))| *next == "-");
    let mut found = before_dash.filter_map(|(place, (word, _))| Some((place, read_address(word)?)));
    let first = words().next().unwrap_or_default();
    match (found.next(), found.next()) {
        (Some((0, client)), None) => Ok(client),
        // A bare address here may be a host, or the client with a forwarding header after it.
        (Some((1, _)), None) if !*has_hosts && is_bare_address(first) => {
            Err(LineFault::SeveralClients)
        }
        (Some((1, client)), None) if !first.ends_with(',') => {
            *has_hosts = true;
            Ok(client)
        }
        (Some(_), None) if !words().take(2).any(is_bare_address) => Err(LineFault::UnknownFormat),
        (Some(_), _) => Err(LineFault::SeveralClients),
        (None, _) => Err(LineFault::NoClient),
    }
}

fn is_bare_address(word: &str) -> bool {
    word.trim_end_matches(',').parse::<IpAddr>().is_ok()
}

/// Splits around the first quote that no backslash escapes.
fn split_at_quote(text: &str) -> Option<(&str, &str)> {
    let mut is_escaped = false;
    text.split_once(|character| {
        let is_the_end = character == '"' && !is_escaped;
        is_escaped = character == '\\' && !is_escaped;
        is_the_end
    })
}
