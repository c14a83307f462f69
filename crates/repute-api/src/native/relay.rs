//! The relay paths of a service that has no relay.
//!
//! A client in the field sends its login mail here unasked. On a 503 it falls back to its own
//! mailer; on a 404 it would lose the mail.

use axum::Router;
use axum::routing::post;

use super::Failure;
use crate::Api;

pub(super) fn routes() -> Router<Api> {
    let refuse = || post(async || Failure::NoRelay);
    Router::new().route("/relay-mail", refuse()).route("/relay-sms", refuse())
}
