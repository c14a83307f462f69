//! The website's only cookie. It is set with the first form, and replaced at each sign-in.

use axum::http::header::COOKIE;
use axum::http::{HeaderMap, HeaderValue};
use repute_core::account::Token;

use crate::Website;

/// Left on a response, it makes the gate give the browser this token, or take its token away.
#[derive(Clone, Copy)]
pub(crate) struct NewToken(pub(crate) Option<Token>);

impl Website {
    /// The token that the browser holds, if any.
    pub fn token(&self, headers: &HeaderMap) -> Option<Token> {
        let lines = headers.get_all(COOKIE).iter();
        // Another program on this host may have set a cookie that is not ASCII.
        let cookies = lines.flat_map(|line| line.as_bytes().split(|byte| *byte == b';'));
        cookies
            .filter_map(|cookie| str::from_utf8(cookie).ok()?.trim().split_once('='))
            .filter(|(name, _)| *name == self.cookie_name())
            .find_map(|(_, value)| value.parse().ok())
    }

    pub(crate) fn cookie(&self, NewToken(token): NewToken) -> Option<HeaderValue> {
        // The server ends a session long before the browser would.
        let (value, seconds) = token.map_or_else(Default::default, |it| (it.expose(), 31_536_000));
        let (name, secure) = (self.cookie_name(), if self.is_https() { "; Secure" } else { "" });
        format!("{name}={value}; Max-Age={seconds}; Path=/; HttpOnly; SameSite=Lax{secure}")
            .try_into()
            .ok()
    }

    /// The prefix keeps a neighbouring subdomain from planting a cookie of its own.
    fn cookie_name(&self) -> &'static str {
        if self.is_https() { "__Host-repute_session" } else { "repute_session" }
    }

    fn is_https(&self) -> bool {
        self.context.engine.settings().public_url.is_https()
    }
}
