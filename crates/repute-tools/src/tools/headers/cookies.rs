//! Set-Cookie. A cookie's value is dropped as it is read, so that no report can hold it.

use std::fmt;

use itertools::Itertools;
use repute_core::text::cut;

use super::HeadersRating as Rating;

const MOST_NAME_BYTES: usize = 64;
const MOST_NAMED: usize = 5;

pub(super) struct Cookie {
    name: String,
    secure: bool,
    http_only: bool,
}

impl Cookie {
    pub(super) fn parse(line: &str) -> Self {
        let (pair, attributes) = line.split_once(';').unwrap_or((line, ""));
        // Without an equals sign, all of it is the value.
        let name = pair.split_once('=').map_or("", |(name, _)| name.trim());
        let names = attributes.split(';').filter_map(|it| it.split('=').next());
        let has = |flag| names.clone().any(|name| name.trim().eq_ignore_ascii_case(flag));
        Self {
            name: if name.is_empty() { "(unnamed)" } else { cut(name, MOST_NAME_BYTES) }.into(),
            secure: has("secure"),
            http_only: has("httponly"),
        }
    }

    /// A guess from the name, since nothing else tells.
    fn is_session(&self) -> bool {
        let name = self.name.to_ascii_lowercase();
        name.contains("sess") || name.contains("login")
    }
}

impl fmt::Display for Cookie {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let flag = |is_set, text| if is_set { text } else { "" };
        let (secure, http_only) =
            (flag(self.secure, "; Secure"), flag(self.http_only, "; HttpOnly"));
        write!(f, "{}{secure}{http_only}", self.name)
    }
}

/// The worst fault sets the points, and all are named. HSTS makes up for much of a missing
/// `Secure`.
pub(super) fn rate(cookies: &[Cookie], has_hsts: bool) -> Rating {
    let fault = |points: i8, what: &str, applies: fn(&Cookie) -> bool| {
        let names = cookies.iter().filter(|it| applies(it)).map(|it| &it.name);
        let names = names.unique().take(MOST_NAMED).join(", ");
        (!names.is_empty()).then(|| (points, format!("{what}: {names}.")))
    };
    let (session, other) = if has_hsts { (-10, -5) } else { (-40, -20) };
    let faults = [
        fault(session, "Session cookies without Secure", |it| it.is_session() && !it.secure),
        fault(-30, "Session cookies without HttpOnly", |it| it.is_session() && !it.http_only),
        fault(other, "Cookies without Secure", |it| !it.is_session() && !it.secure),
    ];
    let message = faults.iter().flatten().map(|(_, message)| message).join(" ");
    let fix = "Set Secure on every cookie, and HttpOnly on every session cookie.";
    match faults.iter().flatten().map(|(points, _)| *points).min() {
        None if cookies.is_empty() => Rating::pass(0, "The page sets no cookies."),
        None => Rating::pass(0, "Every cookie is Secure, and every session cookie HttpOnly."),
        Some(points @ -10..) => Rating::warn(points, message).fix(fix),
        Some(points) => Rating::fail(points, message).fix(fix),
    }
}
