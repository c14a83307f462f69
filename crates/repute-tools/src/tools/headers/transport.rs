//! Whether visitors are brought to https, and kept there.

use itertools::Itertools;
use repute_net::http::HttpError;

use super::HeadersRating as Rating;
use super::page::is_https;
use super::visit::PlainRoute;
use crate::ToolError;

const HALF_YEAR: u64 = 15_552_000;
const YEAR: u64 = 31_536_000;

struct Hsts {
    max_age: u64,
    asks_for_preload: bool,
}

impl Hsts {
    /// `None` if the header is malformed, repeats a directive, or was sent twice.
    fn parse(header: &str) -> Option<Self> {
        let header = header.to_ascii_lowercase();
        let directives = header.split(';').filter(|text| !text.trim().is_empty()).map(|text| {
            let (name, value) = text.split_once('=').unwrap_or((text, ""));
            (name.trim(), value.trim().trim_matches('"'))
        });
        let directives = Vec::from_iter(directives);
        let get = |name| directives.iter().find(|(it, _)| *it == name).map(|(_, value)| *value);
        let digits = get("max-age")?;
        let is_valid = !header.contains(',')
            && directives.iter().map(|(name, _)| name).all_unique()
            && !digits.is_empty()
            && digits.bytes().all(|byte| byte.is_ascii_digit());
        is_valid.then(|| Self {
            max_age: digits.parse().unwrap_or(u64::MAX),
            asks_for_preload: get("preload").and(get("includesubdomains")).is_some(),
        })
    }
}

pub(super) fn rate_hsts(header: Option<&str>, over_https: bool) -> Rating {
    let send = format!("Send Strict-Transport-Security: max-age={YEAR}; includeSubDomains");
    match header.map(Hsts::parse) {
        _ if !over_https => {
            Rating::fail(-20, "The page is served over http, where HSTS is ignored.")
                .fix("Serve the page over https, and send the header there.")
        }
        None => Rating::missing(-20, "Browsers may still try plain http first.").fix(send),
        Some(None) => Rating::fail(-20, "The header is malformed, or is sent twice.")
            .fix(format!("{send}, and only once.")),
        Some(Some(Hsts { max_age: max_age @ ..HALF_YEAR, .. })) => {
            Rating::warn(-10, format!("A max-age of {max_age} seconds is under six months."))
                .fix(format!("Raise max-age to {YEAR}."))
        }
        Some(Some(Hsts { max_age: ..YEAR, .. })) => {
            Rating::pass(0, "Browsers keep to https for at least six months.")
                .fix(format!("Raise max-age to {YEAR}, which is a year."))
        }
        Some(Some(Hsts { asks_for_preload: true, .. })) => {
            Rating::pass(5, "The header qualifies for the browsers' preload list.")
        }
        Some(Some(_)) => Rating::pass(0, "Browsers keep to https for at least a year."),
    }
}

/// `over_https` is about the graded reply: reaching https is no use if that leads back to http.
pub(super) fn rate_plain(route: &PlainRoute, over_https: bool) -> Rating {
    let fix = "Redirect every http request to the same host over https first, with status 301.";
    match (&route.failure, route.urls.as_slice()) {
        _ if !over_https => Rating::fail(-20, "Visitors end up on plain http.").fix(fix),
        (Some(ToolError::Http(HttpError::Transport { cause, .. })), [_])
            if cause.contains("refused") =>
        {
            Rating::pass(0, "Nothing is served over plain http.")
        }
        (Some(failure), _) => Rating::unknown(format!(
            "Where plain http leads is unknown, and not scored: {failure}."
        )),
        (None, [start, first, ..]) if is_https(first) && first.host() == start.host() => {
            Rating::pass(0, "Plain http leads straight to https on the same host.")
        }
        (None, [_, first, ..]) if is_https(first) => {
            Rating::warn(-5, "The first redirect leaves the host before it can send HSTS.").fix(fix)
        }
        (None, [.., last]) if is_https(last) => {
            Rating::warn(-10, "The first redirect stays on plain http.").fix(fix)
        }
        (None, _) => Rating::fail(-20, "Plain http never leads to https.").fix(fix),
    }
}
