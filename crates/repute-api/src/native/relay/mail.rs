//! `POST /relay-mail`.

use std::borrow::Cow;
use std::collections::BTreeMap;

use axum::Extension;
use axum::extract::{Request, State};
use axum::response::Response;
use repute_core::account::{Email, EmailError};
use repute_core::relay::{Channel, Mail, Message};
use repute_engine::Caller;
use serde_json::Value;
use utoipa::ToSchema;

use super::{Accepted, accept};
use crate::Api;
use crate::input::{BadInput, Fields};
use crate::native::Failure;

/// Send a mail
///
/// Needs Professional, Business or Enterprise. Costs one of the month's included mails, and after
/// those one of a bundle. The answer comes once the mail is queued on disk.
#[utoipa::path(
    post, path = "/relay-mail", tag = "Relay", request_body = MailRequest,
    responses((status = 200, description = "The mail is queued", body = Accepted), (status = 402), (status = 403), (status = 429)),
)]
pub(in crate::native) async fn relay_mail(
    State(api): State<Api>,
    Extension(caller): Extension<Caller>,
    request: Request,
) -> Result<Response, Failure> {
    accept(&api, &caller, Channel::Mail, request, read).await
}

#[derive(ToSchema)]
#[expect(dead_code, reason = "it describes the body, which is read more leniently")]
struct MailRequest {
    #[schema(example = "owner@example.org")]
    recipient: String,
    subject: String,
    /// At least one of the two bodies is needed.
    body_text: Option<String>,
    body_html: Option<String>,
    #[schema(example = "https://blog.example.org")]
    site_url: String,
    reply_to: Option<String>,
    /// Only headers that inform, such as `Auto-Submitted` and `List-Unsubscribe`, are passed on.
    headers: Option<BTreeMap<String, String>>,
}

/// A client in the field loses a mail that is refused, so what is only unusable is left out.
fn read(fields: &Fields) -> Result<Message, BadInput> {
    let text = |parameter| fields.text(parameter).map(|text| text.map(Cow::into_owned));
    let headers = fields.0.get("headers").and_then(Value::as_object).into_iter().flatten();
    let mail = Mail {
        to: fields.required("recipient", mailbox)?,
        reply_to: fields.optional("reply_to", mailbox).unwrap_or_default(),
        subject: text("subject")?.unwrap_or_default(),
        text: text("body_text")?,
        html: text("body_html")?,
        headers: headers
            .filter_map(|(name, value)| Some((name.clone(), value.as_str()?.into())))
            .collect(),
    };
    if mail.text.is_none() && mail.html.is_none() {
        return Err(BadInput::Missing { parameter: "body_text" });
    }
    Ok(Message::Mail(mail.tamed()))
}

/// One address, bare or as `Name <address>`.
fn mailbox(text: &str) -> Result<Email, EmailError> {
    let named = text.trim().strip_suffix('>').and_then(|text| text.split_once('<'));
    named
        .filter(|(name, _)| !name.contains(['\n', '\r']))
        .map_or(text, |(_, address)| address)
        .parse()
}
