//! `POST /relay-sms`.

use axum::Extension;
use axum::extract::{Request, State};
use axum::response::Response;
use repute_core::relay::{Channel, Message, Phone, Sms};
use repute_engine::Caller;
use serde_json::Value;
use utoipa::ToSchema;

use super::{Accepted, accept};
use crate::Api;
use crate::input::{BadInput, Fields};
use crate::native::Failure;

/// Send an SMS
///
/// Needs Professional, Business or Enterprise. Costs one of the month's included SMS, and after
/// those one of a bundle. The answer comes once the message is queued on disk.
#[utoipa::path(
    post, path = "/relay-sms", tag = "Relay", request_body = SmsRequest,
    responses((status = 200, description = "The SMS is queued", body = Accepted), (status = 402), (status = 403), (status = 422), (status = 429)),
)]
pub(in crate::native) async fn relay_sms(
    State(api): State<Api>,
    Extension(caller): Extension<Caller>,
    request: Request,
) -> Result<Response, Failure> {
    accept(&api, &caller, Channel::Sms, request, read).await
}

#[derive(ToSchema)]
#[expect(dead_code, reason = "it describes the body, which is read more leniently")]
struct SmsRequest {
    #[schema(example = "+15555550100")]
    recipient_phone: String,
    #[schema(example = "https://blog.example.org")]
    site_url: String,
    /// Either this, or the template.
    #[schema(max_length = 320)]
    message: Option<String>,
    #[schema(example = "2fa_login")]
    template_code: Option<String>,
    template_vars: Option<LoginCode>,
}

#[derive(ToSchema)]
#[expect(dead_code, reason = "it describes the body, which is read more leniently")]
struct LoginCode {
    /// Up to 12 digits.
    code: String,
    /// 10 by default.
    expiry_min: Option<u16>,
    /// `de`, `es` or `fr`; anything else gives English.
    lang: Option<String>,
}

fn read(fields: &Fields) -> Result<Message, BadInput> {
    let to: Phone = fields.required("recipient_phone", str::parse)?;
    let sms = match fields.text("template_code")?.as_deref() {
        Some("2fa_login") => login(fields, &to),
        Some(_) => Err(BadInput::invalid("template_code", "the only template is 2fa_login")),
        None => fields.required("message", |text| Sms::plain(&to, text)),
    };
    sms.map(Message::Sms)
}

fn login(fields: &Fields, to: &Phone) -> Result<Sms, BadInput> {
    let variables = fields.0.get("template_vars").and_then(Value::as_object);
    let variables =
        Fields(variables.ok_or(BadInput::Missing { parameter: "template_vars" })?.clone());
    let minutes = variables.optional("expiry_min", str::parse)?.unwrap_or(10);
    let language = variables.text("lang")?.unwrap_or_default();
    variables.required("code", |code| Sms::login(to, code, minutes, &language))
}
