//! Watched ranges. `needs_lab` has the webhook behind the guard.

mod ranges;
mod webhook;

use base64::prelude::{BASE64_STANDARD, Engine as _};
use repute_core::account::Role;
use ring::hmac;
use serde_json::Value;

use crate::harness::App;
use crate::harness::browser::{Browser, between};
use crate::harness::program::eventually;

const PAGE: &str = "/dashboard/watches";

/// Someone who watches 203.0.113.0/24 and has a webhook.
pub(crate) struct Owner {
    browser: Browser,
    secret: Vec<u8>,
}

impl App {
    pub(crate) async fn survey(&self) {
        self.server.engine.survey_watches().await.unwrap();
    }
}

impl Owner {
    pub(crate) async fn new(app: &App, url: &str) -> Self {
        let mut browser = app.signed_in("noc@example.org", Role::Free).await;
        browser.post(PAGE, &[("range", "203.0.113.0/24")]).await.assert_leads_to(PAGE);
        browser.post(&format!("{PAGE}/webhook"), &[("url", url)]).await.assert_leads_to(PAGE);
        let secret = BASE64_STANDARD.decode(between(&browser.get(PAGE).await.text, "whsec_", "<"));
        Self { browser, secret: secret.unwrap() }
    }

    pub(crate) async fn await_words(&mut self, words: &str) {
        eventually(words, async || self.browser.read(PAGE).await.contains(words)).await;
    }

    /// The id and the body of a request, whose signature must be right.
    pub(crate) fn verify(&self, request: &str) -> (String, Value) {
        let header = |name: &str| between(request, &format!("\r\nwebhook-{name}: "), "\r\n");
        let (_, body) = request.split_once("\r\n\r\n").unwrap();
        let content = format!("{}.{}.{body}", header("id"), header("timestamp"));
        let signature = BASE64_STANDARD.decode(header("signature").strip_prefix("v1,").unwrap());
        let key = hmac::Key::new(hmac::HMAC_SHA256, &self.secret);
        hmac::verify(&key, content.as_bytes(), &signature.unwrap()).unwrap();
        (header("id").into(), serde_json::from_str(body).unwrap())
    }
}
